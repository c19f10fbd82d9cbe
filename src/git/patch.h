// Applies the output of `git diff` in memory.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "git/repository.h"

struct git_diff;

namespace benchaudit::git {

/// Used from one thread at a time.
class Patch {
 public:
  static Result<Patch> parse(std::string_view text);

  /// Whether the patch adds or edits the file, or renames one to it.
  bool writes(const std::string& path) const { return diffs_.contains(path); }
  /// The file at `path` once the patch is applied to `base`. The failure is `missing` if the patch does not
  /// fit that commit.
  Result<std::string> apply(const Repository& repository, const Commit& base, const std::string& path) const;

 private:
  /// One for each file, since libgit2 applies only whole patches.
  std::unordered_map<std::string, std::shared_ptr<git_diff>> diffs_;
};

}  // namespace benchaudit::git
