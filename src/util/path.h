// Lexical work on '/'-separated paths. A path inside a source is relative to its root, which is "".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace benchaudit {

std::string_view parent_path(std::string_view path);
std::string_view file_name(std::string_view path);
/// The last extension in lower case, with its dot; empty if there is none.
std::string extension(std::string_view path);
std::string join_path(std::string_view folder, std::string_view name);
/// `relative` as seen from `folder`, without "." and ".."; nothing if it is absolute or climbs above the
/// root.
std::optional<std::string> resolve_path(std::string_view folder, std::string_view relative);
/// Whether `path` is `folder` or lies below it.
bool is_within(std::string_view path, std::string_view folder);
/// As in .gitignore: `*` and `?` stop at '/', `**` does not, a pattern without '/' matches at any depth, and
/// a pattern that matches a folder matches all below it.
bool matches_glob(std::string_view pattern, std::string_view path);

}  // namespace benchaudit
