// Finds the audit root of a path: the git work tree, else the folder given, else the file's folder.
#pragma once

#include <string>

namespace benchaudit::engine {

struct Located {
  std::string root;  ///< Absolute, without links.
  std::string path;  ///< Relative to the root.
};

/// `root_option` overrides the search. Under `--rev` the path need not exist on disk. Throws `Error`.
Located locate(const std::string& path, const std::string& root_option, bool must_exist);

}  // namespace benchaudit::engine
