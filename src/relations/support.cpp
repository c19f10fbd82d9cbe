#include "relations/support.h"

#include <array>
#include <cmath>

namespace benchaudit::relations {
namespace {

const Threshold k_pattern_rows("pattern_min_rows", 3,
                               "Fewest like values among which a pattern is looked for (at least 3)");
const Threshold k_pattern_digits(
    "pattern_min_digits", 10,
    "Digits that must agree, summed over the other like values, before a pattern counts");

constexpr float k_bits_in_a_digit = 3.32F;
constexpr float k_bits_of_a_dense_column = 72;
constexpr float k_bits_each_of_a_broken_guess = 4;
constexpr float k_bits_each_of_unnamed_counts = 10;

// Bits stand against the number of readings that were tried: a few for plausible names, some hundreds for a
// hint, and millions where there is none.
constexpr std::array<Standing, 14> k_standings{{
    {"the names leave no doubt", Fit::certain, 0, 0, 0, Severity::error},
    {"the names fit word for word, and other values confirm it", Fit::exact, 2, 12, 0, Severity::error},
    {"the names fit, and other values confirm it", Fit::likely, 2, 12, 8, Severity::error},
    {"the names fit, and many other values agree", Fit::likely, 4, 3, 40, Severity::error, 0,
     Admits::like_values},
    {"the names may fit, and many other values confirm it", Fit::plausible, 5, 32, 40, Severity::error, 0,
     Admits::like_values},
    {"the names may fit, and other values agree to many digits", Fit::plausible, 3, 40, 40, Severity::error,
     0, Admits::like_values},
    {"the names fit word for word", Fit::exact, 0, 0, 0, Severity::warning},
    {"the names fit, and like values do not speak against it", Fit::likely, 0, 0, 2, Severity::warning},
    {"the names may fit, and another value agrees", Fit::plausible, 1, 3, 10, Severity::warning},
    {"a word suggests it, and other values agree to several digits", Fit::hinted, 1, 13, 16,
     Severity::warning, 3},
    {"a word suggests it, and many other values agree", Fit::hinted, 6, 8, 16, Severity::warning, 1},
    {"a word suggests it, and other counts of rows agree", Fit::hinted, 3, 5, 40, Severity::warning, 0,
     Admits::counts_of_rows},
    {"other values agree to many digits", Fit::unnamed, 2, 0, 16, Severity::warning, 3},
    {"many other values agree digit for digit", Fit::unnamed, 8, 0, 2, Severity::warning, 12},
}};

}  // namespace

const Standing* standing_of(Fit fit, const Support& support, const Settings& settings) {
  // Flags cannot show many bits each, and nor can hundreds of short numbers that lie close together.
  const bool is_dense =
      support.of == Support::Of::flags || (support.breaks == 0 && support.bits >= k_bits_of_a_dense_column);
  const float bits_each = std::max(support.bits / static_cast<float>(std::max(support.holds, 1)),
                                   is_dense ? k_bits_each_of_a_broken_guess : 0);
  for (const Standing& row : k_standings) {
    // A stray value is a fault, and several are a guess that is only nearly right.
    const double breaks = row.fit < Fit::likely ? std::pow(support.breaks, 2) : support.breaks;
    if (fit < row.fit || support.holds < row.least_holds || support.bits < row.least_bits ||
        bits_each < row.least_bits_each || support.holds < breaks * row.holds_for_a_break ||
        (row.admits != Admits::any && support.has_kin) ||
        (row.admits == Admits::counts_of_rows && support.of != Support::Of::rows))
      continue;
    // A guess that fails elsewhere too needs long numbers to stand.
    if (row.fit < Fit::plausible && support.breaks > 0 && bits_each < k_bits_each_of_a_broken_guess) continue;
    // Counts rise and fall together, and small ones add up in many ways.
    if (row.fit == Fit::unnamed && support.of >= Support::Of::counts &&
        bits_each < k_bits_each_of_unnamed_counts)
      continue;
    if (row.fit == Fit::unnamed && (support.holds + support.breaks + 1 < settings[k_pattern_rows] ||
                                    support.bits < k_bits_in_a_digit * settings[k_pattern_digits]))
      continue;
    return &row;
  }
  return nullptr;
}

float bits_to_explain(Fit fit) {
  return fit == Fit::unnamed ? 18 : fit == Fit::hinted ? 8 : 0;
}

}  // namespace benchaudit::relations
