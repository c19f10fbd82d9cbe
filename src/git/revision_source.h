// A git revision as a source, straight from the object store.
#pragma once

#include <memory>
#include <string>

#include "git/object.h"
#include "source/source.h"

namespace benchaudit::git {

class Session;

/// The tree of `revision` in the repository at `repository` (a work tree's top, or a bare repository).
Result<SourcePtr> open_revision(const std::string& repository, const std::string& revision);
/// The tree of one of the session's commits.
SourcePtr open_commit(std::shared_ptr<const Session> session, const Commit& commit);

}  // namespace benchaudit::git
