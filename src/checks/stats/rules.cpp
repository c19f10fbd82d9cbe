#include "checks/stats/parts.h"

namespace benchaudit::stats {
namespace {

constexpr Rule statistic_rule(std::string_view id, std::string_view summary,
                              std::string_view explanation) noexcept {
  return {id,
          Severity::error,
          Verdict::suspicious,
          summary,
          explanation,
          "Regenerate the receipt from its samples; if some were left out on purpose, mark them or record "
          "them apart."};
}

const BuiltinRule k_median(statistic_rule(
    "stats/median", "A median is not that of its samples",
    R"(The median is recomputed from the samples. For an even number of them the lower, the upper and the mean of the two
middle values are all accepted. `{"samples": [10, 20], "median": 12}` is refuted. It is a warning where it is only
likely that those are the median's samples.)"));
const BuiltinRule k_mean(statistic_rule(
    "stats/mean", "A mean is not that of its samples",
    R"(The arithmetic mean is recomputed from the samples; for a rate, the harmonic mean is accepted too.
`{"samples": [1, 2, 6], "mean": 2.0}` is refuted.)"));
const BuiltinRule k_minimum(statistic_rule(
    "stats/minimum", "A minimum is not the smallest sample",
    R"(`{"samples": [4, 6, 9], "min": 2}` is refuted. Limits and settings that are named like a minimum, such as
`min_rounds`, are not claims.)"));
const BuiltinRule k_maximum(statistic_rule(
    "stats/maximum", "A maximum is not the largest sample",
    R"(`{"samples": [4, 6, 9], "max": 6}` is refuted. Limits and settings that are named like a maximum, such as
`max_tokens`, are not claims.)"));
const BuiltinRule k_percentile(statistic_rule(
    "stats/percentile", "A percentile is not that of its samples",
    R"(The percentile is recomputed by each usual method: interpolated, nearest rank and the index formulas of hand-written
scripts. `{"samples": [1, 2, 3, 4], "p90": 9}` fits none. Like values must share one method.)"));
const BuiltinRule k_deviation(statistic_rule(
    "stats/deviation", "A standard deviation is not that of its samples",
    R"(The standard deviation, variance or standard error is recomputed, dividing by n - 1 and by n.
`{"samples": [1, 5, 9], "stddev": 0.5}` fits neither.)"));
const BuiltinRule k_variation(statistic_rule(
    "stats/variation", "A measure of spread is not that of its samples",
    R"(Covers the coefficient of variation (as a fraction or a percentage), the median absolute deviation (plain or
scaled), the range and the interquartile range. `{"samples": [1, 5, 9], "mad": 1}` is refuted.)"));
const BuiltinRule k_sum(statistic_rule(
    "stats/sum", "A sum is not that of its samples",
    R"(`{"samples": [1, 2, 3], "sum": 9}` is refuted. A time called `total` may be a wall time that includes more than the
samples, so it is checked only where like values show it to be a sum.)"));
const BuiltinRule k_geometric_mean(statistic_rule(
    "stats/geometric-mean", "A geometric mean is not that of its values",
    R"(`{"speedups": [1.0, 4.0], "geomean_speedup": 2.5}` is refuted: it is the arithmetic mean, and the geometric mean is
2.)"));

}  // namespace

const Rule& rule_of(Statistic statistic) {
  switch (statistic) {
    case Statistic::median:
      return k_median;
    case Statistic::mean:
      return k_mean;
    case Statistic::minimum:
      return k_minimum;
    case Statistic::maximum:
      return k_maximum;
    case Statistic::percentile:
      return k_percentile;
    case Statistic::deviation:
    case Statistic::variance:
    case Statistic::standard_error:
      return k_deviation;
    case Statistic::sum:
      return k_sum;
    case Statistic::geometric_mean:
      return k_geometric_mean;
    default:
      return k_variation;
  }
}

}  // namespace benchaudit::stats
