// Numbers as programs, spreadsheets and people write them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "document/builder.h"
#include "read/read.h"

namespace benchaudit::read {

/// "NaN", "-nan", "nan(ind)", "inf", "+INF", "-Infinity" and the like, in any case.
std::optional<Printed> non_finite(std::string_view token);
/// The whole of `token` as a decimal with a point, or as a non-finite value.
std::optional<Printed> plain_number(std::string_view token);
/// Whether a number would lose what `token` says: zero padding, more digits than a double holds, or the
/// shape of a hexadecimal id, as in "12e4567".
bool only_looks_like_number(std::string_view token);
/// Whether the values of a key with that meaning stay text when they are written as `token`.
bool is_kept_as_text(const Meaning& key, std::string_view token);

enum class DecimalMark : std::uint8_t { unknown, point, comma };

/// A number with the marks of some locale, and what follows it: "1.234,5 ms".
struct WrittenNumber {
  std::string_view token;
  std::string_view suffix;
  DecimalMark mark = DecimalMark::unknown;  ///< What the token itself proves.
  char doubtful = 0;                        ///< The mark in "1,234" or "1.234", which may group or divide.
  bool grouped = false;                     ///< It certainly has thousands separators.

  /// `assumed` settles a doubtful mark.
  Printed value(DecimalMark assumed) const;
};
std::optional<WrittenNumber> written_number(std::string_view text);

/// The meaning of `text` if it is nothing but a unit, such as "ms", "%" or "MB/s".
std::optional<Meaning> unit_named(std::string_view text, const Limits& limits);
/// A whole number without its point and zeros; any other as it is.
Printed as_count(Printed number);
/// `number` times `factor`, with its precision.
Printed rescaled(Printed number, double factor);

}  // namespace benchaudit::read
