// What a branch changes, for pre-merge audits.
#pragma once

#include <string>
#include <vector>

#include "source/source.h"

namespace benchaudit::git {

struct Changes {
  SourcePtr base;                  ///< The tree of BASE itself, from which the settings are read.
  SourcePtr merge_base;            ///< The tree that the branch started from.
  std::vector<std::string> paths;  ///< Added, edited or deleted since the merge base; sorted.
};

/// Counts committed, staged, unstaged and untracked changes. Paths are relative to the top of the work tree.
/// If there is no merge base, the failure gives the command that fetches it.
Result<Changes> changes_since(const std::string& path, const std::string& base);

}  // namespace benchaudit::git
