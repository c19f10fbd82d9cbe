// Turns the bytes of a file into a Document, whatever its format and however it was saved.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"

namespace benchaudit::read {

/// What the vocabulary makes of a key, a column name or a unit.
struct Meaning {
  int dimension = 0;  ///< Units of one dimension convert into each other; 0 if there is no unit.
  double scale = 1;   ///< Of the unit.
  bool is_statistic = false;
  bool has_subject = false;    ///< It says more than a unit and a statistic.
  bool is_count = false;       ///< Its value is a whole number, even if a spreadsheet wrote "3.0".
  bool is_identifier = false;  ///< Its values are digests or ids, which may happen to be all digits.
  bool is_label = false;       ///< Its values are names or versions, such as "3.10".
};

struct Limits {
  std::uint64_t unpacked_bytes = std::uint64_t{1} << 30;
  std::size_t depth = 256;
  /// Bounds what may be read as a number. The vocabulary is a later stage, so the caller supplies it.
  Meaning (*meaning)(std::string_view text) = [](std::string_view) { return Meaning{}; };
};

struct Remark {
  enum class Kind { unreadable, over_limit, repaired, not_fetched, ambiguous };
  Kind kind = Kind::unreadable;
  std::string message;
  std::uint32_t offset = 0;  ///< Into the document's text.
};

struct Reading {
  /// Never null. Its root is missing if the file is unreadable, and a remark then says why.
  std::unique_ptr<Document> document;
  std::vector<Remark> remarks;
};

/// `path` is a hint only: formats are recognised by content.
Reading read_document(std::string bytes, std::string_view path, const Limits& limits = {});

/// How much of a file `worth_reading` looks at.
inline constexpr std::size_t k_head_bytes = 8192;
/// In a folder walk: whether a file that starts with `head` may be a receipt. False for source code and
/// binaries.
bool worth_reading(std::string_view head, std::string_view path);

/// Whether the name alone promises a receipt, so that an empty or damaged file must be reported.
bool has_receipt_name(std::string_view path);

}  // namespace benchaudit::read
