// How a work tree differs from a commit.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "git/repository.h"

namespace benchaudit::git {

struct Differences {
  /// Added, edited or deleted, whether committed, staged, unstaged or untracked; sorted. Ignored files do not
  /// count.
  std::vector<std::string> paths;
  /// Those that git does not track. Where the index cannot be read, those that HEAD lacks.
  std::vector<std::string> untracked;
};

/// `commit` is null before the first commit.
Result<Differences> differences_from(const Repository& repository, const Commit* commit);

/// The tracked files that a sparse checkout leaves out of the work tree.
class LeftOut {
 public:
  explicit LeftOut(const Repository& repository);

  /// For a tracked file that is not in the work tree: whether that is on purpose.
  bool includes(const std::string& path) const;

 private:
  std::string top_;
  bool is_sparse_ = false;
  std::optional<std::unordered_set<std::string>> marked_;  ///< Nothing if the index cannot be read.
};

}  // namespace benchaudit::git
