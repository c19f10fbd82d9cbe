#include "replay/allowance.h"

#include <fmt/core.h>

#include <algorithm>

#include "util/text.h"

namespace benchaudit::replay {

Allowance warranted(const kernels::Output& output, kernels::Precision precision,
                    std::optional<kernels::Reduction> reduction) {
  // Independent errors add in squares.
  const double terms =
      reduction == kernels::Reduction::sum ? std::sqrt(static_cast<double>(output.size())) : 1;
  if (output.bound) return {*output.bound * terms, 0};
  const double relative = kernels::warranted_error(precision) * output.gain;
  return {terms * (relative * std::max(output.totals.rms, output.scale) + kernels::smallest_step(precision)),
          relative};
}

Judgement judge(const Match& match) {
  using enum Judgement::Kind;
  const double size = std::abs(match.computed);
  const double gap = std::abs(match.stated - match.computed);
  if (!std::isfinite(match.computed) || !std::isfinite(match.allowed))
    return {inconclusive, std::string(k_not_finite)};
  if (std::isnan(gap) || gap > match.allowed + match.printing) {
    if (gap <= match.doubt * size) return {doubtful, std::string(k_flipped_unit)};
    return {differs};
  }
  if (match.allowed > 0 && size <= match.allowed) {
    return {inconclusive, std::string(k_below_floor)};
  }
  if (gap > match.allowed && match.printing > k_coarsest_printing * size) {
    return {inconclusive, std::string(k_too_few_digits)};
  }
  return {agrees};
}

std::string describe_miss(std::string_view what, std::string_view reference, const Match& match) {
  const int digits = std::abs(match.stated - match.computed) < 1e-6 * std::abs(match.computed) ? 17 : 9;
  return fmt::format("{} is stated as {}, but {} gives {} (tolerance {})", what,
                     show_number(match.stated, digits), reference, show_number(match.computed, digits),
                     show_number(match.allowed, 2));
}

std::string describe_quantity(std::string_view output, std::optional<kernels::Reduction> reduction) {
  if (!reduction) return fmt::format("`{}`", clip(output, 40));
  return fmt::format("the {} of `{}`",
                     *reduction == kernels::Reduction::first ? "first element" : to_string(*reduction),
                     clip(output, 40));
}

}  // namespace benchaudit::replay
