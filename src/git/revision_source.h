// A git revision as a source, straight from the object store.
#pragma once

#include <string>

#include "source/source.h"

namespace benchaudit::git {

/// The tree of `revision` in the repository at `repository` (a work tree's top, or a bare repository).
Result<SourcePtr> open_revision(const std::string& repository, const std::string& revision);

}  // namespace benchaudit::git
