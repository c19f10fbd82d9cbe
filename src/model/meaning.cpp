// What the keys above a place say of its values: their role, unit and statistic.
#include <algorithm>
#include <array>
#include <cmath>

#include "claims/table.h"
#include "model/model.h"
#include "model/words.h"
#include "util/text.h"

namespace benchaudit::model {
namespace {

const WordList k_duration_keys("unit.duration");
const WordList k_measured_things("role.measured_things");
const WordList k_unitless_keys("unit.unitless");

/// How many keys up a unit or a statistic may stand: `medians_ms.old.parse`.
constexpr int k_keys_in_reach = 4;

const Place* next_key(const Place* place) {
  return place->parent != nullptr && place->parent->titled->parent != nullptr ? place->parent->titled
                                                                              : nullptr;
}

void find_kind(Place& place) {
  std::array<std::size_t, static_cast<std::size_t>(Kind::object) + 1> tally{};
  bool whole = true;
  for (const Value cell : place.cells) {
    ++tally[static_cast<std::size_t>(cell.kind())];
    whole = whole && (!cell.is_number() || cell.is_integer());
  }
  const auto* most = std::max_element(tally.begin() + static_cast<int>(Kind::boolean), tally.end());
  if (*most > 0) place.kind = static_cast<Kind>(most - tally.begin());
  place.is_whole = whole && place.is_number();
}

/// The times at which a trace was sampled rise in even steps, or rise under the name of a clock.
bool is_an_axis(const Place& place) {
  constexpr std::size_t k_least_points = 5;
  constexpr double k_uneven_share = 0.02;
  if (!place.is_number() || place.cells.size() < k_least_points || !place.is_repeated() ||
      place.row->is_keyed || place.row->parent == nullptr)
    return false;
  const auto [first, last] = place.within(*place.row->parent, 0, 1);
  if (last - first < k_least_points || !place.title().is(words::k_clock)) return false;
  const double step = place.cells[first + 2].number() - place.cells[first + 1].number();
  const bool is_singular = place.titled->key.back() != 's';
  for (Cell cell = first + 2; cell + 1 < last; ++cell) {
    const double rise = place.cells[cell].number() - place.cells[cell - 1].number();
    if (!(rise > 0) || (!is_singular && (place.is_whole || std::abs(rise - step) > k_uneven_share * step)))
      return false;
  }
  return true;
}

Role role_of(const Place& place) {
  const Name& name = *place.name;
  const Role inherited =
      place.parent != nullptr && place.parent->role != Role::index ? place.parent->role : Role::result;
  // A case may be called anything: "rate_limit", "setup".
  if (place.is_case && !name.is(words::k_limit) && !name.is(words::k_settings)) return inherited;
  const bool is_container = place.kind == Kind::object || place.kind == Kind::array;
  // `targets` with a record for each are the programs that were measured.
  if (name.is(k_measured_things) && is_table(place.cells.front())) return inherited;
  // An arm may be called `target_only`. What has a deviation was measured.
  for (const Value field : place.kind == Kind::object && name.has(words::k_limit) && name.words.size() > 1
                               ? place.cells.front()
                               : Value()) {
    if (place.model->names.of(field.key()).statistic == Statistic::deviation) return inherited;
  }
  if (is_container ? name.ends_with(words::k_limit) || name.starts_with(words::k_limit)
                   : name.has(words::k_limit))
    return Role::limit;
  if (place.kind == Kind::object ? name.is(words::k_limit_ending)
                                 : !is_container && name.ends_with(words::k_limit_ending))
    return Role::limit;
  if (place.kind == Kind::object && name.ends_with(words::k_settings))
    return std::max(inherited, Role::setting);
  if (is_an_axis(place)) return Role::index;
  const Name& title = place.title();
  const bool numbers_rows = title.ends_with(words::k_index) ||
                            (title.is(words::k_repetition) && place.is_repeated()) ||
                            (place.is_row && title.subject == std::vector<std::string>{"seed"});
  return numbers_rows && place.is_whole && title.statistic == Statistic::none ? Role::index : inherited;
}

/// The unit in a field such as `"unit": "ms"` beside the values.
Unit unit_in_a_field(const Place& place) {
  const Place* owner = place.titled->parent;
  if (owner == nullptr) return {};
  for (const Value field : owner->cells.front()) {
    if (field.index() > 32) break;
    if (field.is_string() && field.key().size() <= 9 && field.text().size() < 32 &&
        place.model->names.of(field.key()).is(words::k_unit))
      return place.model->names.of(field.text()).unit;
  }
  return {};
}

void find_unit(Place& place) {
  bool is_bare = true;
  const Place* key = place.titled;
  for (int level = 0; key != nullptr && level < k_keys_in_reach - 1; ++level, key = next_key(key)) {
    const Name& name = *key->name;
    // "ns=16" and "half_s" may be the names of cases.
    if (name.unit.dimension != Dimension::none &&
        !(key->is_case && !is_bare && name.unit.dimension != Dimension::rate)) {
      place.unit = name.unit;
      place.is_time = name.unit.dimension == Dimension::time;
      return;
    }
    if (name.has(k_unitless_keys) || name.statistic == Statistic::cv || name.statistic == Statistic::variance)
      return;
    place.is_time = place.is_time || (is_bare && name.has(k_duration_keys));
    is_bare = is_bare && name.subject.empty();
  }
  if (is_bare || place.title().subject.empty()) {
    place.unit = unit_in_a_field(place);
    place.is_time = place.is_time || place.unit.dimension == Dimension::time;
  }
}

void find_statistic(Place& place) {
  const auto take = [&](const Place& key, Statistic statistic, double fraction) {
    place.statistic = statistic;
    place.fraction = fraction;
    place.statistic_at = &key;
  };
  const Name& title = place.title();
  // In `attempts_by_prompt`, "p07" is a prompt.
  if (title.statistic != Statistic::none && title.words.size() == 1 && is_digit(title.words.front().back()) &&
      std::ranges::count(place.owner().name->words, "by") > 0 &&
      !place.owner().name->has(words::k_percentile_map))
    return;
  if (title.statistic != Statistic::none) take(*place.titled, title.statistic, title.fraction);
  if (const auto percent = parse_number(place.key);
      percent && *percent >= 0 && *percent <= 100 && place.parent->name->has(words::k_percentile_map)) {
    const double fraction = *percent < 1 ? *percent : *percent / 100;
    take(place, fraction == 0.5 ? Statistic::median : Statistic::percentile, fraction);
  }
  // In `medians.old.total_ms` and `median.p99_ms`, the outer key names the statistic and the inner the
  // samples.
  const bool names_a_column = title.words.size() > 1 && (place.statistic == Statistic::percentile ||
                                                         place.statistic == Statistic::median);
  const bool is_bare = place.statistic != Statistic::none && title.subject.empty() &&
                       place.statistic != Statistic::sum && !names_a_column;
  const Place* key = next_key(place.titled);
  for (int level = 1; key != nullptr && level <= k_keys_in_reach; ++level, key = next_key(key)) {
    const Name& name = *key->name;
    // `median_ms: {"old": 3.2, "new": 1.2}` and `load_mean_ms: {...}`, but not `constant_mean_baseline:
    // {"max": 1}`.
    const bool names_its_numbers = level == 1 && place.statistic == Statistic::none && key->rows() != nullptr;
    // An object called `q1` or `q5` is a query.
    if (name.statistic == Statistic::none || !(name.subject.empty() || names_its_numbers) ||
        (name.words.size() == 1 && name.words.front().front() == 'q' && is_digit(name.words.front().back())))
      continue;
    const bool is_total = name.statistic == Statistic::sum;
    if (place.statistic == Statistic::none || (!is_total && (!is_bare || key->is_row)))
      take(*key, name.statistic, name.fraction);
    return;
  }
}

}  // namespace

void describe(Place& place) {
  place.own_case = place.is_case ? &place : place.parent != nullptr ? place.parent->own_case : nullptr;
  place.row = place.is_row ? &place : place.parent->row;
  place.titled = place.parent == nullptr || !place.name->words.empty() ? &place : place.parent->titled;
  find_kind(place);
  place.role = role_of(place);
  if (!place.is_number()) return;
  place.is_a_sample_size = place.is_whole && place.name->words.size() > 2 && place.name->words.back() == "n";
  place.is_count = place.is_a_sample_size;
  if (place.is_a_sample_size) return;
  find_unit(place);
  find_statistic(place);
  const bool picks_or_adds = is_plain_or_sum(place.statistic) || place.statistic == Statistic::minimum ||
                             place.statistic == Statistic::maximum;
  const bool whole_unit = place.unit.dimension == Dimension::none || place.unit == Unit{Dimension::size, 1};
  const Name& title = place.title();
  const bool is_measured = title.has(words::k_speedup) || title.has(words::k_ratio) ||
                           title.has(words::k_throughput) || title.is(words::k_baseline) ||
                           title.is(words::k_candidate) || title.has(words::k_share);
  place.is_count = place.is_whole && picks_or_adds && whole_unit && !place.is_time && !is_measured;
}

}  // namespace benchaudit::model
