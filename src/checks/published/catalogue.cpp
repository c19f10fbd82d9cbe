#include "checks/published/catalogue.h"

#include <algorithm>

#include "checks/published/survey.h"
#include "model/route.h"
#include "model/shelf.h"
#include "util/path.h"

namespace benchaudit::published {
namespace {

/// Among many rows, a value that each has for itself is a measurement or an id, and no table's label.
constexpr std::size_t k_most_labels_of_an_axis = 2000;

}  // namespace

Catalogue::Catalogue(model::File file, const Settings& settings)
    : model({std::move(file)}, settings), phases(phases_in(document())) {
  keys_.resize(model.places().size());
  half_units_.resize(model.places().size());
  std::vector<std::size_t> rows_at(model.places().size());
  for (const Place& place : model.places()) {
    if (place.parent != nullptr) keys_[place.order] = keys_[place.parent->order];
    if (!place.key.empty() && (place.is_number() || !place.children.empty()))
      keys_[place.order].insert(keys_[place.order].begin(), tag(k_key_axis, place.key, true));
    if (place.is_row) {
      rows_at[place.order] = rows.size();
      add_rows(place, place.parent != nullptr ? rows_at[place.parent->row->order] : 0);
    }
    if (!place.is_number()) continue;
    if (place.role != model::Role::index) rows[rows_at[place.row->order]].numbers.push_back(&place);
    double& finest = half_units_[place.order] = 1;
    for (const Value cell : place.cells)
      finest = cell.is_number() ? std::min(finest, half_unit(cell)) : finest;
  }
  rows.front().tags.front().push_back(tag(k_file_axis, model::stem_of(path()), true));
  rows.front().tags.front().push_back(tag(k_folder_axis, parent_path(path()), true));
}

TagId Catalogue::tag(Hash axis, std::string_view text, bool is_text) {
  const model::Label label = model::label_of(text);
  const auto [entry, is_new] = known_.try_emplace(model::mixed(axis, label), static_cast<TagId>(tags.size()));
  if (!is_new) return entry->second;
  tags.push_back({axis, label, Wording(text, model.names), is_text});
  for (const auto& spelling : tags.back().wording.spellings)
    by_spelling_[spelling.hash].push_back(entry->second);
  return entry->second;
}

void Catalogue::add_rows(const Place& place, std::size_t above) {
  Rows& added = rows.emplace_back(Rows{&place, above});
  added.tags.resize(place.cells.size());
  row_count_ += place.cells.size();
  for (Cell cell = 0; cell < place.cells.size(); ++cell)
    added.parents.push_back(place.above(cell, *rows[above].place));
  using enum model::Axis::Reading;
  for (const model::Axis& axis :
       model::axes_of(place, place.parent != nullptr ? place.parent->row : nullptr)) {
    if ((axis.reading != label && axis.reading != key) || !model::is_beside(place, *axis.place)) continue;
    if (place.cells.size() > k_most_labels_of_an_axis && axis.labels().size() > k_most_labels_of_an_axis)
      continue;
    for (Cell cell = 0; cell < place.cells.size(); ++cell) {
      const Value value = axis.reading == key ? Value() : model::beside(place, cell, *axis.place);
      std::string list;  // A shape, such as [512, 64].
      if (value.is_array() && model::label_of(value) != 0) {
        for (const Value item : value) list.append(item.text()) += ' ';
      }
      const std::string_view text = axis.reading == key  ? place.cells[cell].key()
                                    : value.is_array()   ? list
                                    : value.is_boolean() ? (value.is_true() ? "true" : "false")
                                                         : value.text();
      if (!text.empty() && may_be_label(text))
        added.tags[cell].push_back(tag(axis.id(), text, !value.is_number()));
    }
  }
}

std::vector<model::Overlap> Catalogue::overlaps_with(const Wording& wording) const {
  std::vector<model::Overlap> overlaps(tags.size());
  for (const Wording::Spelling& spelling : wording.spellings) {
    const auto entry = by_spelling_.find(spelling.hash);
    if (entry == by_spelling_.end()) continue;
    for (const TagId tag : entry->second) {
      overlaps[tag].mine |= spelling.words;
      overlaps[tag].literally |= spelling.is_literal ? spelling.words : 0;
    }
  }
  return overlaps;
}

Interval Catalogue::interval(const Place& place, Value number) const {
  if (place.is_count) return Interval::exact(number.number());
  // A writer of significant digits prints 1234 beside 0.1234, so only a short number has lost zeros.
  constexpr std::size_t k_short_number = 3;
  const bool is_short = half_unit(number) * 2 * std::pow(10, k_short_number - 1) >= std::abs(number.number());
  return is_short ? Interval::around(number.number(), half_units_[place.order]) : printed(number);
}

CataloguePtr catalogue_of(const Source& source, const Settings& settings, const std::string& path) {
  model::Shelf& shelf = model::Shelf::of(source, settings);
  return std::static_pointer_cast<const Catalogue>(
      shelf.keep("catalogue " + path, [&]() -> model::Shelf::Item {
        const auto document = shelf.read(path, k_longest_source);
        if (!document) return {};
        return {std::make_shared<const Catalogue>(model::File{path, document}, shelf.settings),
                document->text().size()};
      }));
}

}  // namespace benchaudit::published
