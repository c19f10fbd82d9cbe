#include "checks/change/significance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "checks/suspicious/significance.h"
#include "claims/statistics.h"

namespace benchaudit::change {
namespace {

constexpr double k_level = 0.05;
/// Of both sides together. Beyond it the normal approximation is as good, and far quicker.
constexpr std::size_t k_most_samples_counted_exactly = 30;

/// The p value of two sets of samples that do not overlap at all: the least that so many can give.
double least_p_value(double first, double second) {
  double p = 2;
  for (double i = 1; i <= std::min(first, second) && p > 0; ++i) p *= i / (std::max(first, second) + i);
  return std::min(p, 1.0);
}

Test by_p_value(double p) {
  return {p < k_level ? Significance::significant : Significance::insignificant, p};
}

Test by_separation(bool are_apart) {
  return {are_apart ? Significance::significant : Significance::insignificant};
}

/// Welch's t test.
bool means_differ(const Measure& a, const Measure& b) {
  const double first = a.deviation * a.deviation / a.count;
  const double second = b.deviation * b.deviation / b.count;
  const double degrees =
      (first + second) * (first + second) / (first * first / (a.count - 1) + second * second / (b.count - 1));
  const double margin = first + second > 0 ? student_t_quantile(1 - k_level / 2, std::max(degrees, 1.0)) *
                                                 std::sqrt(first + second)
                                           : 0;
  return std::abs(a.mean - b.mean) > margin;
}

}  // namespace

double rank_test(std::span<const double> first, std::span<const double> second) {
  const std::size_t total = first.size() + second.size();
  if (total > k_most_samples_counted_exactly) return suspicious::mann_whitney_p(first, second);
  std::vector<double> pooled(first.begin(), first.end());
  pooled.insert(pooled.end(), second.begin(), second.end());
  std::ranges::sort(pooled);
  // Tied values share the mean of their ranks, so ranks are doubled to stay whole.
  const auto rank_of = [&](double value) {
    const auto ties = std::ranges::equal_range(pooled, value);
    return static_cast<std::size_t>((ties.begin() - pooled.begin()) + (ties.end() - pooled.begin()) + 1);
  };
  // ways[k][sum]: how many choices of k values have that sum of ranks.
  std::vector<std::vector<double>> ways(first.size() + 1, std::vector<double>(total * (total + 1) + 1));
  ways[0][0] = 1;
  std::size_t reach = 0;
  for (const double value : pooled) {
    const std::size_t rank = rank_of(value);
    reach += rank;
    for (std::size_t k = first.size(); k > 0; --k) {
      for (std::size_t sum = rank; sum <= reach; ++sum) ways[k][sum] += ways[k - 1][sum - rank];
    }
  }
  std::ptrdiff_t observed = 0;
  for (const double value : first) observed += static_cast<std::ptrdiff_t>(rank_of(value));
  const std::vector<double>& sums = ways.back();
  const double at_most = std::accumulate(sums.begin(), sums.begin() + observed + 1, 0.0);
  const double at_least = std::accumulate(sums.begin() + observed, sums.end(), 0.0);
  return std::min(1.0, 2 * std::min(at_most, at_least) / std::accumulate(sums.begin(), sums.end(), 0.0));
}

Test test_difference(const Measure& before, const Measure& after) {
  if (before.is_tail || after.is_tail) return {};
  const bool has_samples = !before.samples.empty() && !after.samples.empty();
  if (!has_samples && !std::isnan(before.low + before.high + after.low + after.high))
    return by_separation(before.high < after.low || after.high < before.low);
  if (std::isnan(before.count + after.count)) return {};
  const double least = least_p_value(before.count, after.count);
  if (least >= k_level) return {Significance::too_few};
  if (has_samples) return by_p_value(rank_test(before.samples, after.samples));
  // Ranges that do not touch settle the rank test without the samples.
  if (before.maximum < after.minimum || after.maximum < before.minimum) return by_p_value(least);
  if (!std::isnan(before.mean + before.deviation + after.mean + after.deviation))
    return by_separation(means_differ(before, after));
  // One slow run makes ranges overlap, so they show noise only if each result lies in the other's.
  const auto covers = [](const Measure& range, const Measure& other) {
    return range.minimum <= other.value && other.value <= range.maximum;
  };
  return covers(before, after) && covers(after, before) ? by_separation(false) : Test();
}

}  // namespace benchaudit::change
