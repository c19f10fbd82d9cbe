// Speedups that lie inside the noise of the two timings that they compare.
#include "checks/suspicious/significance.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "checks/suspicious/checks.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "claims/statistics.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const Threshold k_significance("significance", 0.05,
                               "The p value above which a difference lies inside the noise");
const Threshold k_smallest_effect("smallest_effect", 0.01,
                                  "The relative difference below which a comparison claims no change");

const BuiltinRule k_within_noise({
    .id = "suspicious/within-noise",
    .severity = Severity::warning,
    .summary = "A speedup lies inside the noise",
    .explanation = "The two timings that a ratio compares cannot be told apart: their samples overlap and "
                   "fail a Mann-Whitney "
                   "test, or their intervals overlap. `[10.2, 9.6, 10.9, 10.0]` against `[9.9, 10.4, 9.3, "
                   "9.7]` does not show a "
                   "speedup of 1.03. The finding estimates how many samples would settle it. A speedup below "
                   "1 claims no gain, and is not reported.",
    .remedy = "Take the number of samples suggested, interleaving the arms, or claim no difference.",
});

std::vector<double> scaled_samples(const Measured& measured) {
  std::vector<double> scaled = measured.samples;
  for (double& sample : scaled) sample *= measured.unit.scale;
  return scaled;
}

/// Runs taken in pairs share their noise, so a steady difference within pairs is real however they overlap.
bool differ_in_pairs(const std::vector<double>& first, const std::vector<double>& second, double level) {
  if (first.size() != second.size()) return false;
  std::vector<double> differences(first.size());
  std::transform(first.begin(), first.end(), second.begin(), differences.begin(), std::minus<>());
  const auto count = static_cast<double>(differences.size());
  return std::abs(mean(differences)) >
         student_t_quantile(1 - level / 2, count - 1) * deviation(differences) / std::sqrt(count);
}

/// The standard deviation of one sample, from whatever the receipt has; in the base unit.
double deviation_of(const Measured& measured) {
  if (!std::isnan(measured.deviation)) return measured.deviation * measured.unit.scale;
  const double from_interval = (measured.high - measured.low) / 3.92 * std::sqrt(measured.count);
  return (std::isnan(from_interval) ? (measured.maximum - measured.minimum) / 3 : from_interval) *
         measured.unit.scale;
}

bool ranges_overlap(double low_a, double high_a, double low_b, double high_b) {
  return low_a <= high_b && low_b <= high_a;
}

/// Why the two cannot be told apart; empty if they can, or if nothing is known of their noise.
std::string doubt_about(const Measured& a, const Measured& b, bool paired, double level) {
  const double to_a = b.unit.scale / a.unit.scale;
  if (a.samples.size() > 1 && b.samples.size() > 1) {
    // With three samples a side no test reaches 5%, yet ranges that do not touch are plain to see.
    if (!ranges_overlap(a.minimum, a.maximum, b.minimum * to_a, b.maximum * to_a)) return {};
    const std::vector<double> first = scaled_samples(a);
    const std::vector<double> second = scaled_samples(b);
    const double p = mann_whitney_p(first, second);
    if (p <= level || (paired && differ_in_pairs(first, second, level))) return {};
    return fmt::format("Mann-Whitney p = {:.2f} with {} and {} samples", p, first.size(), second.size());
  }
  if (!std::isnan(a.low + a.high + b.low + b.high))
    return ranges_overlap(a.low, a.high, b.low * to_a, b.high * to_a) ? "the two intervals overlap" : "";
  const double gap = std::abs(a.centre() - b.centre() * to_a);
  if (a.count > 1 && b.count > 1 && !std::isnan(a.deviation + b.deviation)) {
    const double error =
        std::hypot(a.deviation / std::sqrt(a.count), b.deviation * to_a / std::sqrt(b.count));
    return gap < student_t_quantile(1 - level / 2, a.count + b.count - 2) * error
               ? "the difference is within its own confidence interval"
               : "";
  }
  if (gap < std::min(a.deviation, b.deviation * to_a))
    return "the difference is less than either standard deviation";
  const bool small = !(a.count > 30 || b.count > 30);
  const bool inside = ranges_overlap(a.minimum, a.maximum, b.centre() * to_a, b.centre() * to_a) &&
                      ranges_overlap(b.minimum * to_a, b.maximum * to_a, a.centre(), a.centre());
  return small && inside ? "each timing lies within the range of the other" : "";
}

