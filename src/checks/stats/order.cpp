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
        "`{\"min\": 5, \"median\": 4, \"max\": 9}` is impossible. A percentile beyond an extreme is "
        "a warning if it may be the edge of a histogram's bucket, or extrapolated as Python's `quantiles` "
        "does.",
    .remedy =
        "Check that all the statistics come from one run, in one unit, and are written to the right fields.",
});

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

/// 1, 2, 2.5 or 5 times a power of ten, or a power of two.
bool is_bucket_edge(double value) {
  if (!(value > 0)) return false;
  int exponent = 0;
  const double leading = value / std::pow(10.0, std::floor(std::log10(value)));
  const auto is_leading = [&](double edge) { return std::abs(leading - edge) < 1e-9; };
  return std::frexp(value, &exponent) == 0.5 || is_leading(1) || is_leading(2) || is_leading(2.5) ||
         is_leading(5);
}

/// Whether a way of estimating the median or percentile `level` can put it beyond the extreme `end`.
bool may_be_estimated(const Block& block, const Stated& level, const Stated& end) {
  if (level.statistic != Statistic::percentile && level.statistic != Statistic::median) return false;
  const double value = in_base_unit(block, level).value;
  const double extreme = in_base_unit(block, end).value;
  const double gap = std::abs(value - extreme);
  const double written = level.value.number();
  const bool in_tens = level.value.is_integer() && written >= 100 && std::fmod(written, 10) == 0;
  if ((level.statistic == Statistic::percentile && gap < k_bucket_width * std::abs(extreme)) ||
      (in_tens && gap < 0.05 * value))
    return true;
  // The edge of a histogram's bucket, beside an extreme that was measured.
  if (level.statistic == Statistic::percentile && is_bucket_edge(written) && !end.value.is_integer() &&
      !is_bucket_edge(end.value.number()) && value < 2.5 * extreme && extreme < 2.5 * value)
    return true;
  // Python's `quantiles` extrapolates from the last two samples, by less than the step between them.
  const Stated* inner = block.find(Statistic::median);
  if (inner == nullptr)
    inner = block.find(end.statistic == Statistic::maximum ? Statistic::minimum : Statistic::maximum);
  return std::abs(level.fraction - 0.5) >= 0.4 && inner != nullptr &&
         gap < std::abs(extreme - in_base_unit(block, *inner).value);
}

std::optional<Severity> severity_of(const Receipt& receipt, const Block& block, const Stated& low,
                                    const Stated& high) {
  const Name& name = receipt.name(low.named);
  const bool both_ends =
      block.find(Statistic::minimum) != nullptr && block.find(Statistic::maximum) != nullptr;
  const bool lone_end = !both_ends && (is_end(low) || is_end(high)) && !name.subject.empty();
  if (lone_end && name.has(k_capped_words)) return std::nullopt;
  // The slow tail of a rate is its low end, and some receipts label it p99.
  const bool reversible = block.unit.dimension == Dimension::rate || name.has(k_ratio_words) ||
                          receipt.name(block.owner).has(k_ratio_words);
  if (reversible && !is_end(low) && !is_end(high)) return std::nullopt;
  const bool estimated = (is_end(high) && may_be_estimated(block, low, high)) ||
                         (is_end(low) && may_be_estimated(block, high, low));
  const bool placeholder =
      !(is_end(low) && is_end(high)) && (high.value.number() == 0 || high.value.number() == -1);
  const bool doubtful = lone_end || placeholder || low.unit.dimension != high.unit.dimension || estimated;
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
