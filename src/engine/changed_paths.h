// The paths that a change touches, and a source in which they are as they were.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "source/source.h"

namespace benchaudit::engine {

class ChangedPaths {
 public:
  explicit ChangedPaths(const std::vector<std::string>& paths);

  /// A changed submodule or link counts for every file below it.
  bool includes(std::string_view path) const;
  bool has_one_below(std::string_view folder) const { return folders_.contains(folder); }

 private:
  std::set<std::string, std::less<>> paths_, folders_;
};

/// `current`, except that each of `paths` is as in `other`, or absent if `other` lacks it.
SourcePtr with_paths_from(SourcePtr current, SourcePtr other, const std::vector<std::string>& paths);

}  // namespace benchaudit::engine
