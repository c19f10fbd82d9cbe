// The numbers in a cell or a sentence of a page.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "read/markdown.h"
#include "read/number.h"

namespace benchaudit::read {

struct Figure {
  std::string token;  ///< As printed, without its unit.
  Printed number;
  DecimalMark mark = DecimalMark::unknown;  ///< What the token itself proves.
  std::uint32_t offset = 0;
  std::size_t position = 0;  ///< In the text of the passage.
  std::string unit;          ///< "ms", "%", "tok/s", "x". In "1.2 / 3.4 s" both have it.
  double magnitude = 1;      ///< 1000 for "1.5k".
  /// What ties it to the figure before it: '/', '(', '-', or '+' for "±". 0 for the first.
  char joint = 0;
  bool is_rough = false;       ///< "~40".
  bool counts_things = false;  ///< "800 passes": a word follows that is no unit.
};

/// Without dates, versions, times of day, bounds ("<1") and the digits of names ("p95", "4bit").
/// `assumed` says how to read "1,234" and "1.234".
std::vector<Figure> figures_in(const Passage& passage, DecimalMark assumed, const Limits& limits);
/// Whether no word comes before the first digit, as in "**1.3 s**" and "4:17 (257 s)".
bool starts_with_number(std::string_view text);
/// `value` with the digits and marks of `figure`, and with more digits if it would print as zero.
std::string printed_like(const Figure& figure, double value);

}  // namespace benchaudit::read
