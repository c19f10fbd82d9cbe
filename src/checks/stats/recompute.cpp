#include "checks/stats/recompute.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "claims/statistics.h"

namespace benchaudit::stats {
namespace {

using Sorted = std::span<const double>;

constexpr double k_not_defined = std::numeric_limits<double>::quiet_NaN();
constexpr double k_normal_mad_scale = 1.4826;
constexpr float k_most_bits = 24;

constexpr std::array<std::string_view, 3> k_deviation_methods{"sample", "population", "integer mean"};
constexpr std::array<std::string_view, 4> k_cv_methods{"sample", "population", "sample percent",
                                                       "population percent"};
constexpr std::array<std::string_view, 4> k_mad_methods{"unscaled", "scaled", "mean about the mean",
                                                        "mean about the median"};
constexpr std::array<std::string_view, 2> k_mean_methods{"arithmetic", "harmonic"};

double harmonic_mean(Sorted values) {
  double inverses = 0;
  for (const double value : values) inverses += 1 / value;
  return values.front() > 0 ? static_cast<double>(values.size()) / inverses : k_not_defined;
}

/// The sum-of-squares formula in integer arithmetic, where the mean loses its fraction.
double integer_deviation(Sorted values) {
  if (values.size() < 2 ||
      std::any_of(values.begin(), values.end(), [](double v) { return v != std::floor(v); }))
    return k_not_defined;
  const double centre = mean(values);
  const auto n = static_cast<double>(values.size());
  const double lost = (centre - std::floor(centre)) * (centre + std::floor(centre)) * n / (n - 1);
  return std::sqrt(std::pow(deviation(values), 2) + lost);
}

double mean_distance(Sorted values, double centre) {
  double total = 0;
  for (const double value : values) total += std::abs(value - centre);
  return total / static_cast<double>(values.size());
}

double spread(Sorted values, std::size_t method) {
  if (values.size() == 1) return 0;
  return method == 2 ? integer_deviation(values) : deviation(values, method == 0 ? 1 : 0);
}

double absolute_deviation(Sorted values, std::size_t method) {
  if (method < 2) return median_absolute_deviation(values) * (method == 1 ? k_normal_mad_scale : 1);
  return mean_distance(values, method == 2 ? mean(values) : quantile_of_sorted(values, 0.5));
}

double compute(const Stated& stated, Sorted values, std::size_t method) {
  const auto quantile = [&](double fraction) {
    return quantile_of_sorted(values, fraction, quantile_methods()[method]);
  };
  switch (stated.statistic) {
    case Statistic::mean:
      return method == 0 ? mean(values) : harmonic_mean(values);
    case Statistic::median:
    case Statistic::percentile:
      return quantile(stated.fraction);
    case Statistic::minimum:
      return values.front();
    case Statistic::maximum:
      return values.back();
    case Statistic::deviation:
      return spread(values, method);
    case Statistic::variance:
      return std::pow(spread(values, method), 2);
    case Statistic::standard_error:
      return spread(values, method) / std::sqrt(static_cast<double>(values.size()));
    case Statistic::mad:
      return absolute_deviation(values, method);
    case Statistic::cv:
      return spread(values, method % 2) / std::abs(mean(values)) * (method < 2 ? 1 : 100);
    case Statistic::sum:
      return sum(values);
    case Statistic::geometric_mean:
      return geometric_mean(values);
    case Statistic::range:
      return values.back() - values.front();
    case Statistic::iqr:
      return quantile(0.75) - quantile(0.25);
    case Statistic::none:
      break;
  }
  return k_not_defined;
}

bool is_dispersion(Statistic statistic) {
  return statistic == Statistic::deviation || statistic == Statistic::variance ||
         statistic == Statistic::standard_error || statistic == Statistic::mad ||
         statistic == Statistic::cv || statistic == Statistic::range || statistic == Statistic::iqr;
}

/// Whether a method is an honest reading of this claim at all.
bool applies(const Stated& stated, const Samples& samples, std::size_t method) {
  if (method == 0) return true;
  switch (stated.statistic) {
    case Statistic::mean:
      return stated.unit.dimension == Dimension::rate;
    case Statistic::deviation:
      return method < 2 || stated.value.is_integer();
    case Statistic::median:
      // sorted[n/2 - 1] is a median only for even n.
      return quantile_methods()[method] != QuantileMethod::floor_rank || samples.values().size() % 2 == 0;
    default:
      return true;
  }
}

/// How far a measure of spread can move when no sample moves by more than `shift`, and the squares of their
/// moves add up to at most `squares`.
double dispersion_radius(const Stated& stated, Sorted values, double computed, double shift, double squares,
                         std::size_t method) {
  const double in_deviation = std::sqrt(squares / std::max(1.0, static_cast<double>(values.size()) - 1));
  switch (stated.statistic) {
    case Statistic::deviation:
      return in_deviation;
    case Statistic::variance:
      return in_deviation * (2 * std::sqrt(computed) + in_deviation);
    case Statistic::standard_error:
      return in_deviation / std::sqrt(static_cast<double>(values.size()));
    case Statistic::cv:
      return (in_deviation * (method < 2 ? 1 : 100) + computed * shift) / std::abs(mean(values));
    default:
      return 2 * shift * (stated.statistic == Statistic::mad && method == 1 ? k_normal_mad_scale : 1);
  }
}

/// The statistic over all values that the printed samples stand for. The ends are left out: one rounding rule
/// cannot send a value both up and down.
Interval over_rounded_samples(const Stated& stated, const Samples& samples, double computed, double gap,
                              std::size_t method) {
  constexpr double k_open = 1 - 1e-4;
  // No statistic of position moves further than its samples do, so most misfits need no second look.
  const bool by_position = !is_dispersion(stated.statistic) && stated.statistic != Statistic::sum &&
                           stated.statistic != Statistic::geometric_mean;
  if (by_position && gap > 4 * samples.coarsest_half_unit()) return Interval::exact(computed);
  std::vector<double> lows;
  std::vector<double> highs;
  double widest = 0;
  double squares = 0;
  for (const Value sample : samples.values()) {
    const bool exact = sample.is_integer() && (stated.adds_counts || stated.unit == Unit{Dimension::size, 1});
    const double radius = exact ? 0 : half_unit(sample) * k_open;
    lows.push_back(sample.number() - radius);
    highs.push_back(sample.number() + radius);
    widest = std::max(widest, radius);
    squares += radius * radius;
  }
  if (is_dispersion(stated.statistic))
    return Interval::around(computed,
                            dispersion_radius(stated, samples.sorted(), computed, widest, squares, method));
  std::sort(lows.begin(), lows.end());
  std::sort(highs.begin(), highs.end());
  return {computed, compute(stated, lows, method), compute(stated, highs, method)};
}

/// Programs that compute in float32 print more digits than they have; sums of squares lose digits to
/// cancellation.
double arithmetic_slack(const Stated& stated, Sorted values, double computed) {
  const double number = stated.value.number();
  const bool single =
      static_cast<double>(static_cast<float>(number)) == number || stated.value.text().size() <= 11;
  const double slack = single && !stated.value.is_integer() ? 4e-7 * std::abs(computed) : 0;
  if (!is_dispersion(stated.statistic)) return slack;
  const double size =
      stated.statistic == Statistic::cv ? 1 : std::max(std::abs(values.front()), std::abs(values.back()));
  return slack + (stated.statistic == Statistic::variance ? 1e-14 * size * size : 1e-7 * size);
}

bool is_truncation(Value stated, double computed) {
  const double gap = std::abs(computed) - std::abs(stated.number());
  if (gap > 0 && gap < 2 * half_unit(stated) * (1 - 1e-6) && computed * stated.number() >= 0) return true;
  // 12300 for 12345: zeros that only hold the place, after at least three digits.
  double unit = 1;
  while (stated.number() != 0 && std::fmod(stated.number(), 10 * unit) == 0 &&
         std::abs(stated.number()) >= 1000 * unit)
    unit *= 10;
  return unit > 1 && std::abs(computed - stated.number()) <= unit / 2;
}

}  // namespace

Samples::Samples(std::vector<Value> values) : values_(std::move(values)), sorted_(numbers()) {
  if (std::any_of(sorted_.begin(), sorted_.end(), [](double v) { return std::isnan(v); })) sorted_.clear();
  std::sort(sorted_.begin(), sorted_.end());
}

double Samples::coarsest_half_unit() const {
  if (coarsest_ < 0) {
    coarsest_ = 0;
    for (const Value sample : values_) coarsest_ = std::max(coarsest_, half_unit(sample));
  }
  return coarsest_;
}

std::vector<double> Samples::numbers() const {
  std::vector<double> numbers(values_.size());
  std::transform(values_.begin(), values_.end(), numbers.begin(), [](Value v) { return v.number(); });
  return numbers;
}

std::size_t method_count(Statistic statistic) {
  switch (statistic) {
    case Statistic::median:
    case Statistic::percentile:
    case Statistic::iqr:
      return quantile_methods().size();
    case Statistic::deviation:
      return k_deviation_methods.size();
    case Statistic::mean:
    case Statistic::variance:
    case Statistic::standard_error:
      return 2;
    case Statistic::mad:
      return k_mad_methods.size();
    case Statistic::cv:
      return k_cv_methods.size();
    default:
      return 1;
  }
}

std::string_view method_name(Statistic statistic, std::size_t method) {
  switch (statistic) {
    case Statistic::median:
    case Statistic::percentile:
    case Statistic::iqr:
      return to_string(quantile_methods()[method]);
    case Statistic::deviation:
    case Statistic::variance:
    case Statistic::standard_error:
      return k_deviation_methods[method];
    case Statistic::mean:
      return method == 0 ? std::string_view() : k_mean_methods[method];
    case Statistic::mad:
      return method == 0 ? std::string_view() : k_mad_methods[method];
    case Statistic::cv:
      return k_cv_methods[method];
    default:
      return {};
  }
}

Match match_by(const Stated& stated, const Samples& samples, double scale, std::size_t method) {
  Match result{.method = static_cast<std::uint8_t>(method), .computed = k_not_defined};
  if (samples.sorted().empty() || !applies(stated, samples, method)) return result;
  if (stated.statistic == Statistic::cv) scale = 1;
  if (stated.statistic == Statistic::variance) scale *= scale;
  const double unscaled = compute(stated, samples.sorted(), method);
  result.computed = unscaled * scale;
  const double number = stated.value.number();
  if (!std::isfinite(result.computed) || !std::isfinite(number)) return result;
  const Interval claim = printed(stated.value);
  double radius = half_unit(stated.value);
  if (std::abs(number - result.computed) <= radius ||
      agrees(claim, Interval::around(result.computed,
                                     scale * arithmetic_slack(stated, samples.sorted(), unscaled)))) {
    result.fit = Fit::close;
    result.sharp = number != 0 && 5 * radius < scale * half_unit(samples.values().front());
  } else if (const Interval range =
                 over_rounded_samples(stated, samples, unscaled,
                                      (std::abs(number - result.computed) - radius) / scale, method) *
                 Interval::exact(scale);
             std::isfinite(range.high - range.low) && claim.low < range.high && range.low < claim.high) {
    result.fit = is_truncation(stated.value, result.computed) ? Fit::truncated : Fit::rounded_samples;
    radius += range.high - range.low;
  } else if (is_truncation(stated.value, result.computed)) {
    result.fit = Fit::truncated;
    radius = 2 * std::abs(result.computed - number);
  }
  if (result && number != 0)
    result.bits = std::clamp(static_cast<float>(std::ilogb(number / radius)), 0.0F, k_most_bits);
  return result;
}

Match match(const Stated& stated, const Samples& samples, double scale) {
  Match best = match_by(stated, samples, scale, 0);
  if (best.fit == Fit::close || samples.sorted().empty()) return best;
  // Far from every sample, no other method can help.
  const double size = std::max(std::abs(samples.sorted().front()), std::abs(samples.sorted().back())) * scale;
  const bool on_scale = stated.statistic == Statistic::cv || stated.statistic == Statistic::variance ||
                        std::abs(stated.value.number()) <= 3 * size + 1;
  for (std::size_t method = 1; on_scale && method < method_count(stated.statistic); ++method) {
    const Match other = match_by(stated, samples, scale, method);
    if (other.fit > best.fit) best = other;
    if (best.fit == Fit::close) break;
  }
  return best;
}

}  // namespace benchaudit::stats
