// Opens a repository wherever git would, and says why not where libgit2 cannot.
#pragma once

#include <string>

#include "git/libgit2.h"

namespace benchaudit::git {

/// The handle has an empty index, so that nothing read from a commit depends on the stored one.
Result<Handle<git_repository>> open_handle(const std::string& path);

}  // namespace benchaudit::git
