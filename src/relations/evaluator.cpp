#include "relations/evaluator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <unordered_set>

#include "model/words.h"
#include "util/text.h"

namespace benchaudit::relations {
namespace {

using model::mixed;

/// Longer samples are kept for the next statistic, and the next file, that asks for them.
constexpr std::size_t k_least_kept_sample = 48;
constexpr std::size_t k_most_kept_values = 1'000'000;
constexpr std::size_t k_deepest_formula = 8;
constexpr double k_any_count = 1e15;
/// A flag may follow a comparison with a margin, so one between values this close says nothing.
constexpr double k_close_call = 0.1;

/// One program prints a whole list, and drops trailing zeros: beside 0.4375, "0.5" stands for 0.5000. It
/// prints either so many decimals or so many digits, and each number gets the benefit of the doubt.
void fill(Sample& sample, const Place& column, const std::vector<Cell>& cells, bool claim_is_whole) {
  constexpr std::size_t k_least_to_show_a_format = 3;
  double finest = HUGE_VAL;
  double finest_share = HUGE_VAL;
  double least = HUGE_VAL;
  double most = 0;
  // Hits that are written 0.0 and 1.0 were never rounded.
  bool are_hits = cells.size() >= k_least_to_show_a_format && !column.is_time;
  for (const Cell cell : cells) {
    const Value value = column.cells[cell];
    if (!value.is_number()) continue;
    are_hits = are_hits && (value.number() == 0 || value.number() == 1);
    finest = std::min(finest, half_unit(value));
    if (value.number() == 0) continue;
    finest_share = std::min(finest_share, half_unit(value) / std::abs(value.number()));
    least = std::min(least, std::abs(value.number()));
    most = std::max(most, std::abs(value.number()));
  }
  // Within one decade, so many digits are so many decimals.
  const bool spans_decades = cells.size() >= k_least_to_show_a_format &&
                             std::floor(std::log10(least)) != std::floor(std::log10(most));
  for (const Cell cell : cells) {
    const Value value = column.cells[cell];
    const double number = value.is_boolean() && !column.is_number() ? value.node().number : value.number();
    if (std::isnan(number)) continue;
    if (value.is_boolean() || column.is_count || are_hits) {
      sample.add(Interval::exact(number));
    } else if (column.is_whole && !claim_is_whole) {
      // `int(ms)` cuts a sample after the statistics were taken.
      sample.add({number, number - 0.5, number + 1});
    } else {
      const double by_format =
          !spans_decades || number == 0 ? finest : std::max(finest, 10 * finest_share * std::abs(number));
      // Without its ends: a median of 12 is not that of 10, 11 and 12.
      sample.add(Interval::around(
          number, 0.999 * std::min(half_unit(value), cells.size() < 2 ? HUGE_VAL : by_format)));
    }
  }
}

/// llama-bench takes the square of a mean that was cut to whole nanoseconds from the mean of the squares.
Interval in_integer_arithmetic(Interval deviation, const Sample& sample) {
  constexpr double k_least_nanoseconds = 1e6;
  const double mean = sample.estimate({Statistic::mean}).value;
  if (mean >= k_least_nanoseconds) deviation.high = std::sqrt(deviation.high * deviation.high + 4 * mean);
  return deviation;
}

std::optional<Interval> weighted_mean(const Place& column, const std::vector<Cell>& cells) {
  const Place* sizes = size_of_groups(column);
  Interval sum = Interval::exact(0);
  double members = 0;
  Sample sample;
  fill(sample, column, cells, false);
  std::size_t next = 0;
  for (const Cell cell : sizes != nullptr ? std::span(cells) : std::span<const Cell>()) {
    const double size = beside(column, cell, *sizes).number();
    if (std::isnan(column.cells[cell].number())) continue;
    sum = sum + sample.at(next++) * Interval::exact(size);
    members += size;
  }
  return members > 0 ? std::optional(sum / Interval::exact(members)) : std::nullopt;
}

Interval absolute(const Interval& a) {
  return {std::abs(a.value), std::max({0.0, a.low, -a.high}), std::max(-a.low, a.high)};
}

/// One end of Wilson's 95% interval for a share of so many trials. Programs take 1.96 or 1.959964 for z.
Interval wilson_end(const Interval& share, double trials, bool is_low) {
  const auto end = [&](double p, double z) {
    p = std::clamp(p, 0.0, 1.0);
    const double half_width = z * std::sqrt(p * (1 - p) / trials + z * z / (4 * trials * trials));
    return (p + z * z / (2 * trials) + (is_low ? -half_width : half_width)) / (1 + z * z / trials);
  };
  constexpr double k_z = 1.959963984540054;
  constexpr double k_rounded_z = 1.96;
  return {end(share.value, k_z), end(share.low, is_low ? k_rounded_z : k_z),
          end(share.high, is_low ? k_z : k_rounded_z)};
}

Interval operate(char operation, const Interval& a, const Interval& b) {
  switch (operation) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    case '>':
      return {std::max(a.value, b.value), std::max(a.low, b.low), std::max(a.high, b.high)};
    case '<':
      return {std::min(a.value, b.value), std::min(a.low, b.low), std::min(a.high, b.high)};
    case '?':
      if (std::abs(a.value - b.value) <= k_close_call * std::abs(b.value) || agrees(a, b)) return {0, 0, 1};
      return Interval::exact(a.value < b.value ? 1 : 0);
    default:
      return {(a.value + b.value) / 2, a.low, b.high};
  }
}

}  // namespace

