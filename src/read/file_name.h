// The hints in a file's name.
#pragma once

#include <cstdint>
#include <string_view>

namespace benchaudit::read {

enum class NameHint : std::uint8_t {
  other,  ///< Source code, a binary, or an unknown extension.
  text,   ///< Where a program's output is commonly sent.
  markdown,
  json,
  json_lines,
  table,
};

/// It looks through a final ".gz".
NameHint hint_in_name(std::string_view path);
std::string_view without_gz(std::string_view path);

}  // namespace benchaudit::read
