// The table: each result beside its counterpart, and which way it went.
#include <algorithm>
#include <map>
#include <unordered_set>

#include "checks/change/parts.h"
#include "checks/change/significance.h"
#include "util/path.h"

namespace benchaudit::change {
namespace {

const Threshold k_regression("regression", 0.1,
                             "The share by which a result may get significantly worse under `--changed`");
const Threshold k_untested_regression(
    "untested_regression", 2, "How many times worse a result must get if its samples are too few for a test");

/// A count that a receipt only declares can be anything.
constexpr double k_largest_count = 1e15;

/// The last `[[results]]` table that matches the receipt decides.
double regression_threshold(const Receipt& receipt) {
  double threshold = receipt.settings[k_regression];
  for (const ResultSet& set : receipt.settings.results) {
    if (set.regression && matches_glob(set.path, receipt.path)) threshold = *set.regression;
  }
  return threshold;
}

Trend trend_of(const Measure& before, const Measure& after, Significance significance, double threshold,
               double untested_factor) {
  const bool rose = after.value > before.value;
  // The least that the two can differ by, given their printed digits.
  const double lesser = std::min(before.value + before.rounding, after.value + after.rounding);
  const double greater = std::max(before.value - before.rounding, after.value - after.rounding);
  const bool is_large = greater - lesser > threshold * std::abs(before.value);
  const bool is_significant = significance == Significance::significant && after.value != before.value;
  if (!is_significant && (significance == Significance::insignificant || !is_large)) return Trend::same;
  if (after.better == Better::unknown) return Trend::changed;
  if (rose == (after.better == Better::higher)) return Trend::better;
  const bool overlap = !before.is_tail && before.minimum <= after.maximum && after.minimum <= before.maximum;
  const bool is_beyond_noise =
      is_significant || (greater >= untested_factor * lesser && !(overlap && !after.samples.empty()));
  return is_large && is_beyond_noise ? Trend::regressed : Trend::worse;
}

Pair pair_of(const Version& version, const Measure* before, const Measure* after) {
  const Measure& shown = after != nullptr ? *after : *before;
  const auto count = [](const Measure* measure) {
    return measure != nullptr && measure->count >= 1
               ? static_cast<std::size_t>(std::min(measure->count, k_largest_count))
               : 0;
  };
  Version::Title title =
      shown.place != nullptr ? version.title(*shown.place, shown.cell) : Version::Title{shown.label};
  Pair pair{before,
            after,
            {.case_name = std::move(title.case_name),
             .metric = std::move(title.metric),
             .unit = shown.unit,
             .pointer = shown.at.pointer(),
             .better = shown.better,
             .trend = after != nullptr ? Trend::added : Trend::removed,
             .samples_before = count(before),
             .samples_after = count(after)}};
  // Dividing by the scale again must not turn 10.23 into 10.229999999999999.
  const auto amount = [&](const Measure& measure) {
    const double value = measure.value / shown.scale;
    return std::abs(value - measure.at.number()) <= 1e-12 * std::abs(value) ? measure.at.number() : value;
  };
  if (before != nullptr) pair.result.before = amount(*before);
  if (after != nullptr) pair.result.after = amount(*after);
  return pair;
}

/// By quantity, then by rank.
using Ranked = std::unordered_map<Hash, std::map<int, const Measure*>>;

Ranked ranked(const std::vector<Measure>& measures) {
  Ranked by_quantity;
  for (const Measure& measure : measures) by_quantity[measure.quantity].emplace(measure.rank, &measure);
  return by_quantity;
}

}  // namespace

std::string Pair::name() const {
  return result.case_name + (result.case_name.empty() || result.metric.empty() ? "" : " ") + result.metric;
}

std::vector<Pair> pair_measures(const Version* before, const std::vector<Measure>& old_measures,
                                const Version& after, const std::vector<Measure>& measures) {
  const double threshold = regression_threshold(after.receipt);
  const Ranked old_ranked = ranked(old_measures);
  const Ranked new_ranked = ranked(measures);
  const auto leads = [](const Ranked& all, const Measure& measure) {
    return all.at(measure.quantity).begin()->second == &measure && !measure.is_evidence;
  };
  std::vector<Pair> pairs;
  for (const Measure& measure : measures) {
    if (!leads(new_ranked, measure)) continue;
    const auto old = old_ranked.find(measure.quantity);
    if (old == old_ranked.end()) {
      pairs.push_back(pair_of(after, nullptr, &measure));
      continue;
    }
    // The best statistic that both have, so that dropping the median does not hide what the samples show.
    const auto& own = new_ranked.at(measure.quantity);
    const auto shared =
        std::ranges::find_if(own, [&](const auto& entry) { return old->second.contains(entry.first); });
    const Measure& is = shared != own.end() ? *shared->second : measure;
    const Measure& was = shared != own.end() ? *old->second.at(shared->first) : *old->second.begin()->second;
    ResultChange& result = pairs.emplace_back(pair_of(after, &was, &is)).result;
    const Test test = test_difference(was, is);
    result.significance = test.significance;
    result.p_value = test.p_value;
    result.trend =
        trend_of(was, is, test.significance, threshold, after.receipt.settings[k_untested_regression]);
  }
  for (const Measure& measure : old_measures) {
    if (!leads(old_ranked, measure) || new_ranked.contains(measure.quantity)) continue;
    // What is still there may only have stopped counting as a result, as a tail does with fewer samples.
    const auto is_number = [](Value value) { return std::isfinite(value.number()); };
    if (measure.place == nullptr || std::ranges::none_of(after.at(before->address(measure.at)), is_number))
      pairs.push_back(pair_of(*before, &measure, nullptr));
  }
  return pairs;
}

}  // namespace benchaudit::change