const model::Route& Evaluator::route(const Place& claim, const Operand& operand) {
  const model::Filter& condition = operand.condition;
  Hash key = mixed(std::bit_cast<std::uintptr_t>(&claim), std::bit_cast<std::uintptr_t>(operand.place->row));
  key += condition.unpicked_word;
  if (condition.label != 0 || !condition.may_narrow)
    key = mixed(mixed(key, condition.theirs ? condition.theirs.id() : 0),
                condition.label + (condition.may_narrow ? 0 : 1));
  std::unique_ptr<model::Route>& route = routes_[key];
  if (!route) route = std::make_unique<model::Route>(claim, *operand.place->row, condition);
  return *route;
}

bool Evaluator::select(const Place& claim, Cell cell, const Operand& operand) {
  const Place& place = *operand.place;
  if (!route(claim, operand).select(cell, place, selected_)) return false;
  // A map of numbers may hold its own total.
  if (place.in_view && place.model == claim.model)
    std::erase_if(selected_, [&](Cell selected) { return place.cells[selected] == claim.cells[cell]; });
  return operand.omit == Omit::nothing || omit(claim, cell, operand, selected_);
}

const Sample* Evaluator::sample(const Place& claim, Cell cell, const Operand& operand) {
  const Place& column = *operand.place;
  model::Model::Memory& memory = column.model->memory;
  const bool depends_on_the_claim = operand.omit == Omit::warmups || operand.omit == Omit::outside_window;
  const bool may_be_kept =
      column.cells.size() >= k_least_kept_sample && !depends_on_the_claim && !column.is_keyed;
  const Hash key = may_be_kept ? mixed(mixed(route(claim, operand).selection_id(cell), column.id),
                                       2 * static_cast<Hash>(operand.omit) + (claim.is_whole ? 1 : 0))
                               : 0;
  if (const auto kept = may_be_kept ? memory.samples.find(key) : memory.samples.end();
      kept != memory.samples.end())
    return (large_sample_ = kept->second).get();
  if (!select(claim, cell, operand)) return nullptr;
  if (!may_be_kept || selected_.size() < k_least_kept_sample) {
    small_sample_.clear();
    fill(small_sample_, column, selected_, claim.is_whole);
    return &small_sample_;
  }
  auto sample = std::make_shared<Sample>();
  fill(*sample, column, selected_, claim.is_whole);
  if (memory.sampled_values > k_most_kept_values) {
    memory.samples.clear();
    memory.sampled_values = 0;
  }
  memory.sampled_values += selected_.size();
  return (large_sample_ = memory.samples[key] = std::move(sample)).get();
}

std::optional<Interval> Evaluator::length_of_each(const Place& claim, Cell cell, const Operand& operand) {
  std::map<std::size_t, std::size_t> lists_by_length;
  std::size_t lists = 0;
  for (const Cell selected : selected_) {
    const Value list = operand.place->cells[selected];
    // A case that failed or was skipped leaves an empty list, and the warm-up has a length of its own.
    const bool is_set_apart = list.size() == 0 || (operand.place->is_keyed &&
                                                   claim.model->names.of(list.key()).has(words::k_warmup));
    if (!list.is_container() || (is_set_apart && selected_.size() > 1)) continue;
    ++lists_by_length[list.size()];
    ++lists;
  }
  const auto is_usual = [&](const auto& entry) {
    return 2 * entry.second + (static_cast<double>(entry.first) == claim.cells[cell].number() ? 1 : 0) >
           lists;
  };
  // Lists of many lengths were not made by one count.
  if (std::ranges::none_of(lists_by_length, is_usual)) return std::nullopt;
  const auto stated = claim.cells[cell].number();
  const auto odd = std::ranges::find_if(
      lists_by_length, [&](const auto& entry) { return static_cast<double>(entry.first) != stated; });
  return Interval::exact(odd != lists_by_length.end() ? static_cast<double>(odd->first) : stated);
}

