// Descriptive statistics, with each of the honest ways to compute them.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace benchaudit {

/// The estimators of Hyndman and Fan under NumPy's names, and the index formulas common in scripts.
enum class QuantileMethod {
  linear,           ///< h = (n-1)p + 1; at p = 0.5 the mean of the two middle values.
  lower,            ///< sorted[floor((n-1)p)]
  higher,           ///< sorted[ceil((n-1)p)]
  nearest,          ///< sorted[(n-1)p rounded, ties to even]
  nearest_up,       ///< sorted[(n-1)p rounded, ties up]
  midpoint,         ///< The mean of `lower` and `higher`.
  nearest_rank,     ///< sorted[ceil(np) - 1]
  floor_index,      ///< sorted[floor(np)]
  floor_rank,       ///< sorted[floor(np) - 1]
  hazen,            ///< h = np + 1/2
  weibull,          ///< h = (n+1)p
  median_unbiased,  ///< h = (n + 1/3)p + 1/3
  extrapolated,     ///< As `weibull`, but not clamped to the data: Python's statistics.quantiles.
};

std::span<const QuantileMethod> quantile_methods();
std::string_view to_string(QuantileMethod method);
std::optional<QuantileMethod> parse_quantile_method(std::string_view name);

// Each gives NaN for too few values.
double sum(std::span<const double> values);
double mean(std::span<const double> values);
double geometric_mean(std::span<const double> values);
/// Divides by n - `lost_degrees`: 1 for a sample, 0 for a population.
double deviation(std::span<const double> values, int lost_degrees = 1);
double median(std::span<const double> values);
/// Unscaled.
double median_absolute_deviation(std::span<const double> values);
double quantile_of_sorted(std::span<const double> sorted, double fraction,
                          QuantileMethod method = QuantileMethod::linear);
/// The value below which Student's t distribution has `probability`.
double student_t_quantile(double probability, double degrees);

}  // namespace benchaudit
