// An estimate against its own confidence interval.
#include <algorithm>

#include "checks/stats/parts.h"
#include "model/words.h"

namespace benchaudit::stats {
namespace {

using namespace relations;

const BuiltinRule k_interval({
    .id = "stats/interval",
    .severity = Severity::warning,
    .summary = "An estimate and its confidence interval do not fit",
    .explanation =
        R"(`{"median": 9, "ci_low": 4, "ci_high": 6}` suggests that the estimate and the interval come from different runs. It
is no proof: a bootstrap over very few samples can do this. Where the other ends beside a share are those of Wilson's
95% interval for its number of trials, an end that is not is reported too.)",
    .remedy = "Compute the interval from the same samples as the estimate.",
});

const BuiltinRule k_bracket({
    .id = "pattern/order",
    .severity = Severity::warning,
    .summary = "A value leaves the range that it keeps to in nearly all other rows",
    .explanation =
        R"(If `estimate` lies between `lo` and `hi` in 19 of 20 rows, the twentieth is reported. Lying between two bounds does
not count as verified.)",
    .remedy = "Regenerate the row; the value and its bounds seem to come from different runs.",
});

Terms subject_of(const Place& place) {
  static const Terms k_interval_terms = [] {
    Terms terms = terms_of({&words::k_interval, &words::k_low_end, &words::k_high_end});
    for (const Term& term : parse_name("bootstrap 90 95 99").terms) terms.push_back(term);
    return terms;
  }();
  return telling_without(place.name->terms, k_interval_terms);
}

const Terms& terms_of_trials() {
  static const Terms k_terms = terms_of({&words::k_case, &words::k_repetitions});
  return k_terms;
}

/// `"ci": [1, 2]`, `"ci": {"low": 1, "high": 2}`, or `ci_low` with `ci_high` beside it.
std::vector<Operand> ends_of(const Place& field) {
  const Name& name = *field.name;
  if (const Place* items = field.rows(); field.kind == Kind::array)
    return items != nullptr && items->is_number() && items->cells.size() == 2 * field.cells.size()
               ? std::vector<Operand>{{items, Take::first}, {items, Take::last}}
               : std::vector<Operand>();
  const auto low_member = std::ranges::find_if(
      field.children, [](const Place* child) { return child->name->has(words::k_low_end); });
  const Place* low = field.is_number() && name.has(words::k_low_end) ? &field
                     : low_member != field.children.end()            ? *low_member
                                                                     : nullptr;
  const Place* high = low == nullptr || !low->is_number() ? nullptr : low->sibling([&](const Place& other) {
    return other.is_number() && other.name->has(words::k_high_end) &&
           other.name->statistic == low->name->statistic && subject_of(other) == subject_of(*low);
  });
  return high != nullptr ? std::vector<Operand>{{low}, {high}} : std::vector<Operand>();
}

/// Evaluations state an accuracy with the interval that its number of questions gives.
void propose_wilson_interval(Search& search, const Place& field, const std::vector<Operand>& ends,
                             const Place& share) {
  if (!share.title().has(words::k_share) || share.unit.dimension != Dimension::none) return;
  const Place* trials = declared_near(share, [](const Place& count) {
    return count.is_count && count_without(count.name->terms, terms_of_trials()) == 0 &&
           (count.name->has(words::k_counting) || count.name->has(words::k_repetitions) ||
            count.name->ends_with(words::k_case));
  });
  if (trials == nullptr) return;
  for (const Operand& end : ends)
    search.propose(*end.place, {.rule = &k_interval,
                                .fit = Fit::hinted,
                                .formula = "ab%",
                                .operands = {{&share}, {trials}},
                                .kin = {model::mixed(field.parent->id, trials->id)}});
}

void propose_interval(Search& search, const Place& field) {
  const std::vector<Operand> ends = ends_of(field);
  if (ends.empty()) return;
  const Terms subject = subject_of(field);
  const bool is_named = field.name->has(words::k_interval);
  std::vector<const Place*> estimates;
  for (const Place* other : field.siblings()) {
    const Name& name = *other->name;
    if (!other->is_number() || other->is_row || other->is_count || name.has(words::k_interval) ||
        name.has(words::k_low_end) || name.has(words::k_high_end))
      continue;
    if (is_named && count_without(subject, name.terms) == 0)
      propose_wilson_interval(search, field, ends, *other);
    const bool is_centre = name.statistic == Statistic::mean || name.statistic == Statistic::median ||
                           name.statistic == Statistic::geometric_mean || name.statistic == Statistic::none;
    const bool is_its_statistic =
        field.name->statistic == Statistic::none ? is_centre : name.statistic == field.name->statistic;
    if (is_its_statistic && units_fit(*other, *ends.front().place) &&
        (subject.empty() || subject_of(*other) == subject))
      estimates.push_back(other);
  }
  for (const Place* estimate : estimates) {
    const bool is_its_estimate =
        is_named && estimates.size() == 1 && (!subject.empty() || estimate->statistic != Statistic::none);
    if (!is_its_estimate && estimate->statistic != Statistic::none) continue;
    search.propose(*estimate,
                   {.rule = is_its_estimate ? &k_interval : &k_bracket,
                    .fit = is_its_estimate ? Fit::likely
                           : is_named      ? Fit::plausible
                                           : Fit::hinted,
                    .formula = "ab~",
                    .operands = ends,
                    .factor = Interval::exact(unit_factors(*ends.front().place, *estimate).front())});
  }
}

}  // namespace

const Rule& interval_rule() {
  return k_interval;
}

void propose_intervals(Search& search) {
  for (const Place& place : search.model().places()) {
    if (!place.in_view && !place.is_row && place.role == model::Role::result &&
        (place.name->has(words::k_interval) || (place.is_number() && place.name->has(words::k_low_end))))
      propose_interval(search, place);
  }
}

}  // namespace benchaudit::stats
