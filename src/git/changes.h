// What a branch changes, for pre-merge audits.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/source.h"

namespace benchaudit::git {

struct Changes {
  SourcePtr base;                      ///< The tree of BASE itself, from which the settings are read.
  SourcePtr merge_base;                ///< The tree that the branch started from.
  std::vector<std::string> paths;      ///< Added, edited or deleted since the merge base; sorted.
  std::vector<std::string> untracked;  ///< Those of them that git does not track.
  std::vector<std::string> aliases;    ///< The paths that lead to them through symbolic links.
};

/// Counts committed, staged, unstaged and untracked changes. Paths are relative to the top of the work tree.
/// If there is no merge base, the failure gives the command that fetches it.
Result<Changes> changes_since(const std::string& path, const std::string& base);
/// Before the first commit: every file, against an empty merge base, and no `base`. Nothing if there is a
/// commit.
std::optional<Changes> changes_before_first_commit(const std::string& path);

}  // namespace benchaudit::git
