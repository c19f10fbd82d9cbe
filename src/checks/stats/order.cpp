// Statistics of one quantity against each other, which needs no samples.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "checks/stats/parts.h"
#include "model/words.h"

namespace benchaudit::stats {
namespace {

const BuiltinRule k_order({
    .id = "stats/order",
    .summary = "Statistics of one quantity are out of order",
    .explanation =
        R"(Whatever the samples were, the minimum is at most the median, the mean and each percentile, these are at most the
maximum, and a higher percentile is not smaller than a lower one. `{"min": 5.0, "median": 4.0, "max": 9.0}` is impossible.
A percentile may lie a little beyond an extreme if it is the edge of a histogram's bucket, or extrapolated as
Python's `quantiles` does.)",
    .remedy =
        "Check that all the statistics come from one run, in one unit, and are written to the right fields.",
});

constexpr std::size_t k_most_ordered = 64;
/// Of the finest histograms that report percentiles.
constexpr double k_bucket_width = 0.02;
/// Of the coarsest, whose edges are 1, 2.5 and 5.
constexpr double k_coarse_bucket_ratio = 2.5;

struct Stated {
  const Place* place;
  Value value;
  Interval range;  ///< In seconds or bytes.

  Statistic statistic() const { return place->statistic; }
  bool is_end() const { return is_extreme(statistic()); }
};

bool must_not_exceed(const Stated& a, const Stated& b) {
  if (a.statistic() == Statistic::minimum || b.statistic() == Statistic::maximum)
    return a.statistic() != b.statistic();
  // A mean is tied only to the extremes.
  return !a.is_end() && !b.is_end() && a.statistic() != Statistic::mean && b.statistic() != Statistic::mean &&
         a.place->fraction < b.place->fraction;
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
bool may_be_estimated(const std::vector<Stated>& block, const Stated& level, const Stated& end) {
  if (!end.is_end() || (level.statistic() != Statistic::percentile && level.statistic() != Statistic::median))
    return false;
  const double value = level.range.value;
  const double extreme = end.range.value;
  const double gap = std::abs(value - extreme);
  const bool is_in_tens =
      level.value.is_integer() && level.value.number() >= 100 && std::fmod(level.value.number(), 10) == 0;
  if (is_in_tens && gap <= 10 * half_unit(level.value) * level.place->unit.scale) return true;
  if (level.statistic() == Statistic::median) return false;
  const bool is_an_edge = is_bucket_edge(level.value.number()) && !is_bucket_edge(end.value.number()) &&
                          value < k_coarse_bucket_ratio * extreme && extreme < k_coarse_bucket_ratio * value;
  if (is_an_edge || gap < k_bucket_width * std::abs(extreme)) return true;
  // Python's `quantiles` extrapolates from the last two samples, by less than the step between them.
  auto inner =
      std::ranges::find_if(block, [](const Stated& other) { return other.statistic() == Statistic::median; });
  if (inner == block.end())
    inner = std::ranges::find_if(
        block, [&](const Stated& other) { return other.is_end() && other.place != end.place; });
  return std::abs(level.place->fraction - 0.5) >= 0.4 && inner != block.end() &&
         gap < std::abs(extreme - inner->range.value);
}

std::optional<Severity> severity_of(const std::vector<Stated>& block, const Stated& low, const Stated& high) {
  const Name& name = low.place->title();
  // The slow tail of a rate is its low end, and some receipts label it p99.
  const auto is_rate = [](const Name& key) {
    return key.has(words::k_throughput) || key.has(words::k_speedup) || key.has(words::k_share);
  };
  const bool is_reversible =
      low.place->unit.dimension == Dimension::rate || is_rate(name) || is_rate(low.place->owner().title());
  const auto is_placeholder = [](const Stated& stated) {
    return stated.value.number() == 0 || stated.value.number() == -1;
  };
  const bool both_ends = low.is_end() && high.is_end();
  if ((is_reversible && !low.is_end() && !high.is_end()) || may_be_estimated(block, low, high) ||
      may_be_estimated(block, high, low) || (!both_ends && is_placeholder(high)))
    return std::nullopt;
  // A lone `max_x` may be a cap that was not kept, and `average_us` and `max_us` the times of two methods.
  const bool is_lone_end =
      (low.is_end() || high.is_end()) && (!name.subject.empty() || block.size() == 2) &&
      std::ranges::count_if(block, [](const Stated& stated) { return stated.is_end(); }) < 2;
  // The headroom at the 99th percentile of a time is the least.
  const bool may_be_reversed =
      low.place->unit.dimension == Dimension::percent && !low.is_end() && !high.is_end();
  return is_lone_end || may_be_reversed || low.place->unit.dimension != high.place->unit.dimension
             ? Severity::warning
             : Severity::error;
}

/// `p95.load.delta_pct`, `ttft_p95_delta_ms` and `deltas.ttft_p95_ms` are changes of a percentile, and no
/// percentiles of changes.
bool is_a_change_of_it(const Place& place) {
  const Name& name = place.title();
  if (place.statistic_at != place.titled)
    return name.has(words::k_change) || name.has(words::k_ratio) || name.has(words::k_speedup);
  if (name.has(words::k_change))
    return place.model->names.of(name.words.back()).statistic == Statistic::none && !name.terms.empty() &&
           place.model->names.of(name.words.front()).statistic == Statistic::none;
  const Place& owner = place.owner();
  return !name.terms.empty() && (owner.title().has(words::k_change) ||
                                 (owner.parent != nullptr && owner.parent->title().has(words::k_change)));
}

/// A tally of operators has `aten.minimum.default` and `aten.maximum.default` among its keys.
bool is_in_a_tally(const Place& place) {
  constexpr std::size_t k_kinds_for_a_statistic = 4;
  const std::span<const Place* const> kinds = place.siblings();
  const auto is_named = [](const Place* kind) { return kind->statistic != Statistic::none; };
  return place.unit.dimension == Dimension::none && !place.is_time &&
         std::ranges::all_of(kinds, &Place::is_whole) &&
         k_kinds_for_a_statistic * static_cast<std::size_t>(std::ranges::count_if(kinds, is_named)) <
             kinds.size();
}

void check_one(Search& search, const std::vector<Stated>& block) {
  Ledger& ledger = search.receipt.ledger;
  // Being a true copy does not make a value possible.
  const auto is_verified = [&](const Stated& stated) {
    const std::span<relations::Trial* const> trials = search.trials_of(*stated.place);
    return ledger.has_claim(stated.value, ClaimStatus::verified) &&
           std::ranges::none_of(trials, [](const relations::Trial* trial) {
             return trial->relation.is_copy() && trial->own.holds > 0;
           });
  };
  // A statistic that its samples have refuted needs no second finding.
  if (std::ranges::any_of(
          block, [&](const Stated& stated) { return ledger.has_claim(stated.value, ClaimStatus::refuted); }))
    return;
  std::optional<std::tuple<Severity, const Stated*, const Stated*>> worst;
  for (const Stated& low : block) {
    for (const Stated& high : block) {
      if (low.range.value <= high.range.value || !must_not_exceed(low, high) ||
          may_be_at_most(low.range, high.range) || (is_verified(low) && is_verified(high)))
        continue;
      const auto severity = severity_of(block, low, high);
      if (severity && (!worst || *severity > std::get<Severity>(*worst))) worst = {*severity, &low, &high};
    }
  }
  if (!worst) return;
  const auto [severity, low, high] = *worst;
  const bool blame_high = is_verified(*low) || (low->is_end() && !high->is_end() && !is_verified(*high));
  const Stated& blamed = blame_high ? *high : *low;
  const Stated& other = blame_high ? *low : *high;
  const auto label = [](const Stated& stated) {
    return stated.place->path(stated.place->statistic_at->parent->parent);
  };
  ledger.refuted(
      k_order, blamed.value,
      {.message = fmt::format("`{}` is {}, which is {} `{}`, {}", label(blamed), show(blamed.value),
                              blame_high ? "below" : "above", label(other), show(other.value)),
       .stated = blamed.value.number(),
       .related = {other.value},
       .severity = severity});
}

}  // namespace

void check_order(Search& search, const Block& block) {
  Block ordered;
  for (const Place* place : block) {
    const bool has_rank = is_level(place->statistic) || is_extreme(place->statistic);
    // `score_mean.pearson` and `score_max.pearson` are of two predictors, and `minimum.passed` and
    // `maximum.passed` of two tests. The widths of the intervals of two percentiles are in no order.
    if (has_rank && !place->title().has(words::k_interval) && !is_a_change_of_it(*place) &&
        !is_in_a_tally(*place) &&
        (place->statistic_at == place->titled || place->statistic_at == place ||
         (place->statistic_at->name->subject.empty() &&
          (!place->is_whole || place->unit.dimension != Dimension::none)) ||
         place->is_time) &&
        ordered.size() < k_most_ordered && is_surely_a_statistic(*place, block) &&
        (ordered.empty() || units_fit(*place, *ordered.front())))
      ordered.push_back(place);
  }
  if (ordered.size() < 2) return;
  const auto with_unit = std::ranges::find_if(
      ordered, [](const Place* place) { return place->unit.dimension != Dimension::none; });
  const Place& most = **std::ranges::max_element(
      ordered, [](const Place* a, const Place* b) { return a->cells.size() < b->cells.size(); });
  std::vector<Stated> stated;
  for (Cell cell = 0; cell < most.cells.size(); ++cell) {
    stated.clear();
    for (const Place* place : ordered) {
      const Value value = beside(most, cell, *place);
      const Place& unit_of =
          place->unit.dimension == Dimension::none && with_unit != ordered.end() ? **with_unit : *place;
      if (std::isfinite(value.number()))
        stated.push_back({place, value, printed(value) * Interval::exact(unit_of.unit.scale)});
    }
    check_one(search, stated);
  }
}

}  // namespace benchaudit::stats
