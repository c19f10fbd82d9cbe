#include "checks/derived/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/derived/rules.h"
#include "checks/derived/words.h"
#include "util/text.h"

namespace benchaudit::derived {
namespace {

/// A median of paired ratios is usually within a few percent of the ratio of the medians.
constexpr double k_near_a_summary = 0.05;
constexpr double k_far_from_a_summary = 0.25;
constexpr double k_hardly_different = 0.01;

double relative_gap(Value claim, const Interval& computed) {
  return std::abs(claim.number() - computed.value) / std::max(std::abs(computed.value), 1e-300);
}

class Judge {
 public:
  Judge(Receipt& receipt, Evaluator& evaluator, Group& group, const FailedRows& failed)
      : receipt_(receipt),
        evaluator_(evaluator),
        group_(group),
        failed_(failed),
        role_(group.claims.front().role),
        rule_(rule_for(role_, group.reading)),
        needed_digits_(group.needed_digits()) {}

  void run() {
    const bool established = group_.is_established();
    for (std::size_t i = 0; i < group_.claims.size(); ++i) {
      const Claim& claim = group_.claims[i];
      const bool open = !receipt_.ledger.is_settled(claim.value);
      if (group_.reading == nullptr || !group_.rows[i].computed) {
        if (open) leave_open(claim, "the values that it is computed from are not here");
      } else if (group_.rows[i].holds && established) {
        record_comparison(claim, group_.rows[i]);
        if (open) receipt_.ledger.verified(rule_, claim.value);
      } else if (open && (group_.rows[i].holds || !judge_mismatch(claim, group_.rows[i]))) {
        leave_open(claim, group_.is_summary && compares(role_)
                              ? "it may summarise ratios taken pair by pair, which are not here"
                              : "the names do not tell which values it is computed from");
      }
    }
  }

 private:
  /// A rate or a percentage with nothing to bind it to is a measurement, not a claim.
  void leave_open(const Claim& claim, std::string_view reason) {
    if (claim.named.is_array() && !group_.is_established()) return;  // They are samples.
    const bool named = group_.reading != nullptr && group_.readings.front().strength > Strength::doubtful;
    const bool percent = receipt_.name(claim.named).unit.dimension == Dimension::percent;
    const bool is_claim = named || group_.is_established() || role_ == Role::speedup ||
                          role_ == Role::ratio || (role_ == Role::change && percent);
    if (is_claim && !receipt_.ledger.has_claim(claim.value))
      receipt_.ledger.unverifiable(rule_, claim.value, reason);
  }

  void record_comparison(const Claim& claim, const Group::Row& row) {
    const auto [b, c] = row.operands;
    if (!group_.reading->compares || group_.variant->formula.form == Form::difference || !b.is_number() ||
        b == c)
      return;
    const bool swapped = group_.variant->swapped;
    receipt_.facts.comparisons.push_back({claim.value, swapped ? c : b, swapped ? b : c});
  }

  /// Whether the other rows show that this is the formula in use.
  bool is_supported() const {
    const bool doubtful = group_.reading->strength == Strength::doubtful;
    const std::size_t broken = group_.computed - group_.holding;
    if (doubtful || group_.is_summary) {
      // One row may be the inverse of a latency just because it ran one item at a time.
      const bool one_is_enough = group_.reading->compares && !group_.is_summary;
      return group_.telling >= (one_is_enough ? 1U : 2U) && group_.digits >= needed_digits_ &&
             broken <= 1 + group_.computed / 16;
    }
    return (group_.telling > 0 || group_.holding >= 4) &&
           broken <= std::max<std::size_t>(1, group_.holding / 2);
  }

  /// Whether a mismatch could mean anything. Most rates have no operands at all, and must cost nothing.
  bool can_decide() const {
    if (is_supported()) return true;
    const Reading& closest = group_.readings.front();
    return closest.strength > Strength::doubtful &&
           (closest.compares || group_.holding > 0 || group_.computed == 1);
  }

