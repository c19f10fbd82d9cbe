#include "checks/stats/order.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/stats/words.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

const BuiltinRule k_order({
    .id = "stats/order",
    .severity = Severity::error,
    .effect = Verdict::suspicious,
    .summary = "Statistics of one quantity are out of order",
    .explanation =
        "Whatever the samples were, the minimum is at most the median, the mean and each percentile, these "
        "are at most the maximum, and a higher percentile is not smaller than a lower one. "
        "`{\"min\": 5, \"median\": 4, \"max\": 9}` is impossible. A percentile within 2% of an extreme is "
        "a warning, because histograms round to their buckets.",
    .remedy =
        "Check that all the statistics come from one run, in one unit, and are written to the right fields.",
});

const WordList k_reversible_words("stats.ratios");
const WordList k_cap_words("stats.capped");

constexpr std::size_t k_most_ordered = 64;
constexpr double k_bucket_width = 0.02;

/// The place in the order; NaN for a mean, which is tied only to the extremes.
double rank_of(const Stated& stated) {
  if (stated.statistic == Statistic::minimum) return -1;
  if (stated.statistic == Statistic::maximum) return 2;
  return stated.statistic == Statistic::mean ? std::nan("") : stated.fraction;
}

bool is_end(const Stated& stated) {
  return stated.statistic == Statistic::minimum || stated.statistic == Statistic::maximum;
}

bool must_not_exceed(const Stated& a, const Stated& b) {
  if (a.statistic == b.statistic && a.statistic != Statistic::percentile) return false;
  return a.statistic == Statistic::minimum || b.statistic == Statistic::maximum || rank_of(a) < rank_of(b);
}

bool is_ordered_statistic(const Stated& stated) {
  const bool ranked = is_end(stated) || stated.statistic == Statistic::mean ||
                      stated.statistic == Statistic::median || stated.statistic == Statistic::percentile;
  return ranked && !stated.tentative && std::isfinite(stated.value.number());
}

Interval in_base_unit(const Block& block, const Stated& stated) {
  return printed(stated.value) * Interval::exact(stated.unit.dimension == block.unit.dimension
                                                     ? stated.unit.scale
                                                     : block.unit.scale);
}

std::optional<Severity> severity_of(const Receipt& receipt, const Block& block, const Stated& low,
                                    const Stated& high) {
  const Name& name = receipt.name(low.named);
  const bool both_ends =
      block.find(Statistic::minimum) != nullptr && block.find(Statistic::maximum) != nullptr;
  const bool lone_end = !both_ends && (is_end(low) || is_end(high)) && !name.subject.empty();
  if (lone_end && name.has(k_cap_words)) return std::nullopt;
  // The slow tail of a rate is its low end, and some receipts label it p99.
  const bool reversible = block.unit.dimension == Dimension::rate || name.has(k_reversible_words) ||
                          receipt.name(block.owner).has(k_reversible_words);
  if (reversible && !is_end(low) && !is_end(high)) return std::nullopt;
  const double excess = in_base_unit(block, low).value / in_base_unit(block, high).value - 1;
  const bool estimated = low.statistic == Statistic::percentile || high.statistic == Statistic::percentile;
  const bool placeholder =
      !(is_end(low) && is_end(high)) && (high.value.number() == 0 || high.value.number() == -1);
  const bool doubtful = lone_end || placeholder || low.unit.dimension != high.unit.dimension ||
                        (estimated && (is_end(low) || is_end(high)) && std::abs(excess) < k_bucket_width);
  return doubtful ? Severity::warning : Severity::error;
}

}  // namespace

void check_order(Receipt& receipt, const Block& block) {
  if (block.is_limit || block.claims.size() < 2) return;
  const auto claims = std::span(block.claims).first(std::min(block.claims.size(), k_most_ordered));
  Ledger& ledger = receipt.ledger;
  // A statistic that its samples have refuted needs no second finding.
  if (std::any_of(claims.begin(), claims.end(),
                  [&](const Stated& s) { return ledger.has_claim(s.value, ClaimStatus::refuted); }))
    return;
  const auto is_verified = [&](const Stated& s) { return ledger.has_claim(s.value, ClaimStatus::verified); };
  if (std::all_of(claims.begin(), claims.end(), is_verified)) return;
  std::optional<std::tuple<Severity, const Stated*, const Stated*>> worst;
  for (const Stated& low : claims) {
    if (!is_ordered_statistic(low)) continue;
    for (const Stated& high : claims) {
      if (low.value.number() <= high.value.number() && low.unit == high.unit) continue;
      if (!is_ordered_statistic(high) || !must_not_exceed(low, high) ||
          (is_verified(low) && is_verified(high)))
        continue;
      if (may_be_at_most(in_base_unit(block, low), in_base_unit(block, high))) continue;
      const auto severity = severity_of(receipt, block, low, high);
      if (severity && (!worst || *severity > std::get<Severity>(*worst))) worst = {*severity, &low, &high};
    }
  }
  if (!worst) return;
  const auto [severity, low, high] = *worst;
  const bool blame_high = is_end(*low) && !is_end(*high);
  const Stated& blamed = blame_high ? *high : *low;
  const Stated& other = blame_high ? *low : *high;
  ledger.refuted(k_order, blamed.value,
                 {.message = fmt::format("`{}` is {}, which is {} `{}`, {}", path_label(blamed.value),
                                         show(blamed.value), blame_high ? "below" : "above",
                                         path_label(other.value), show(other.value)),
                  .stated = blamed.value.number(),
                  .related = {other.value},
                  .severity = severity});
}

}  // namespace benchaudit::stats
