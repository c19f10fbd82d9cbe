// The phrases that are searched for in a receipt's strings and prose. They are data, in rules/phrases.toml.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace benchaudit {

/// The list at a dotted path, such as "environment.error_text". A lone string is a list of one. The file is
/// parsed on the first call; a path that it lacks throws.
std::span<const std::string> phrases(std::string_view path);
/// Whether `text`, trimmed and in any case, is an entry of the list.
bool is_phrase(std::string_view text, std::string_view path);
/// Whether `text`, in any case, contains an entry of the list.
bool has_phrase(std::string_view text, std::string_view path);

/// Whether one of a key's words is an entry of the list.
bool has_word(std::span<const std::string> words, std::string_view path);

}  // namespace benchaudit