  /// False if the claim is still to be entered.
  bool judge_mismatch(const Claim& claim, const Group::Row& row) {
    if (!can_decide()) return false;
    if (failed_.hold(claim.value) || (claim.value.number() <= 0 && role_ != Role::change &&
                                      role_ != Role::difference && role_ != Role::share)) {
      return excuse(claim, "it is a placeholder for a case that has no result");
    }
    if (!evaluator_.spend(200)) return false;
    if (group_.computed > 1 && sums_up_rows(receipt_, claim.owner()))
      return excuse(claim, "it may be an average over the other rows");
    if (role_ != Role::share &&
        evaluator_.fits_coarsely(claim.value, *group_.reading, *group_.variant, row.operands))
      return excuse(claim, "its operands are printed too coarsely to tell");
    const bool supported = is_supported();
    if (has_other_explanation(claim, row, supported)) return true;
    if ((group_.is_summary || group_.reading->of_lists) && !supported) return judge_bound(claim, row);
    const std::optional<Severity> severity =
        supported ? severity_with_support(claim, row) : severity_alone(claim, row);
    if (severity) refute(claim, row, *severity);
    return severity.has_value();
  }

  bool excuse(const Claim& claim, std::string_view reason) {
    leave_open(claim, reason);
    return true;
  }

  /// Enters the claim if another honest formula gives it.
  bool has_other_explanation(const Claim& claim, const Group::Row& row, bool supported) {
    for (const Reading& way : group_.readings) {
      const Operands operands = group_.operands(way, claim);
      for (const Variant& form : way.variants) {
        const std::optional<Interval> result = evaluator_.compute(way, form, operands);
        if (!result || !states(claim.value, *result)) continue;
        const double digits = agreeing_digits(claim.value, *result);
        if (&way == group_.reading && supported && way.has_sense && group_.telling >= 4 &&
            group_.holding + 1 == group_.computed) {
          refute(claim, row, Severity::warning);
          return true;
        }
        if (&way == group_.reading ? way.strength > Strength::doubtful
                                   : way.strength == Strength::certain && !supported) {
          receipt_.ledger.verified(rule_, claim.value);
          return true;
        }
        if (digits >= 2.5 || (!supported && way.strength > Strength::doubtful))
          return excuse(claim, "it fits other values than the ones that its name suggests");
      }
    }
    return group_.reading->b.anchor != Anchor::owner && fits_another_row(claim, row) &&
           excuse(claim, "it is measured against another row than the like values are");
  }

  bool fits_another_row(const Claim& claim, const Group::Row& row) {
    const Value table = claim.owner().parent();
    if (!evaluator_.spend(table.size())) return true;
    const std::span<const Value> baselines = group_.baselines.of(claim.owner());
    for (const Value other : table) {
      const std::optional<Interval> result = evaluator_.compute(
          *group_.reading, *group_.variant, {group_.reading->b.route.from(other), row.operands.c});
      if (!result || !states(claim.value, *result)) continue;
      if (agreeing_digits(claim.value, *result) >= 3 ||
          std::binary_search(baselines.begin(), baselines.end(), other,
                             [](Value a, Value b) { return a.id() < b.id(); }))
        return true;
    }
    return false;
  }

  std::optional<Severity> severity_with_support(const Claim& claim, const Group::Row& row) const {
    const bool certain = group_.reading->strength == Strength::certain && !group_.is_summary;
    const double gap = relative_gap(claim.value, *row.computed);
    // With an odd number of samples the median of rates is the rate of the median; with an even one, nearly.
    const bool overwhelming = group_.telling >= 4 && group_.holding >= 9 * (group_.computed - group_.holding);
    const bool may_be_paired = group_.reading->of_summaries && !overwhelming;
    if ((!certain || may_be_paired) && gap < k_hardly_different) return std::nullopt;
    if (certain && group_.reading->compares)
      return may_be_paired && gap < k_near_a_summary ? Severity::warning : Severity::error;
    std::vector<Value> others;
    const std::size_t stride = group_.rows.size() / 64 + 1;
    for (std::size_t i = 0; i < group_.rows.size(); i += stride) {
      if (group_.rows[i].holds) others.push_back(group_.claims[i].owner());
    }
    const std::array<Value, 3> operands{claim.value, row.operands.b, row.operands.c};
    if (others.size() > 1 && stands_apart(claim.owner(), others, operands)) return std::nullopt;
    return certain && overwhelming && !claim.named.is_array() && gap >= k_hardly_different
               ? Severity::error
               : Severity::warning;
  }

