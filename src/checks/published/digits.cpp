#include "checks/published/digits.h"

#include <algorithm>
#include <cmath>

#include "claims/tolerance.h"

namespace benchaudit::published {
namespace {

/// More than the error of a `Phase`, and of a value in single precision.
constexpr double k_phase_slack = 1e-6;
/// A page rounds 1,084,212 to 1,084,000.
constexpr double k_least_units_when_rounded = 100;

double in_thousands(double value) {
  return std::log10(std::abs(value)) / 3;
}

/// From the number to a value in another unit, but for powers of 1000.
std::vector<double> steps_from(const Unit& unit) {
  constexpr double k_kibi = 1024;
  switch (unit.dimension) {
    case Dimension::time:
      return unit.scale > 1 ? std::vector{1.0, unit.scale} : std::vector{1.0};
    case Dimension::percent:
      return {1, 0.01};
    case Dimension::size:
      return {1, k_kibi, k_kibi * k_kibi, k_kibi * k_kibi * k_kibi, 1 / k_kibi, 1 / k_kibi / k_kibi};
    case Dimension::rate:
      return {1, k_kibi, k_kibi * k_kibi, k_kibi * k_kibi * k_kibi};
    default:
      return {1, 0.01, 100};
  }
}

}  // namespace

Phase phase_of(double value) {
  const double thousands = in_thousands(value);
  return static_cast<Phase>(thousands - std::floor(thousands));
}

std::vector<Phase> phases_in(const Document& document) {
  std::vector<Phase> phases;
  for (NodeId id = 0; id < document.node_count(); ++id) {
    if (const double number = document.value(id).number(); std::isnormal(number))
      phases.push_back(phase_of(number));
  }
  std::ranges::sort(phases);
  return {phases.begin(), std::unique(phases.begin(), phases.end())};
}

Digits::Digits(const Number& number) {
  const double stated = std::abs(number.value.number());
  if (!std::isnormal(stated)) return;
  double step = 2 * half_unit(number.value);
  while (step >= 1 && stated >= 10 * step * k_least_units_when_rounded && std::fmod(stated, 10 * step) == 0)
    step *= 10;
  // The value may have been cut rather than rounded.
  const double low = stated - std::min(step, stated) / 2;
  const double width = std::min(1.0, in_thousands((stated + step) / low) + 2 * k_phase_slack);
  for (const double factor : steps_from(number.unit)) {
    const double first = phase_of(low * factor) - k_phase_slack;
    ranges_.emplace_back(first, first + width);
    if (first + width > 1) ranges_.emplace_back(0, first + width - 1);
    if (first < 0) ranges_.emplace_back(first + 1, 1);
    chance_ += width;
  }
}

bool Digits::fit(Phase phase) const {
  return std::ranges::any_of(
      ranges_, [&](const auto& range) { return range.first <= phase && phase <= range.second; });
}

bool Digits::fit_any(std::span<const Phase> sorted) const {
  return std::ranges::any_of(ranges_, [&](const auto& range) {
    const auto next = std::ranges::lower_bound(sorted, range.first);
    return next != sorted.end() && *next <= range.second;
  });
}

}  // namespace benchaudit::published
