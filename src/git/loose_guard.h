// libgit2 1.5 loops for ever on a loose object that was cut short. This turns that into an error.
#pragma once

#include "util/result.h"

struct git_repository;

namespace benchaudit::git {

/// Has every loose object of the repository checked for its end before libgit2 reads it.
Result<void> guard_loose_objects(git_repository* repository);

}  // namespace benchaudit::git
