#include "relations/support.h"

#include <array>

namespace benchaudit::relations {
namespace {

const Threshold k_pattern_rows("pattern_min_rows", 3, "Fewest like values among which a pattern is looked for (at least 3)");
const Threshold k_pattern_digits("pattern_min_digits", 10, "Digits that must agree, summed over the other like values, before a pattern counts");

constexpr float k_bits_in_a_digit = 3.32F;

// Bits stand against the number of readings that were tried: a few for plausible names, some hundreds for a hint,
// and millions where there is none.
constexpr std::array<Standing, 6> k_standings{{
    {"the names leave no doubt", Fit::certain, 0, 0, 0, Severity::error},
    {"the names fit, and like values confirm it", Fit::likely, 3, 24, 8, Severity::error},
    {"the names fit", Fit::likely, 0, 0, 0, Severity::warning},
    {"the names may fit, and other values agree", Fit::plausible, 1, 3, 2, Severity::warning},
    {"a word suggests it, and other values agree to several digits", Fit::hinted, 1, 13, 6, Severity::warning},
    {"other values agree to many digits", Fit::unnamed, 2, 0, 12, Severity::warning},
}};

}  // namespace

const Standing* standing_of(Fit fit, const Support& support, const Settings& settings) {
  for (const Standing& row : k_standings) {
    if (fit < row.fit || support.holds < row.least_holds || support.bits < row.least_bits || support.holds < 1.0 * support.breaks * support.breaks * row.holds_for_a_break)
      continue;
    if (row.fit == Fit::unnamed && (support.holds + support.breaks + 1 < settings[k_pattern_rows] || support.bits < k_bits_in_a_digit * settings[k_pattern_digits]))
      continue;
    return &row;
  }
  return nullptr;
}

float bits_to_explain(Fit fit) {
  return fit == Fit::unnamed ? 18 : fit == Fit::hinted ? 8 : 0;
}

}  // namespace benchaudit::relations
