// What the accepted statistics tell the reader, and the checks that come later.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "checks/stats/parts.h"
#include "claims/node_index.h"
#include "model/words.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

using namespace relations;

const BuiltinRule k_convention({
    .id = "stats/convention",
    .severity = Severity::note,
    .summary = "Statistics follow a less usual convention",
    .explanation =
        R"(The values are right by a method that a reader might not assume: a lower or upper median, nearest-rank percentiles,
or samples that were left out. `{"samples": [10, 20], "median": 10}` is a lower median.)",
    .remedy = "State the method in the receipt, so that its numbers are compared only with their like.",
});

/// Null unless the decision is about a statistic of samples in the receipt itself.
const Operand* samples_of(const Decision& decision) {
  const Trial& trial = *decision.trial;
  const Operand& operand = trial.relation.operands.front();
  const bool is_statistic = operand.take == Take::statistic && family_of(trial.relation.rule->id) == "stats";
  return is_statistic && operand.place->model == trial.claim->model && operand.place->is_number() ? &operand
                                                                                                  : nullptr;
}

std::string convention_of(const Operand& operand) {
  static constexpr std::array<std::string_view, 8> k_omitted{
      "",         "the first sample", "the warm-ups", "the least and the greatest sample",
      "outliers", "times of 0 or -1", "failed rows",  ""};
  const std::string_view omitted = k_omitted[static_cast<std::size_t>(operand.omit)];
  if (!omitted.empty()) return fmt::format("leaves out {}", omitted);
  const Estimator& estimator = operand.estimator;
  if (estimator.form == Estimator::Form::harmonic) return "is a harmonic mean";
  if (estimator.method == QuantileMethod::linear) return {};
  if (estimator.statistic == Statistic::median && estimator.method != QuantileMethod::nearest)
    return estimator.method == QuantileMethod::lower ? "is a lower median" : "is an upper median";
  return fmt::format("is taken by the method `{}`", to_string(estimator.method));
}

class Recorder {
 public:
  explicit Recorder(Search& search)
      : search_(search),
        facts_(search.receipt.facts),
        series_of_claim_(search.receipt.document),
        by_first_value_(search.receipt.document) {
    for (std::size_t i = 0; i < facts_.series.size(); ++i) {
      if (!facts_.series[i].values.empty()) by_first_value_.add(facts_.series[i].values.front(), i);
    }
  }

  void record_decisions() {
    for (const Decision& decision : search_.decisions()) {
      const Trial& trial = *decision.trial;
      const Operand* samples = samples_of(decision);
      const bool is_verified = decision.status == ClaimStatus::verified;
      if (samples == nullptr || (!is_verified && trial.relation.fit < Fit::certain) ||
          trial.claim->statistic == Statistic::sum)
        continue;
      std::vector<Value> values = search_.evaluator.values(*trial.claim, decision.cell, *samples);
      std::erase_if(values, [](Value value) { return !value.is_number(); });
      if (values.empty()) continue;
      std::ranges::sort(values, [](Value a, Value b) { return a.offset() < b.offset(); });
      const Place& unit_of = samples->place->unit.dimension == Dimension::none &&
                                     trial.relation.factor.value == 1 && is_level(trial.claim->statistic)
                                 ? *trial.claim
                                 : *samples->place;
      const std::size_t series = add_series(*samples->place, std::move(values), unit_of,
                                            !search_.evaluator.route(*trial.claim, *samples).filters.empty());
      series_of_claim_.add(decision.claim(), series);
      if (is_verified) facts_.bindings.push_back({decision.claim(), series, samples->estimator.statistic});
      bound_lists_.push_back(samples->place);
    }
    for (const Trial& trial : search_.trials()) {
      if (trial.relation.rule == &interval_rule()) intervals_.emplace(trial.claim, &trial);
    }
  }

  void record_block(const Block& block) {
    Block sure;
    std::ranges::copy_if(block, std::back_inserter(sure),
                         [&](const Place* place) { return is_surely_a_statistic(*place, block); });
    if (sure.empty()) return;
    const Place& first = **std::ranges::max_element(sure, [](const Place* a, const Place* b) {
      return std::pair(a->cells.size(), is_level(a->statistic)) <
             std::pair(b->cells.size(), is_level(b->statistic));
    });
    const Place* count = declared_count(first, sure.size());
    for (Cell cell = 0; cell < first.cells.size(); ++cell) {
      if (!first.cells[cell].is_number()) continue;
      Summary& summary = facts_.summaries.emplace_back(
          Summary{.owner = first.cells[cell].parent(), .unit = first.unit, .is_time = first.is_time});
      // A pack has found its samples, of which the rounds declared further up may each hold several.
      const bool is_of_a_pack = search_.receipt.ledger.is_settled(first.cells[cell]);
      if (count != nullptr && (count->parent == first.parent || !is_of_a_pack))
        summary.count = beside(first, cell, *count);
      for (const Place* place : sure) {
        const Value value = beside(first, cell, *place);
        if (value.is_number() && (place->unit == first.unit || place->unit.dimension == Dimension::none))
          add_statistic(summary, *place, value);
      }
    }
  }

