// The labels that tell rows apart.
#include <algorithm>

#include "model/route.h"
#include "model/words.h"

namespace benchaudit::model {
namespace {

constexpr std::size_t k_most_label_places = 48;
/// "0.25" may be a setting, and "0.2512" is a measurement.
constexpr std::size_t k_longest_number_label = 5;
constexpr int k_deepest_label = 2;

bool may_label(const Place& place) {
  if (place.kind == Kind::string || place.kind == Kind::boolean) return true;
  if (place.kind == Kind::array)
    return place.cells.front().at(0).is_integer() && label_of(place.cells.front()) != 0 &&
           !place.name->has(words::k_samples);
  // The rows of a list called `means` have labels too.
  const bool is_a_statistic = place.statistic != Statistic::none &&
                              (place.statistic_at == place.titled || place.statistic_at->kind != Kind::array);
  if (!place.is_number() || is_a_statistic || (place.is_time && place.role == Role::result)) return false;
  if (place.role == Role::result &&
      (place.unit.dimension == Dimension::percent || ending_named(place.title()) != Ending::unknown))
    return false;
  const auto is_short = [](Value cell) { return cell.text().size() <= k_longest_number_label; };
  return place.is_whole || std::ranges::all_of(place.cells, is_short);
}

void gather_labels(const Place& object, int depth, std::vector<const Place*>& found) {
  for (const Place* child : object.children) {
    if (!child->is_row && !child->is_case && found.size() < k_most_label_places && may_label(*child))
      found.push_back(child);
  }
  for (const Place* child : object.children) {
    if (found.size() >= k_most_label_places) return;
    if (child->kind == Kind::object && !child->is_row && !child->is_case && depth > 1)
      gather_labels(*child, depth - 1, found);
  }
}

std::vector<const Place*> label_places(const Place& object) {
  std::vector<const Place*> found;
  if (object.kind == Kind::object) gather_labels(object, k_deepest_label, found);
  if (!object.is_row || object.parent == nullptr || object.parent->parent == nullptr) return found;
  for (const Place* list : object.parent->siblings()) {
    const Place* items = list->rows();
    if (items != nullptr && items != &object && found.size() < k_most_label_places &&
        is_beside(object, *items) && may_label(*items))
      found.push_back(items);
  }
  return found;
}

/// "fast" of "bench-fast-v2.json", beside "bench-slow-v2.json".
std::string_view varying_part(const Model& model, Cell file) {
  const auto is_separator = [](char c) { return c == '-' || c == '_' || c == '/'; };
  std::string_view own = model.files[file].path;
  const std::string_view first = model.files.front().path;
  const std::string_view last = model.files.back().path;
  std::size_t before = static_cast<std::size_t>(
      std::mismatch(first.begin(), first.end(), last.begin(), last.end()).first - first.begin());
  while (before > 0 && !is_separator(first[before - 1])) --before;
  std::size_t after = static_cast<std::size_t>(
      std::mismatch(first.rbegin(), first.rend(), last.rbegin(), last.rend()).first - first.rbegin());
  while (after > 0 && !is_separator(first[first.size() - after]) && first[first.size() - after] != '.')
    --after;
  return before + after < own.size() ? own.substr(before, own.size() - before - after) : own;
}

/// "old" of "old-run-2".
std::string_view without_run_number(const Model& model, std::string_view key) {
  const auto trimmed = [](std::string_view text, std::string_view characters) {
    return text.substr(0, text.find_last_not_of(characters) + 1);
  };
  const std::string_view group = trimmed(trimmed(key, "0123456789"), "-_ #");
  const std::size_t last_word = group.find_last_of("-_ /") + 1;
  return last_word > 0 && model.names.of(group.substr(last_word)).is(words::k_repetition)
             ? group.substr(0, last_word)
             : group;
}

Ending ending_of(const Place& place, Value value) {
  const Name& key = place.title();
  if (key.ends_with(words::k_exit_code))
    return !value.is_number() ? Ending::unknown : value.number() == 0 ? Ending::succeeded : Ending::failed;
  const Ending named = key.has(words::k_correct) ? Ending::succeeded : ending_named(key);
  if (named == Ending::unknown) {
    if (!value.is_string()) return Ending::unknown;
    // "PASS: nothing was skipped".
    const Ending leading =
        ending_named(place.model->names.of(value.text().substr(0, value.text().find(':'))));
    return leading != Ending::unknown ? leading : ending_named(place.model->names.of(value.text()));
  }
  const bool is_set = value.is_true() || (value.is_string() && !value.text().empty()) || value.size() > 0 ||
                      (value.is_number() && value.number() != 0);
  return is_set ? named : named == Ending::succeeded ? Ending::failed : Ending::succeeded;
}

}  // namespace

Label Axis::at(const Place& from, Cell cell) const {
  if (reading == Reading::key || reading == Reading::varying || reading == Reading::position) {
    const Cell own = from.above(cell, *place);
    const Model& model = *place->model;
    if (place->parent == nullptr)
      return label_of(reading == Reading::key ? stem_of(model.files[own].path) : varying_part(model, own));
    const Value row = place->cells[own];
    if (reading == Reading::position) return label_of_position(row.index());
    return label_of(reading == Reading::key ? row.key() : without_run_number(model, row.key()));
  }
  if (reading == Reading::label && place->kind == Kind::string && from.lies_within(*place->row)) {
    const Cell row = from.above(cell, *place->row);
    const auto [first, last] = place->within(*place->row, row, row + 1);
    std::vector<Label>& known = labels_of(*place).of_cells;
    if (known.empty())
      std::ranges::transform(place->cells, std::back_inserter(known),
                             [](Value text) { return label_of(text); });
    return first < last ? known[first] : 0;
  }
  const Value value = beside(from, cell, *place);
  if (reading == Reading::ending) return label_of(ending_of(*place, value));
  if (reading == Reading::above_one)
    return value.is_number() && value.number() != 1 ? label_of(value.number() > 1 ? "true" : "false") : 0;
  if (reading == Reading::presence) return value && !value.is_null() ? k_present : 0;
  return reading == Reading::file ? label_of(stem_of(value.text())) : label_of(value);
}

Labels::Labels(std::vector<Label> labels) : sorted_(std::move(labels)) {
  std::ranges::sort(sorted_);
  sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
  sorted_.shrink_to_fit();
  for (const Label label : sorted_) sieve_ |= std::uint64_t{1} << (label % 64U);
}

PlaceLabels& labels_of(const Place& place) {
  if (!place.labels) place.labels = std::make_shared<PlaceLabels>();
  return *place.labels;
}

const Labels& Axis::labels() const {
  std::optional<Labels>& known = labels_of(*place).by_reading[static_cast<std::size_t>(reading)];
  if (known) return *known;
  std::vector<Label> all;
  for (Cell cell = 0; cell < place->cells.size(); ++cell) {
    if (const Label label = at(*place, cell); label != 0 && (all.empty() || label != all.back()))
      all.push_back(label);
  }
  return known.emplace(std::move(all));
}

const std::vector<Axis>& axes_of(const Place& row) {
  std::optional<std::vector<Axis>>& known = labels_of(row).axes;
  if (known) return *known;
  std::vector<Axis> axes;
  if (row.is_keyed || (row.parent == nullptr && row.cells.size() > 1))
    axes = {{&row, Axis::Reading::key}, {&row, Axis::Reading::varying}};
  for (const Place* label : label_places(row)) {
    axes.push_back({label});
    if (label->kind == Kind::string && is_data_file(label->cells.front().text()))
      axes.push_back({label, Axis::Reading::file});
  }
  const auto own = static_cast<std::ptrdiff_t>(axes.size());
  for (const Axis& above :
       row.parent != nullptr ? std::span(axes_of(*row.parent)) : std::span<const Axis>()) {
    if (std::none_of(axes.begin(), axes.begin() + own,
                     [&](const Axis& axis) { return axis.place == above.place; }))
      axes.push_back(above);
  }
  return known.emplace(std::move(axes));
}

std::vector<Axis> axes_of(const Place& row, const Place* anchor) {
  std::vector<Axis> axes = axes_of(row);
  if (anchor == nullptr) return axes;
  const std::vector<Axis>& above = axes_of(*anchor);
  std::erase_if(axes, [&](const Axis& axis) {
    return !axis.place->lies_within(row) &&
           std::ranges::any_of(above, [&](const Axis& other) { return other.place == axis.place; });
  });
  return axes;
}

}  // namespace benchaudit::model