  /// The gap to the nearest formula that the names allow.
  double least_gap(const Claim& claim) {
    double least = std::numeric_limits<double>::infinity();
    for (const Reading& way : group_.readings) {
      if (way.strength == Strength::doubtful) break;
      const Operands operands = group_.operands(way, claim);
      for (const Variant& form : way.variants) {
        if (const auto result = evaluator_.compute(way, form, operands))
          least = std::min(least, relative_gap(claim.value, *result));
      }
    }
    return least;
  }

  /// Whether a rate or a share with no like rows is too far from the only operands that it can have.
  bool is_lone_misfit(const Claim& claim, const Group::Row& row, double gap) const {
    const Reading& reading = *group_.reading;
    if (group_.computed != 1 || !reading.is_sole) return false;
    if (role_ != Role::rate && role_ != Role::time_per_item)
      return gap > (role_ == Role::share ? 0 : 0.02 + 1 / std::abs(row.operands.b.number()));
    // A rate often leaves out a first item or a start-up that the time beside it includes.
    const bool inverts = group_.variant->formula.is_unary();
    if (gap <= (inverts ? 0.1 : std::max(0.02, 2 / std::abs(row.operands.b.number())))) return false;
    // A median time may be that of one item, and a bare "throughput" may count something else.
    const bool certain = reading.strength == Strength::certain;
    if (reading.of_summaries && !inverts) return gap < 0.5;
    if (!certain && receipt_.name(claim.named).unit.dimension == Dimension::none) return gap < 0.5;
    // An amount from elsewhere may be that of each worker, or of all runs.
    const double multiple = claim.value.number() / row.computed->value;
    return certain || std::none_of(group_.counts.begin(), group_.counts.end(), [&](double count) {
             return std::abs(std::max(multiple, 1 / multiple) / count - 1) < k_hardly_different;
           });
  }

  /// Nothing but the names speaks for the formula.
  std::optional<Severity> severity_alone(const Claim& claim, const Group::Row& row) {
    const Reading& reading = *group_.reading;
    if (reading.strength == Strength::doubtful) return std::nullopt;
    const bool certain =
        reading.strength == Strength::certain && reading.compares && role_ != Role::difference;
    if (group_.computed > 2 && !certain) return std::nullopt;
    const double gap = least_gap(claim);
    if (!reading.compares)
      return is_lone_misfit(claim, row, gap) ? std::optional(Severity::warning) : std::nullopt;
    if (gap < k_hardly_different && (reading.of_summaries || !certain)) return std::nullopt;
    // Under a vague key, a value of quite another size is more likely another quantity than a slip.
    if (((group_.is_vague && gap > 0.9 && role_ != Role::speedup) || role_ == Role::difference) &&
        reading.strength != Strength::certain)
      return std::nullopt;
    if (reading.of_summaries && gap < k_near_a_summary)
      return group_.computed == 1 ? std::optional(Severity::warning) : std::nullopt;
    return certain && group_.computed == 1 ? Severity::error : Severity::warning;
  }

