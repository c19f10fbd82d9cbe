// The files that were removed, among which are those that were renamed.
#pragma once

#include <string>
#include <vector>

#include "git/repository.h"

namespace benchaudit::git {

struct RemovedFile {
  std::string path;
  ObjectId content;
};

/// Those that the tree `older` has and `newer` lacks.
Result<std::vector<RemovedFile>> files_removed(const Repository& repository, const Item& older,
                                               const Item& newer);

/// The few of `removed` whose paths are most like `path`, the likeliest first. Comparing contents would cost
/// a reading of each, and the caller has a digest to try them by.
std::vector<std::string> likely_former_paths(const std::string& path,
                                             const std::vector<RemovedFile>& removed);

}  // namespace benchaudit::git