/// A small difference under a neutral name, as `delta_percent` is, is reported to show that nothing changed.
/// A slight one claims something only if it is called a gain, and a speedup below 1 admits that there is
/// none.
bool claims_no_change(const Receipt& receipt, Value claim, double effect) {
  constexpr double k_small_effect = 0.1;
  constexpr double k_slight_effect = 0.02;
  const auto is_called = [&](std::string_view list) {
    return under_key(receipt, claim, 1, [&](const Name& key) { return has_word(key.words, list); });
  };
  const bool is_loss = claim.number() < 0 || std::abs(std::log(claim.number()) + effect) < k_slight_effect;
  return (is_loss && is_called("word.speedup")) || (effect < k_small_effect && is_called("word.neutral")) ||
         (effect < k_slight_effect && !is_called("word.gain"));
}

std::string settling_advice(const Measured& a, const Measured& b) {
  const double needed = samples_to_settle(a.centre() * a.unit.scale - b.centre() * b.unit.scale,
                                          deviation_of(a), deviation_of(b));
  if (!std::isfinite(needed)) return {};
  return fmt::format("; about {} samples a side would settle it",
                     show_number(std::fmax(needed, std::fmax(a.count, b.count) + 1)));
}

}  // namespace

double mann_whitney_p(std::span<const double> first, std::span<const double> second) {
  std::vector<std::pair<double, bool>> pooled;
  pooled.reserve(first.size() + second.size());
  for (const double value : first) pooled.emplace_back(value, true);
  for (const double value : second) pooled.emplace_back(value, false);
  std::sort(pooled.begin(), pooled.end());
  double rank_sum = 0;
  double ties = 0;
  for (std::size_t start = 0, end = 0; start < pooled.size(); start = end) {
    double of_first = 0;
    for (; end < pooled.size() && pooled[end].first == pooled[start].first; ++end)
      of_first += pooled[end].second ? 1 : 0;
    const auto tied = static_cast<double>(end - start);
    rank_sum += of_first * static_cast<double>(start + end + 1) / 2;
    ties += tied * tied * tied - tied;
  }
  const auto m = static_cast<double>(first.size());
  const auto n = static_cast<double>(second.size());
  const double distance = std::abs(rank_sum - m * (m + 1) / 2 - m * n / 2);
  const double variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)));
  return variance > 0 ? std::min(1.0, std::erfc((distance - 0.5) / std::sqrt(2 * variance))) : 1;
}

double samples_to_settle(double difference, double first_deviation, double second_deviation) {
  constexpr double k_normal_scores = 1.959964 + 0.841621;  // For a 5% level and 80% power.
  constexpr double k_rank_efficiency = 0.955;              // Of the rank test against the t test.
  const double noise = std::hypot(first_deviation, second_deviation) / difference;
  return std::ceil(k_normal_scores * k_normal_scores * noise * noise / k_rank_efficiency);
}

void check_significance(Receipt& receipt, const Measurements& measurements) {
  Offenders unsupported(k_within_noise);
  const double level = std::clamp(receipt.settings[k_significance], 1e-9, 0.999);
  std::set<std::pair<const Measured*, const Measured*>> judged;
  for (const Comparison& comparison : receipt.facts.comparisons) {
    if (comparison.numerator.document() != &receipt.document ||
        comparison.denominator.document() != &receipt.document)
      continue;
    const Measured* a = measurements.behind(comparison.numerator);
    const Measured* b = measurements.behind(comparison.denominator);
    if (a == nullptr || b == nullptr || a == b || !a->is_repeated || !b->is_repeated) continue;
    const double effect = std::abs(std::log(a->centre() * a->unit.scale / (b->centre() * b->unit.scale)));
    if (!(effect >= std::log1p(receipt.settings[k_smallest_effect])) ||
        !judged.insert(std::minmax(a, b)).second)
      continue;
    if (claims_no_change(receipt, comparison.claim, effect)) continue;
    const bool paired = a->at == b->at || has_word(receipt.name(comparison.claim).words, "word.paired");
    const std::string doubt = doubt_about(*a, *b, paired, level);
    if (doubt.empty()) continue;
    unsupported.add(comparison.claim, effect, [&] {
      std::vector<double> both = a->samples;
      both.insert(both.end(), b->samples.begin(), b->samples.end());
      return Detail{.message = fmt::format(
                        "{} of {} lies inside the noise: {}{}", case_label(receipt, comparison.claim),
                        show_number(comparison.claim.number(), 4), doubt, settling_advice(*a, *b)),
                    .related = {comparison.numerator, comparison.denominator, a->at, b->at},
                    .samples = std::move(both)};
    });
  }
  unsupported.report(receipt.ledger);
}

}  // namespace benchaudit::suspicious
