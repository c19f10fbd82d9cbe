#include "checks/change/versions.h"

#include <algorithm>
#include <optional>

#include "checks/change/words.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

using model::Axis;

constexpr std::size_t k_longest_label_shown = 60;

/// How surely a field names a case, the surest first.
enum class Naming { case_name, name, text, flag, chosen_number, number };

/// Nothing for a field that says how a row ended, or which repetition it is.
std::optional<Naming> naming_of(const Place& field) {
  const Name& key = field.title();
  if (field.kind == Kind::string && key.is(k_case_name))
    return key.ends_with(words::k_index) ? Naming::name : Naming::case_name;
  const bool is_outcome = key.ends_with(words::k_status) || key.ends_with(words::k_exit_code) ||
                          key.has(words::k_correct) || model::ending_named(key) != model::Ending::unknown;
  const bool is_repetition =
      key.is(words::k_repetition) || (key.starts_with(words::k_repetition) && key.ends_with(words::k_index));
  if (is_outcome || is_repetition || key.has(k_volatile) || field.role == model::Role::index)
    return std::nullopt;
  if (field.kind == Kind::string) return key.ends_with(words::k_name) ? Naming::name : Naming::text;
  if (field.kind == Kind::boolean) return Naming::flag;
  if (key.has(k_lower_is_better) || key.has(k_higher_is_better) || field.unit.dimension == Dimension::rate)
    return std::nullopt;
  const bool is_chosen =
      field.role == model::Role::setting || key.has(k_dimension) || key.has(words::k_workers);
  return is_chosen ? Naming::chosen_number : Naming::number;
}

/// The rows of one place, as the axes that have been chosen so far divide them.
struct Division {
  const Place* row;
  std::vector<Hash> groups;  ///< By cell.
  std::size_t count = 0;     ///< Of different groups.

  /// By the field of that id, which this version may lack.
  Division refined(Hash field) const {
    Division finer{row, groups};
    const Axis axis{row->model->with_id(field)};
    for (Cell cell = 0; axis && cell < groups.size(); ++cell)
      finer.groups[cell] = model::mixed(groups[cell], axis.at(*row, cell));
    std::vector<Hash> sorted = finer.groups;
    std::ranges::sort(sorted);
    finer.count = static_cast<std::size_t>(std::unique(sorted.begin(), sorted.end()) - sorted.begin());
    return finer;
  }
  bool is_complete() const { return count == groups.size(); }
};

/// Of the labels of the version that has fewer, the share that the other has too.
double shared_labels(const Axis& own, const Axis& other) {
  const auto shared = std::ranges::count_if(
      own.labels().all(), [&](model::Label label) { return other.labels().contains(label); });
  return static_cast<double>(shared) /
         static_cast<double>(std::max<std::size_t>(1, std::min(own.labels().size(), other.labels().size())));
}

/// The ids of as few fields as tell the cases apart. A run's id does not recur in the other version, and a
/// count that was measured does not number the rows, so neither is taken for a label.
std::vector<Hash> choose_labels(const Place& row, const Place* other_row) {
  std::vector<std::pair<Naming, const Place*>> fields;
  for (const Axis& axis : model::axes_of(row, row.parent)) {
    const auto naming = axis.reading == Axis::Reading::label ? naming_of(*axis.place) : std::nullopt;
    if (naming) fields.emplace_back(*naming, axis.place);
  }
  if (fields.empty()) return {};
  std::ranges::stable_sort(fields, {}, &std::pair<Naming, const Place*>::first);
  const auto undivided = [](const Place& rows) {
    Division division{&rows, {rows.parents.begin(), rows.parents.end()}};
    for (Cell cell = 0; cell < rows.parents.size(); ++cell)
      division.count += cell == 0 || rows.parents[cell] != rows.parents[cell - 1] ? 1 : 0;
    return division;
  };
  Division own = undivided(row);
  Division other = undivided(other_row != nullptr ? *other_row : row);
  const bool lists_repetitions = row.title().has(words::k_samples);
  std::vector<Hash> chosen;
  for (const auto& [naming, field] : fields) {
    const bool is_the_name = naming == Naming::case_name && chosen.empty();
    if (!is_the_name && own.is_complete() && other.is_complete()) break;
    const Axis twin{other.row->model->with_id(field->id)};
    if (!twin || !is_beside(*other.row, *twin.place)) continue;
    const double shared = shared_labels({field}, twin);
    if (naming != Naming::case_name && shared < (naming == Naming::number ? 1 : 0.5)) continue;
    Division finer = own.refined(field->id);
    Division other_finer = other.refined(field->id);
    if (naming == Naming::number && (lists_repetitions || !finer.is_complete() || !other_finer.is_complete()))
      continue;
    if (!is_the_name && finer.count == own.count && other_finer.count == other.count) continue;
    chosen.push_back(field->id);
    own = std::move(finer);
    other = std::move(other_finer);
  }
  return chosen;
}

