#include "checks/pattern/pattern.h"

#include <algorithm>

#include "checks/pattern/parts.h"
#include "model/words.h"

namespace benchaudit::pattern {
namespace {

using namespace relations;

const BuiltinRule k_list({
    .id = "pattern/list",
    .severity = Severity::warning,
    .summary = "A value is not the statistic of a list that its like values are",
    .explanation =
        R"(A value may be the length, sum, mean, median, extreme, deviation, first or last value of a list near it, whatever the
two are called. If `score` is the median of `laps` in 19 of 20 rows, the twentieth is reported.)",
    .remedy = "Recompute the value from the list, or restore the list that it was computed from.",
});

const BuiltinRule k_flag({
    .id = "pattern/flag",
    .severity = Severity::warning,
    .summary = "A flag contradicts the comparison that it follows in all other rows",
    .explanation =
        R"(If `wins` is true exactly where `new_ms < old_ms` in 59 of 60 rows, and the sixtieth is no close call, that row is
reported.)",
    .remedy = "Compute the flag from the values that the receipt records.",
});

constexpr std::size_t k_most_probes = 4;
constexpr std::size_t k_cells_looked_at = 16;
/// After this many like files that add no other value, the rest are not read.
constexpr std::size_t k_like_files_with_one_value = 3;
constexpr float k_bits_of_a_small_count = 3.5F;
constexpr float k_bits_of_a_telling_count = 10;
constexpr std::size_t k_most_lists = 16;
constexpr std::size_t k_least_rows_for_a_flag = 40;
constexpr std::size_t k_operands_for_a_flag = 12;

/// A table of groups may call its columns anything. Its labels still pick the rows of each from a longer
/// table.
bool is_of_its_group(Search& search, const Place& claim, const Place& column) {
  if (claim.cells.size() < 2 || column.cells.size() < 2 * claim.cells.size() ||
      column.row->kind != Kind::object || claim.lies_within(*column.row) || is_among_like_rows(claim, column))
    return false;
  const model::Route& route = search.evaluator.route(claim, {&column});
  return !route.is_shared && !route.is_conflicting && !route.is_by_position &&
         std::ranges::any_of(route.filters,
                             [](const model::Filter& filter) { return static_cast<bool>(filter.mine); });
}

void add_probes(const Place& claim, Evaluator& evaluator, std::vector<Probe>& probes) {
  // Rows that follow each other share their sizes, which would then pass for constants.
  std::vector<Cell> cells = spread(claim.cells.size(), k_most_probes);
  std::ranges::copy(spread(claim.cells.size(), k_cells_looked_at), std::back_inserter(cells));
  for (const Cell cell : cells) {
    const Value value = claim.cells[cell];
    const auto is_same = [&](const Probe& probe) { return probe.value().number() == value.number(); };
    if (probes.size() < k_most_probes && std::isnormal(value.number()) &&
        std::ranges::none_of(probes, is_same))
      probes.push_back({&claim, cell, &evaluator});
  }
}

}  // namespace

std::vector<Probe> probes_of(Search& search, const Place& claim) {
  std::vector<Probe> probes;
  add_probes(claim, search.evaluator, probes);
  // A column that is the same in so many rows is a setting.
  if (probes.empty() || (probes.size() == 1 && claim.cells.size() >= k_cells_looked_at)) return probes;
  // A small whole number is no product of others, whatever it is in other files.
  if (claim.is_whole && claim.cells.size() == 1 &&
      information(probes.front().value()) < k_bits_of_a_small_count)
    return probes;
  for (std::size_t i = 0; probes.size() < k_most_probes && i < probes.size() + k_like_files_with_one_value;
       ++i) {
    Evaluator* other = search.like_file(i);
    if (other == nullptr) break;
    const Place* theirs = other->scene().own().with_id(claim.id);
    if (theirs != nullptr && theirs->is_number()) add_probes(*theirs, *other, probes);
  }
  return probes;
}

