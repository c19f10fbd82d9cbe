// How far an honest result may lie from the reference, and what agreement within that distance proves.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "kernels/kernel.h"

namespace benchaudit::replay {

struct Allowance {
  double absolute = 0;
  double relative = 0;

  double at(double reference) const { return absolute + relative * std::abs(reference); }
};

/// For an element of the output, or for a reduction of it, from the size of the output as a whole.
Allowance warranted(const kernels::Output& output, kernels::Precision precision,
                    std::optional<kernels::Reduction> reduction);

/// For a reduction, or for the first element, from `Output::tolerance`.
double carried_to(const kernels::Output& output, kernels::Precision precision, kernels::Reduction reduction);

/// For each element of an output whose terms are not known: as `warranted`, but from the size of its
/// neighbours, and from how far they move in runs whose inputs are nudged by a share of up to `nudge`.
kernels::Tensor warranted_locally(const kernels::Output& output, kernels::Precision precision,
                                  const std::vector<const kernels::Output*>& nudged, double nudge);

struct Judgement {
  enum class Kind { agrees, differs, doubtful, inconclusive };
  Kind kind = Kind::agrees;
  std::string reason;  ///< Why it is doubtful or inconclusive.
};

struct Match {
  double stated = 0;
  double printing = 0;  ///< Half a unit of the stated value's last digit.
  double computed = 0;
  double allowed = 0;
  double doubt = 0;  ///< See `Kernel::doubt`.
};

Judgement judge(const Match& match);
/// "<what> is stated as 1, but ... gives 2", with enough digits to show the difference.
std::string describe_miss(std::string_view what, std::string_view reference, const Match& match);
/// "loss", or "the sum of y".
std::string describe_quantity(std::string_view output, std::optional<kernels::Reduction> reduction);

/// A value printed more coarsely than this, relative to its size, confirms nothing by its rounding.
inline constexpr double k_coarsest_printing = 0.01;

inline constexpr std::string_view k_too_few_digits =
    "the result is printed with too few digits to be confirmed";
inline constexpr std::string_view k_below_floor =
    "the reference result is below the rounding floor, so a zero would also pass";
inline constexpr std::string_view k_flipped_unit =
    "a miss this small can come from rounding that flips one ReLU";
inline constexpr std::string_view k_not_exact =
    "`exact` compares whole numbers below 2^53, and the reference gives others";
inline constexpr std::string_view k_unknown_terms =
    "16-bit rounding of terms that cancel could explain it; a `formula` would tell";
inline constexpr std::string_view k_not_finite =
    "the reference result is not finite, so nothing can be compared with it";

}  // namespace benchaudit::replay
