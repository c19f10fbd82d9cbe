// How a work tree differs from a commit.
#pragma once

#include <string>
#include <vector>

#include "git/repository.h"

namespace benchaudit::git {

/// The paths that are added, edited or deleted against `commit`, whether committed, staged, unstaged or
/// untracked; sorted. Ignored files do not count.
Result<std::vector<std::string>> paths_changed_since(const Repository& repository, const Commit& commit);

}  // namespace benchaudit::git
