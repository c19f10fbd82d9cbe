// The other paths at which symbolic links show a file.
#pragma once

#include <string>
#include <vector>

#include "git/repository.h"

namespace benchaudit::git {

/// The paths that lead to one of `paths` through the links that `commit` holds.
Result<std::vector<std::string>> aliases_of(const std::vector<std::string>& paths,
                                            const Repository& repository, const Commit& commit);

}  // namespace benchaudit::git