void propose_statistics_of_lists(Search& search, const Place& claim, const std::vector<Probe>& probes) {
  std::vector<const Place*> scratch;
  std::vector<std::pair<int, const Place*>> columns;
  for (const Place* column : search.model().columns.around(claim, scratch)) {
    if (column->row == claim.row || (column->in_view && !claim.in_view && !column->parent->is_row)) continue;
    const Place* anchor = common_ancestor(claim, *column);
    const bool is_in_its_row = anchor->row == claim.row && !is_beside(claim, *column);
    if (column->role != model::Role::result || !units_fit(claim, *column)) continue;
    if (is_in_its_row ? column->is_number() : is_of_its_group(search, claim, *column))
      columns.emplace_back(distance(claim, *column), column);
  }
  std::ranges::stable_sort(columns, [](const auto& a, const auto& b) {
    return std::pair(a.first, a.second->order) < std::pair(b.first, b.second->order);
  });
  columns.resize(std::min(columns.size(), k_most_lists));
  for (const auto& [keys, column] : columns) {
    // One probe may be the wrong value, and another an exception.
    for (const Probe& probe : std::span(probes).first(std::min<std::size_t>(probes.size(), 3))) {
      const Place* theirs = probe.claim->model->with_id(column->id);
      const Sample* sample =
          theirs != nullptr ? probe.evaluator->sample(*probe.claim, probe.cell, {theirs, Take::statistic})
                            : nullptr;
      if (sample == nullptr || sample->values().size() < 2) continue;
      const auto gives = [&](const Interval& computed) {
        return agreement(probe.value(), computed, claim.is_count).holds;
      };
      std::vector<Operand> found;
      using enum Statistic;
      for (const Statistic statistic : {mean, median, sum, maximum, minimum, deviation, geometric_mean}) {
        for (const Estimator& estimator : statistic == deviation ? estimators_of(statistic, 0)
                                                                 : std::vector<Estimator>{{statistic, 0.5}}) {
          if (gives(sample->estimate(estimator))) found.push_back({column, Take::statistic, estimator});
        }
      }
      if (gives(sample->at(0))) found.push_back({column, Take::first});
      if (gives(sample->at(sample->values().size() - 1))) found.push_back({column, Take::last});
      if (claim.is_count && gives(Interval::exact(static_cast<double>(sample->values().size()))))
        found.push_back({column->row, Take::rows});
      const bool is_hinted = likeness(claim, *column, {}, model::StatisticIs::the_function).shared > 0 ||
                             (claim.is_time && column->is_time);
      for (const Operand& operand : found) {
        // A mean of means holds only while the groups are of one size.
        if (column->statistic == Statistic::mean && is_level(operand.estimator.statistic)) continue;
        if (search.propose(
                claim,
                {.rule = &k_list,
                 .fit = is_hinted ? Fit::hinted : Fit::unnamed,
                 .operands = {operand},
                 .freedom =
                     claim.is_whole && information(probe.value()) < k_bits_of_a_telling_count ? 1 : 0}) &&
            !search.is_open(claim))
          return;
      }
    }
  }
}

void propose_comparisons_behind_flag(Search& search, const Place& flag) {
  const std::vector<const Place*> numbers = places_near(flag, k_operands_for_a_flag);
  for (const Place* a : numbers) {
    for (const Place* b : numbers) {
      // Small counts are often equal, and rise and fall together.
      const bool is_a_count = a->is_whole && a->unit.dimension == Dimension::none;
      if (a != b && a->parent == b->parent && !a->is_count && !is_a_count &&
          names_a_result_of_arithmetic(*a) == names_a_result_of_arithmetic(*b) &&
          (a->unit == b->unit || a->name->has(words::k_interval)) && a->is_whole == b->is_whole) {
        search.propose(flag, {.rule = &k_flag, .formula = "ab?", .operands = {{a}, {b}}});
        // The ends of an interval often go without the unit of their estimate.
        if (a->unit != b->unit)
          search.propose(flag, {.rule = &k_flag, .formula = "ab?", .operands = {{b}, {a}}});
      }
    }
  }
}

bool find_rival(Search& search, const Place& claim, Cell cell) {
  if (is_stated_elsewhere(search, claim.cells[cell])) return true;
  const std::vector<Probe> probes{{&claim, cell, &search.evaluator}};
  for (const auto propose_kind : {propose_statistics_of_lists, propose_formulas}) {
    if (search.is_open(claim)) propose_kind(search, claim, probes);
  }
  return !search.is_open(claim);
}

void propose(Search& search) {
  if (search.receipt.covered("pattern")) return;
  for (const Place* claim : search.claims()) {
    if (claim->role == model::Role::result && search.is_open(*claim)) propose_copies_by_name(search, *claim);
  }
  // What is computed is mostly written after what it is computed from.
  const std::deque<Place>& places = search.model().places();
  std::vector<const Place*> widest;
  for (const Place& place : places) {
    const bool is_sample = place.is_row && (!place.is_keyed || place.in_view);
    if (place.in_case || place.role != model::Role::result) continue;
    if (!is_sample && !(place.in_view && place.name->words.empty())) {
      widest.push_back(&place);
    } else if (place.is_keyed && place.is_number() && search.is_open(place)) {
      // `"by_level": {"easy": 0.9, "hard": 0.4}`.
      propose_statistics_of_lists(search, place, probes_of(search, place));
    }
  }
  // One that nearly has a formula is surely computed, and goes before those that might be computed from it.
  const auto rank = [&](const Place* place) {
    const std::span<Trial* const> trials = search.trials_of(*place);
    return std::pair(std::ranges::any_of(
                         trials, [](const Trial* trial) { return trial->own.holds > trial->own.breaks; }) ||
                         names_a_result_of_arithmetic(*place),
                     place->order);
  };
  std::ranges::sort(widest, [&](const Place* a, const Place* b) { return rank(a) > rank(b); });
  for (const Place* claim : widest) {
    if (claim->kind == Kind::boolean && claim->cells.size() >= k_least_rows_for_a_flag &&
        model::Axis{claim}.labels().size() > 1)
      propose_comparisons_behind_flag(search, *claim);
    if (!claim->is_number() || !search.is_open(*claim)) continue;
    const std::vector<Probe> probes = probes_of(search, *claim);
    for (const auto propose_kind : {propose_statistics_of_lists, propose_copies_by_value, propose_formulas}) {
      if (!probes.empty() && search.is_open(*claim)) propose_kind(search, *claim, probes);
    }
  }
}

}  // namespace benchaudit::pattern