std::string label_text(const Axis& axis, Value label) {
  std::vector<std::string> items;
  for (const Value item : label) items.emplace_back(item.text());
  if (label.is_string()) return clip(label.text(), k_longest_label_shown);
  return clip(axis.place->titled->key, k_longest_label_shown) + '=' +
         (items.empty() ? show(label) : join(items, "x"));
}

/// Whether its key tells its cases from those of a like list: `cold: [...]` beside `warm: [...]`.
bool has_like_sibling(const Place& list) {
  const auto shape = [](const Place& place) {
    const Place* rows = place.rows();
    return rows == nullptr || rows->children.empty() ? std::string_view() : rows->children.back()->key;
  };
  return list.sibling([&](const Place& other) {
    return !shape(other).empty() && shape(other) == shape(list);
  }) != nullptr;
}

}  // namespace

std::span<const Value> Version::at(Hash address) const {
  const auto found = values_.find(address);
  return found != values_.end() ? std::span<const Value>(found->second) : std::span<const Value>();
}

void Version::add_place(const Place& place) {
  const std::vector<Axis>& axes = axes_[place.id];
  for (Cell cell = 0; cell < place.cells.size(); ++cell) {
    const Value value = place.cells[cell];
    Hash own = model::mixed(address(value.parent()), stable_hash(place.is_keyed ? value.key() : place.key));
    // A sum, so that the order of the fields does not count.
    for (const Axis& axis : axes) own += model::mixed(stable_hash(axis.place->key), axis.at(place, cell));
    addresses_[value.id()] = own;
    values_[own].push_back(value);
  }
}

Version::Title Version::title(const Place& place, Cell cell) const {
  std::vector<std::string> labels;
  std::vector<std::string> keys;
  bool holds_cases = false;
  for (const Place* at = &place; at->parent != nullptr; cell = at->parents[cell], at = at->parent) {
    const std::size_t known = labels.size();
    if (const auto axes = axes_.find(at->id); axes != axes_.end()) {
      for (auto axis = axes->second.rbegin(); axis != axes->second.rend(); ++axis) {
        if (const Value label = beside(*at, cell, *axis->place); label && !label.is_null())
          labels.push_back(label_text(*axis, label));
      }
    }
    const std::string key = clip(at->is_keyed ? at->cells[cell].key() : at->key, k_longest_label_shown);
    const bool is_case =
        at->is_row || (at->is_case && at->name->unit.dimension == Dimension::none && at != place.titled);
    if (at == place.titled && !is_case) {
      keys.push_back(key);
    } else if (!key.empty() && (!holds_cases || is_case || has_like_sibling(*at))) {
      (is_case || known > 0 ? labels : keys).push_back(key);
    }
    holds_cases = labels.size() > known && (at->is_row || at->is_case);
  }
  std::ranges::reverse(labels);
  std::ranges::reverse(keys);
  return {join(labels, " "), join(keys, ".")};
}

void assign_addresses(Version* before, Version& after) {
  std::unordered_map<Hash, std::vector<Hash>> labels;
  for (Version* version : {&after, before}) {
    if (version == nullptr) continue;
    const model::Model& model = version->search.model();
    for (const Place& place : model.places()) {
      if (place.in_view) continue;
      if (place.is_row && !place.is_keyed && place.parent != nullptr && !place.cells.empty()) {
        const auto [chosen, is_new] = labels.try_emplace(place.id);
        const Place* other =
            version == &after && before != nullptr ? before->search.model().with_id(place.id) : nullptr;
        if (is_new)
          chosen->second = choose_labels(place, other != nullptr && !other->cells.empty() ? other : nullptr);
        std::vector<Axis>& axes = version->axes_[place.id];
        for (const Hash field : chosen->second) axes.push_back({model.with_id(field)});
        std::ranges::sort(axes, {}, [](const Axis& axis) { return axis.place->order; });
      }
      version->add_place(place);
    }
  }
}

}  // namespace benchaudit::change
