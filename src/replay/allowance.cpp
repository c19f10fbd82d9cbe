#include "replay/allowance.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "util/text.h"

namespace benchaudit::replay {
namespace {

/// On each side. Enough to even out three nudged runs, and few enough that a large element hides little.
constexpr std::size_t k_neighbours = 8;
/// Methods such as the FFT spread this many roundings of the typical element over all.
constexpr double k_spread_roundings = 32;
/// Where neither the elements nor their terms reach this share of the typical one, they are zero by the
/// mathematics, as a lone key's gradient is. A kernel gets there by cancelling terms of unknown size.
constexpr double k_structural_zero = 1e-12;

}  // namespace

Allowance warranted(const kernels::Output& output, kernels::Precision precision,
                    std::optional<kernels::Reduction> reduction) {
  // Independent errors add in squares.
  const double terms =
      reduction == kernels::Reduction::sum ? std::sqrt(static_cast<double>(output.size())) : 1;
  if (output.bound) return {*output.bound * terms, 0};
  // A root is not a whole number.
  if (precision == kernels::Precision::exact && reduction == kernels::Reduction::norm)
    precision = kernels::Precision::fp64;
  const double relative = kernels::warranted_error(precision) * output.gain;
  return {terms * (relative * std::max(output.totals.rms, output.scale) + kernels::smallest_step(precision)),
          relative};
}

double carried_to(const kernels::Output& output, kernels::Precision precision, kernels::Reduction reduction) {
  using enum kernels::Reduction;
  if (reduction == first || output.size() == 1) return output.tolerance[0];
  const double total = output.totals[reduction];
  double reach = 0;
  double squares = 0;
  for (std::size_t i = 0; i < output.size(); ++i) {
    reach = std::max(reach, std::abs(output[i]) + output.tolerance[i] - total);
    squares += std::pow(output.tolerance[i] * (reduction == norm && total > 0 ? output[i] / total : 1), 2);
  }
  if (reduction == max_abs) return reach;
  // Errors that the elements share do not average out, and any noise makes a norm larger.
  const double noise =
      reduction == norm ? std::hypot(total, kernels::totals_of(output.tolerance).norm / 4) - total : 0;
  return std::sqrt(squares) + noise + kernels::warranted_error(precision) * std::abs(total);
}

kernels::Tensor warranted_locally(const kernels::Output& output, kernels::Precision precision,
                                  const std::vector<const kernels::Output*>& nudged, double nudge) {
  const std::size_t count = output.size();
  std::vector<double> squares(count);
  for (std::size_t i = 0; i < count; ++i) {
    squares[i] = output[i] * output[i];
    // A uniform nudge has a third of its bound's square as its variance.
    for (const kernels::Output* other : nudged)
      squares[i] += 3 * std::pow(((*other)[i] - output[i]) / nudge, 2) / nudged.size();
  }
  const Allowance whole = warranted(output, precision, std::nullopt);
  const double floor = k_spread_roundings * output.gain * output.totals.rms *
                           kernels::unit_roundoff(kernels::accumulator_of(precision)) +
                       kernels::smallest_step(precision);
  kernels::Tensor result({count});
  for (std::size_t i = 0; i < count; ++i) {
    const auto first = squares.begin() + (i - std::min(i, k_neighbours));
    const auto last = squares.begin() + std::min(count, i + k_neighbours + 1);
    const double scale = std::sqrt(std::accumulate(first, last, 0.0) / (last - first));
    const bool tells = scale > k_structural_zero * output.totals.rms;
    result[i] = Allowance{tells ? std::min(whole.absolute, whole.relative * scale + floor) : whole.absolute,
                          whole.relative}
                    .at(output[i]);
  }
  return result;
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