std::optional<Interval> Evaluator::evaluate(const Place& claim, Cell cell, const Operand& operand) {
  const Place& place = *operand.place;
  const auto interval_of = [&](Value value) {
    return value.is_number() && std::isfinite(value.number()) ? std::optional(place.interval(value))
                                                              : std::nullopt;
  };
  if (operand.take == Take::value && !operand.condition.theirs && is_beside(claim, place))
    return interval_of(beside(claim, cell, place));
  if (operand.take == Take::statistic) {
    const Sample* values = sample(claim, cell, operand);
    if (values == nullptr || values->values().empty()) return std::nullopt;
    // One row is a copy of the claim's own, and shows no spread.
    if (is_a_spread(operand.estimator.statistic) && values->values().size() == 1 && !place.is_row)
      return std::nullopt;
    const Interval estimate = values->estimate(operand.estimator);
    const bool is_of_integers =
        operand.estimator.statistic == Statistic::deviation && place.is_whole && claim.is_whole;
    return is_of_integers ? in_integer_arithmetic(estimate, *values) : estimate;
  }
  if (!select(claim, cell, operand)) {
    // No row has the label. That makes a count 0 if there are rows at all, and is no evidence otherwise.
    const model::Route& rows = route(claim, operand);
    const bool is_none = operand.take == Take::rows && rows.has_rows_but_for_its_own_labels(cell);
    return is_none ? std::optional(Interval::exact(0)) : std::nullopt;
  }
  // A record of another kind has no such list, which is not to have an empty one.
  const bool lacks_the_list = selected_.empty() && place.parent != nullptr &&
                              is_beside(claim, *place.parent) &&
                              !beside(claim, cell, *place.parent).is_container();
  if (operand.take == Take::rows && !lacks_the_list)
    return Interval::exact(static_cast<double>(selected_.size()));
  if (selected_.empty()) return std::nullopt;
  if (operand.take == Take::length) return length_of_each(claim, cell, operand);
  if (operand.take == Take::weighted_mean) return weighted_mean(place, selected_);
  if (operand.take == Take::distinct) {
    std::unordered_set<model::Label> labels;
    for (const Cell selected : selected_) labels.insert(model::label_of(place.cells[selected]));
    return Interval::exact(static_cast<double>(labels.size()));
  }
  const Value chosen = place.cells[operand.take == Take::last ? selected_.back() : selected_.front()];
  const auto differs = [&](Cell selected) { return place.cells[selected].number() != chosen.number(); };
  if (operand.take == Take::value && std::ranges::any_of(selected_, differs)) return std::nullopt;
  return interval_of(chosen);
}

std::optional<Interval> Evaluator::evaluate(const Place& claim, Cell cell, const Relation& relation) {
  std::array<Interval, k_deepest_formula> stack;
  std::size_t size = 0;
  for (const char step : relation.formula) {
    if (is_letter(step)) {
      const auto operand = evaluate(claim, cell, relation.operands[static_cast<std::size_t>(step - 'a')]);
      if (!operand) return std::nullopt;
      stack[size++] = relation.has_exact_operands ? Interval::exact(operand->value) : *operand;
    } else if (is_digit(step)) {
      stack[size++] = Interval::exact(step - '0');
    } else if (step == '^') {
      stack[size - 1] = Interval::exact(stack[size - 1].value == 0 ? 0 : k_any_count);
    } else if (step == '&') {
      --size;
      if (stack[size - 1].value == claim.cells[cell].number()) stack[size - 1] = stack[size];
    } else if (step == '%') {
      --size;
      const bool is_low = claim.is_row ? claim.cells[cell].index() == 0 : claim.name->has(words::k_low_end);
      stack[size - 1] = wilson_end(stack[size - 1], stack[size].value, is_low);
    } else if (step == '|') {
      stack[size - 1] = absolute(stack[size - 1]);
    } else {
      --size;
      stack[size - 1] = operate(step, stack[size - 1], stack[size]);
    }
  }
  if (!std::isfinite(stack[0].value)) return std::nullopt;
  return relation.factor.value == 1 ? stack[0] : stack[0] * relation.factor;
}

std::vector<Value> Evaluator::values(const Place& claim, Cell cell, const Operand& operand) {
  if (operand.take == Take::value && !operand.condition.theirs && is_beside(claim, *operand.place))
    return {beside(claim, cell, *operand.place)};
  std::vector<Value> found;
  if (!select(claim, cell, operand)) return found;
  found.reserve(selected_.size());
  for (const Cell selected : selected_) found.push_back(operand.place->cells[selected]);
  return found;
}

std::optional<Relation> Evaluator::adopt(const Relation& relation, const model::Model& theirs) {
  Relation adopted{.formula = relation.formula,
                   .operands = relation.operands,
                   .factor = relation.factor,
                   .has_exact_operands = relation.has_exact_operands};
  for (Operand& operand : adopted.operands) {
    const Place* place = scene_.find(*operand.place, operand.place->model != &theirs);
    if (place == nullptr || place->kind != operand.place->kind ||
        (place->model->files.size() > 1) != (operand.place->model->files.size() > 1))
      return std::nullopt;
    operand.place = place;
    const Place*& tested = operand.condition.theirs.place;
    if (tested == nullptr) continue;
    tested = place->model->with_id(tested->id);
    if (tested == nullptr) return std::nullopt;
  }
  return adopted;
}

}  // namespace benchaudit::relations