  /// An average of ratios lies between the least and the greatest ratio that two samples can give.
  bool judge_bound(const Claim& claim, const Group::Row& row) {
    const Statistic statistic = group_.statistic;
    if (statistic == Statistic::minimum || statistic == Statistic::maximum) return false;
    const Reading* bounded = nullptr;
    Interval range;
    for (const Reading& way : group_.readings) {
      if (way.strength == Strength::doubtful || !way.compares) continue;
      for (const Variant& form : way.variants) {
        if (form.statistic != way.variants.front().statistic || form.paired) break;
        const std::optional<Interval> result = evaluator_.bound(way, form, group_.operands(way, claim));
        if (result && states(claim.value, *result))
          return excuse(claim, "it lies within the bounds that the samples set, but its pairs are not here");
        if (result && bounded == nullptr) std::tie(bounded, range) = std::pair(&way, *result);
      }
    }
    if (bounded == nullptr) return judge_like_statistics(claim, row);
    const Operands operands = group_.operands(*bounded, claim);
    receipt_.ledger.refuted(
        k_bound_rule, claim.value,
        {.message =
             fmt::format("{} is {}, but any two samples of {} and {} give between {} and {}", label(claim),
                         claim.value.text(), clip(bounded->b.route.label(receipt_.document), 80),
                         clip(bounded->c.route.label(receipt_.document), 80), show_number(range.low, 6),
                         show_number(range.high, 6)),
         .stated = claim.value.number(),
         .computed = std::clamp(claim.value.number(), range.low, range.high),
         .related = evaluator_.evidence(operands),
         .severity = bounded->strength == Strength::certain ? Severity::error : Severity::warning});
    return true;
  }

  /// Nothing bounds the claim, but each arm states the statistic that its key names.
  bool judge_like_statistics(const Claim& claim, const Group::Row& row) {
    const Reading& reading = *group_.reading;
    const Name& name = receipt_.name(claim.named);
    if (reading.strength == Strength::doubtful || !reading.compares || !reading.of_summaries ||
        reading.of_lists || name.has(k_paired_words) || group_.computed > 2)
      return false;
    // "speedup_p95" is the speedup at that percentile; "median_speedup" is as often a median of speedups.
    const bool is_suffix =
        !name.words.empty() && receipt_.name(name.words.back()).statistic != Statistic::none;
    if (least_gap(claim) < (is_suffix ? k_near_a_summary : k_far_from_a_summary)) return false;
    refute(claim, row, Severity::warning);
    return true;
  }

  static std::string label(const Claim& claim) {
    const std::string key = clip(claim.value.key(), 80);
    if (claim.named.is_array())
      return fmt::format("{}[{}]", clip(claim.named.key(), 80), claim.value.index());
    return claim.value == claim.named ? key : fmt::format("{}.{}", clip(claim.named.key(), 80), key);
  }

  void refute(const Claim& claim, const Group::Row& row, Severity severity) {
    const Variant& variant = *group_.variant;
    std::string message = fmt::format("{} is {}, but {}", label(claim), claim.value.text(),
                                      describe(receipt_.document, *group_.reading, variant));
    if (variant.statistic == Statistic::none)
      message += " = " + spell(*group_.reading, variant, show(row.operands.b), show(row.operands.c));
    message += " = " + show_number(row.computed->value, 6);
    if (group_.holding > 0)
      message += fmt::format("; the formula holds in {} of {} rows", group_.holding, group_.computed);
    record_comparison(claim, row);
    receipt_.ledger.refuted(
        rule_, claim.value,
        {.message = std::move(message),
         .stated = claim.value.number(),
         .computed = row.computed->value,
         .related = evaluator_.evidence(row.operands),
         .severity = severity,
         .cause = group_.holding == 0 && group_.computed > 2 ? group_.claims.front().value.pointer() : ""});
  }

  Receipt& receipt_;
  Evaluator& evaluator_;
  Group& group_;
  const FailedRows& failed_;
  Role role_;
  const Rule& rule_;
  double needed_digits_;
};

}  // namespace

void judge(Receipt& receipt, Evaluator& evaluator, Group& group, const FailedRows& failed) {
  Judge(receipt, evaluator, group, failed).run();
}

}  // namespace benchaudit::derived
