// Finds a git repository on disk without loading libgit2.
#pragma once

#include <string>

namespace benchaudit {

/// The top of the work tree, or the bare repository, that holds the absolute `folder`; empty if there is
/// none.
std::string enclosing_repository(const std::string& folder);

}  // namespace benchaudit
