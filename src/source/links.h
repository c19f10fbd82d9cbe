// Follows symbolic links without leaving a source's root.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "util/function_ref.h"
#include "util/result.h"

namespace benchaudit {

/// The target of the link at a path whose folders are not links; nothing if it is no link.
using LinkReader = FunctionRef<Result<std::optional<std::string>>(const std::string&)>;

/// `path` with every link on it replaced by its target. An absolute target is followed only if it lies below
/// `absolute_root`; pass "" for a source that has no place on disk.
Result<std::string> follow_links(std::string_view path, std::string_view absolute_root, LinkReader read_link);

}  // namespace benchaudit