  /// Lists of times that no statistic was stated of.
  void record_other_lists() {
    std::ranges::sort(bound_lists_);
    for (const Place* items : search_.claims()) {
      const Name& name = items->title();
      const bool says_samples =
          std::ranges::any_of(name.words, [](const std::string& word) { return word.starts_with("sample"); });
      if (!items->is_row || items->is_keyed || items->parent->is_row || items->role != model::Role::result ||
          !name.has(words::k_samples) || name.has(words::k_warmup) || name.has(words::k_not_samples) ||
          !(items->is_time || says_samples) || std::ranges::binary_search(bound_lists_, items))
        continue;
      for (const Value list : items->parent->cells) {
        std::vector<Value> values;
        for (const Value item : list) {
          if (item.is_number()) values.push_back(item);
        }
        if (!values.empty()) add_series(*items, std::move(values), *items, false);
      }
    }
  }

 private:
  /// `n` is a count only among bare statistics; beside other fields it is as often the size of the problem.
  static const Place* declared_count(const Place& statistic, std::size_t statistics) {
    constexpr std::size_t k_other_fields_of_a_block = 3;
    const Place* repetitions = declared_near(statistic, [](const Place& field) {
      return field.is_count && field.name->ends_with(words::k_repetitions) &&
             !field.name->has(words::k_warmup) && count_without(field.name->terms) <= 1;
    });
    if (repetitions != nullptr && repetitions->parent == statistic.parent) return repetitions;
    const Place* bare =
        statistic.parent->children.size() > statistics + k_other_fields_of_a_block
            ? nullptr
            : statistic.sibling([](const Place& field) {
                return field.is_count && field.statistic == Statistic::none &&
                       (field.name->is(words::k_counting) || field.name->is(words::k_inner_loop));
              });
    return bare != nullptr ? bare : repetitions;
  }

  void add_statistic(Summary& summary, const Place& place, Value value) {
    static const std::map<Statistic, Value Summary::*> k_members{{Statistic::mean, &Summary::mean},
                                                                 {Statistic::median, &Summary::median},
                                                                 {Statistic::minimum, &Summary::minimum},
                                                                 {Statistic::maximum, &Summary::maximum},
                                                                 {Statistic::deviation, &Summary::deviation}};
    if (const auto member = k_members.find(place.statistic); member != k_members.end())
      summary.*member->second = value;
    if (!summary.series) summary.series = series_of_claim_.find(value);
    const auto interval = intervals_.find(&place);
    if (interval == intervals_.end()) return;
    const auto cell =
        static_cast<Cell>(std::ranges::partition_point(
                              place.cells, [&](Value other) { return other.offset() < value.offset(); }) -
                          place.cells.begin());
    const std::vector<Operand>& ends = interval->second->relation.operands;
    const std::vector<Value> low = search_.evaluator.values(place, cell, ends.front());
    const std::vector<Value> high = search_.evaluator.values(place, cell, ends.back());
    if (!low.empty() && !high.empty() && low.front().is_number() && high.back().is_number())
      std::tie(summary.low, summary.high) = std::pair(low.front(), high.back());
  }

  std::size_t add_series(const Place& column, std::vector<Value> values, const Place& unit_of,
                         bool is_selection) {
    const std::size_t known = by_first_value_.add(values.front(), facts_.series.size());
    for (const std::size_t same : {known, facts_.series.size() - 1}) {
      if (same < facts_.series.size() && facts_.series[same].values == values) return same;
    }
    Value container = values.front();
    for (const Place* place = &column; place != column.row->parent; place = place->parent)
      container = container.parent();
    if (container.size() == 1 && container.parent().is_array()) container = container.parent();
    facts_.series.push_back(
        {container, std::move(values), unit_of.unit, unit_of.is_time || column.is_time, is_selection});
    return facts_.series.size() - 1;
  }

  Search& search_;
  Facts& facts_;
  NodeIndex series_of_claim_, by_first_value_;
  std::vector<const Place*> bound_lists_;
  std::map<const Place*, const Trial*> intervals_;
};

}  // namespace

void note_conventions(Search& search) {
  const Trial* noted = nullptr;
  for (const Decision& decision : search.decisions()) {
    const Operand* samples =
        decision.status == ClaimStatus::verified && decision.trial != noted ? samples_of(decision) : nullptr;
    const std::string convention = samples != nullptr ? convention_of(*samples) : std::string();
    if (convention.empty()) continue;
    noted = decision.trial;
    search.receipt.ledger.report(
        k_convention, decision.claim(),
        {.message = fmt::format("`{}` {}", clip(noted->claim->titled->key, 60), convention),
         .cause = convention});
  }
}

void record_facts(Search& search, const std::vector<Block>& blocks) {
  Recorder recorder(search);
  recorder.record_decisions();
  for (const Block& block : blocks) recorder.record_block(block);
  recorder.record_other_lists();
  std::deque<Summary>& summaries = search.receipt.facts.summaries;
  std::ranges::stable_sort(
      summaries, [](const Summary& a, const Summary& b) { return a.owner.offset() < b.owner.offset(); });
}

}  // namespace benchaudit::stats
