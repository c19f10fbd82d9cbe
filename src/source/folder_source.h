// A folder on disk as a source.
#pragma once

#include <string>

#include "source/source.h"

namespace benchaudit {

/// As `open_folder`, for a root that the user gave as an absolute path: unless it shares a branch with the
/// working directory, its files are shown in full and not through a chain of "..".
Result<SourcePtr> open_absolute_folder(const std::string& root);

}  // namespace benchaudit
