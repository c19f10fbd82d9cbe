#include "claims/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

namespace benchaudit {
namespace {

constexpr double k_undefined = std::numeric_limits<double>::quiet_NaN();

using enum QuantileMethod;
constexpr std::array k_methods{linear,   lower,           higher,      nearest,    nearest_up,
                               midpoint, nearest_rank,    floor_index, floor_rank, hazen,
                               weibull,  median_unbiased, extrapolated};
constexpr std::array<std::string_view, k_methods.size()> k_method_names{
    "linear",      "lower",      "higher", "nearest", "nearest_up",      "midpoint",    "nearest_rank",
    "floor_index", "floor_rank", "hazen",  "weibull", "median_unbiased", "extrapolated"};

double at_index(std::span<const double> sorted, double index) {
  return sorted[static_cast<std::size_t>(std::clamp(index, 0.0, static_cast<double>(sorted.size() - 1)))];
}

double interpolate(std::span<const double> sorted, double index) {
  const double below = at_index(sorted, std::floor(index));
  const double above = at_index(sorted, std::ceil(index));
  return below == above ? below : below + (above - below) * (index - std::floor(index));
}

double extrapolate(std::span<const double> sorted, double index) {
  if (sorted.size() < 2) return sorted[0];
  const double start = std::clamp(std::floor(index), 0.0, static_cast<double>(sorted.size() - 2));
  return at_index(sorted, start) + (at_index(sorted, start + 1) - at_index(sorted, start)) * (index - start);
}

double median_in_place(std::span<double> values) {
  if (values.empty() || std::any_of(values.begin(), values.end(), [](double v) { return std::isnan(v); })) {
    return k_undefined;
  }
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1 ? *middle : (*std::max_element(values.begin(), middle) + *middle) / 2;
}

}  // namespace

std::span<const QuantileMethod> quantile_methods() {
  return k_methods;
}

std::string_view to_string(QuantileMethod method) {
  return k_method_names[static_cast<std::size_t>(method)];
}

std::optional<QuantileMethod> parse_quantile_method(std::string_view name) {
  for (const QuantileMethod method : k_methods) {
    if (to_string(method) == name) return method;
  }
  return std::nullopt;
}

double sum(std::span<const double> values) {
  long double total = 0;
  for (const double value : values) total += value;
  return static_cast<double>(total);
}

double mean(std::span<const double> values) {
  return values.empty() ? k_undefined : sum(values) / static_cast<double>(values.size());
}

double geometric_mean(std::span<const double> values) {
  double logs = 0;
  for (const double value : values) logs += std::log(value);
  return values.empty() ? k_undefined : std::exp(logs / static_cast<double>(values.size()));
}

double deviation(std::span<const double> values, int lost_degrees) {
  const double degrees = static_cast<double>(values.size()) - lost_degrees;
  if (degrees <= 0) return k_undefined;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / degrees);
}

double median(std::span<const double> values) {
  // Most lists are short, and copying them to the heap would cost more than sorting them.
  if (std::array<double, 16> few; values.size() <= few.size()) {
    std::copy(values.begin(), values.end(), few.begin());
    return median_in_place(std::span(few).first(values.size()));
  }
  std::vector<double> copy(values.begin(), values.end());
  return median_in_place(copy);
}

double median_absolute_deviation(std::span<const double> values) {
  std::vector<double> gaps(values.begin(), values.end());
  const double centre = median_in_place(gaps);
  for (double& gap : gaps) gap = std::abs(gap - centre);
  return median_in_place(gaps);
}

double quantile_of_sorted(std::span<const double> sorted, double fraction, QuantileMethod method) {
  if (sorted.empty() || !(fraction >= 0 && fraction <= 1)) return k_undefined;
  const auto n = static_cast<double>(sorted.size());
  const double index = (n - 1) * fraction;
  switch (method) {
    case linear:
      return interpolate(sorted, index);
    case lower:
      return at_index(sorted, std::floor(index));
    case higher:
      return at_index(sorted, std::ceil(index));
    case nearest:
      return at_index(sorted, std::nearbyint(index));
    case nearest_up:
      return at_index(sorted, std::round(index));
    case midpoint:
      return (at_index(sorted, std::floor(index)) + at_index(sorted, std::ceil(index))) / 2;
    case nearest_rank:
      return at_index(sorted, std::ceil(n * fraction) - 1);
    case floor_index:
      return at_index(sorted, std::floor(n * fraction));
    case floor_rank:
      return at_index(sorted, std::floor(n * fraction) - 1);
    case hazen:
      return interpolate(sorted, n * fraction - 0.5);
    case weibull:
      return interpolate(sorted, (n + 1) * fraction - 1);
    case median_unbiased:
      return interpolate(sorted, (n + 1.0 / 3) * fraction - 2.0 / 3);
    case extrapolated:
      return extrapolate(sorted, (n + 1) * fraction - 1);
  }
  return k_undefined;
}

}  // namespace benchaudit
