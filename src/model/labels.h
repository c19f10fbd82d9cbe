// The one notion of label equality.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"

namespace benchaudit::model {

using Hash = std::uint64_t;

constexpr Hash mixed(Hash hash, Hash part) {
  hash = (hash + 1) * 0x9E3779B97F4A7C15;
  hash = ((hash ^ (hash >> 31U)) + part) * 0xBF58476D1CE4E5B9;
  return hash ^ (hash >> 29U);
}

/// Equal for a key, a cell and a file name that spell one label, whatever their case and separators.
/// "-1" is not "1", "1.5" is not "15", and "C++" is not "C". 0 stands for no label.
using Label = Hash;

Label label_of(std::string_view text);
/// Of a text, a flag, a number (2 and 2.0 are one label) or a short list of them; otherwise 0.
Label label_of(Value value);
/// The name of a file without its folder and extensions.
std::string_view stem_of(std::string_view path);
/// Whether the text is the path of a JSON, JSON Lines or table file.
bool is_data_file(std::string_view path);

/// Consecutive words of a name, read as one label.
struct Phrase {
  Label label;
  std::uint16_t first, length;
};
/// Every run of `words`, the longest first. A plural is also there in the singular: `wins` counts "win".
std::vector<Phrase> phrases_in(std::span<const std::string_view> words);

}  // namespace benchaudit::model
