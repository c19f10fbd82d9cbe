#include "model/model.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "claims/cases.h"
#include "claims/table.h"
#include "model/words.h"
#include "util/text.h"

namespace benchaudit::model {
namespace {

/// A larger map is only rows.
constexpr std::size_t k_most_cases = 40;
constexpr std::size_t k_few_members = 3;
constexpr std::size_t k_longest_tuple = 8;
/// An object with more texts than this is a manifest or a dictionary.
constexpr std::size_t k_most_text_members = 256;
constexpr std::size_t k_most_places = 100000;
constexpr std::size_t k_deepest_place = 24;
constexpr std::ptrdiff_t k_near_each_side = 24;

Hash next_serial() {
  static std::atomic<Hash> next = 0;
  return ++next;
}

/// "run1_ms", "seed 42".
bool is_numbered(const Names& names, const Name& name) {
  if (name.statistic != Statistic::none || name.subject.empty() || name.subject.size() > 2) return false;
  if (is_decimal(name.subject.back())) return name.starts_with(words::k_repetition);
  const std::string_view first = name.words.front();
  const std::string_view stem = first.substr(0, first.find_last_not_of("0123456789") + 1);
  return name.subject.size() == 1 && stem.size() < first.size() && names.of(stem).is(words::k_repetition);
}

/// "total", "all", "mean": the label of a row that sums up the others.
bool sums_up(const Name& name) {
  // "q10" and "p25" are as often the ids of a query or a problem.
  const bool is_a_statistic =
      name.statistic != Statistic::none && name.subject.empty() && !is_digit(name.words.back().back());
  return name.is(words::k_aggregate) || is_a_statistic;
}

std::span<const Place* const> nearest(std::span<const Place* const> places, const Place& to) {
  auto middle = places.begin();
  if (!places.empty() && places.front()->model == to.model)
    middle =
        std::ranges::partition_point(places, [&](const Place* place) { return place->order < to.order; });
  return {middle - std::min(k_near_each_side, middle - places.begin()),
          middle + std::min(k_near_each_side, places.end() - middle)};
}

}  // namespace

class ModelBuilder {
 public:
  explicit ModelBuilder(Model& model) : model_(model), no_name_(model.names.of({})) {
    Place& root = model.places_.emplace_back(Place{.model = &model, .name = &no_name_, .is_row = true});
    for (const File& file : model.files) {
      root.cells.push_back(file.document->root());
      root.parents.push_back(0);
      key_names_.emplace(file.document.get(), model.names.of_keys(*file.document));
    }
    grow(root);
  }

 private:
  /// What the members of an object are, if they are all alike.
  enum class Members { fields, records, lists, numbers, numbered_fields };

  const Name& name_of(Value member) {
    if (member.document() != document_) current_names_ = &key_names_.at(document_ = member.document());
    return *(*current_names_)[member.key_id()];
  }

  void grow(Place& place) {
    place.order = next_order_++;
    describe(place);
    if (place.is_number()) model_.numbers.add(place);
    const bool repeats = place.is_repeated() || model_.files.size() > 1;
    if (repeats && (place.is_number() || place.kind == Kind::boolean)) model_.columns.add(place);
    if (place.is_row && repeats) model_.row_places.add(place);
    if (place.depth == k_deepest_place) {
      model_.is_too_deep = model_.is_too_deep || place.kind == Kind::object || place.kind == Kind::array;
      return;
    }
    std::vector<Place*> children;
    if (place.kind == Kind::array) add_items(place, children);
    if (place.kind == Kind::object) add_members(place, children);
    place.children.assign(children.begin(), children.end());
    for (Place* child : children) grow(*child);
  }

  Place* add_child(const Place& parent, std::vector<Place*>& children, std::string_view key, const Name& name,
                   bool is_row) {
    model_.is_cut = model_.is_cut || model_.places_.size() >= k_most_places;
    if (model_.is_cut) return nullptr;
    return children.emplace_back(
        &model_.places_.emplace_back(Place{.model = &model_,
                                           .parent = &parent,
                                           .key = key,
                                           .name = &name,
                                           .depth = parent.depth + 1,
                                           .id = mixed(mixed(parent.id, is_row ? 1 : 0), stable_hash(key)),
                                           .word_sum = parent.word_sum + name.word_sum,
                                           .is_row = is_row,
                                           .in_case = parent.in_case,
                                           .in_view = parent.in_view}));
  }

  static void put(Place* place, Value value, Cell parent) {
    if (place == nullptr) return;
    // Of a repeated key, the last counts.
    if (!place->is_row && !place->parents.empty() && place->parents.back() == parent) {
      place->cells.back() = value;
      return;
    }
    place->cells.push_back(value);
    place->parents.push_back(parent);
  }

  /// The label that sets a row apart from its like: it sums them up, or it is a warm-up.
  std::string_view set_apart(Value row, bool may_sum_up) {
    constexpr std::size_t k_leading_labels = 3;
    constexpr std::size_t k_longest_such_label = 14;
    std::size_t labels = 0;
    // A test may be called "all".
    may_sum_up =
        may_sum_up && Fields(row).find([](Value field) { return field.is_number() || field.is_object(); });
    for (const Value field : row) {
      if (field.is_true() && name_of(field).ends_with(words::k_warmup)) return "warmup";
      if (!field.is_string() || ++labels > k_leading_labels || field.text().size() > k_longest_such_label)
        continue;
      const Name& label = model_.names.of(field.text());
      if (label.is(words::k_warmup) || (may_sum_up && sums_up(label) && labels == 1)) return field.text();
    }
    return {};
  }

  void add_items(const Place& place, std::vector<Place*>& children) {
    Place* rows = add_child(place, children, {}, no_name_, true);
    for (Cell cell = 0; cell < place.cells.size(); ++cell) {
      const Value list = place.cells[cell];
      if (!list.is_array()) continue;
      for (const Value item : list) {
        const std::string_view label =
            item.is_object() && list.size() > 1 ? set_apart(item, list.size() > 2) : std::string_view();
        if (label.empty()) {
          put(rows, item, cell);
          continue;
        }
        const auto known =
            std::ranges::find_if(children, [&](const Place* child) { return child->key == label; });
        put(known != children.end() ? *known
                                    : add_child(place, children, label, model_.names.of(label), true),
            item, cell);
      }
    }
    if (place.is_row && place.parent != nullptr && !place.is_keyed) add_tuple_positions(place, children);
  }

  /// In `[[1.5, 0.2], [1.6, 0.3]]`, each position is a column.
  void add_tuple_positions(const Place& place, std::vector<Place*>& children) {
    static constexpr std::array<std::string_view, k_longest_tuple> k_positions{"0", "1", "2", "3",
                                                                               "4", "5", "6", "7"};
    const std::size_t size = place.cells.front().size();
    const auto is_tuple = [&](Value item) {
      return item.is_array() && item.size() == size && item.at(0).is_number();
    };
    if (size < 2 || size > k_longest_tuple || !std::ranges::all_of(place.cells, is_tuple)) return;
    for (std::size_t position = 0; position < size; ++position) {
      Place* column = add_child(place, children, k_positions[position], no_name_, false);
      if (column != nullptr) column->in_view = true;
      for (Cell cell = 0; cell < place.cells.size(); ++cell)
        put(column, place.cells[cell].at(position), cell);
    }
  }

  /// `samples` and `medians` have the same keys, one for each arm, and are no two cases.
  bool has_like_records(Value object) {
    std::array<Value, 2> first_two;
    std::size_t found = 0;
    for (const Value member : object) {
      if (found < 2 && is_one_of(Members::records, member)) first_two[found++] = member;
    }
    if (found < 2 || object.size() > k_few_members) return found == 2;
    auto [a, b] = first_two;
    while (a.is_object() && b.is_object() && a.size() > 0 && b[a.at(0).key()]) {
      b = b[a.at(0).key()];
      a = a.at(0);
    }
    return a == first_two[0] ||
           (a.is_container() == b.is_container() && (!a.is_object() || are_alike(a, b))) || a.is_null() ||
           b.is_null();
  }

  /// Scenarios may each measure something else, and only all say whether they `passed`.
  bool has_an_ending_in_each(Value object) {
    const auto is_in_each = [&](Value field) {
      return field.is_boolean() && ending_named(name_of(field)) != Ending::unknown &&
             !Fields(object).find([&](Value member) { return !member[field.key()]; });
    };
    return object.size() >= k_few_members && object.at(0).is_object() &&
           Fields(object.at(0)).find(is_in_each);
  }

  Members members_of(Value object) {
    if ((is_table(object) && has_like_records(object)) || has_an_ending_in_each(object))
      return Members::records;
    std::size_t lists = 0;
    std::size_t numbers = 0;
    std::size_t numbered = 0;
    for (const Value member : object) {
      const Name& name = name_of(member);
      lists +=
          member.is_array() && !(name.statistic != Statistic::none && name.subject.empty()) &&
                  member.at(0).kind() == object.at(0).at(0).kind() &&
                  (!member.at(0).is_object() || (member.at(0).size() == object.at(0).at(0).size() &&
                                                 member.at(0).at(member.at(0).size() - 1).key() ==
                                                     object.at(0).at(0).at(member.at(0).size() - 1).key())) &&
                  name.unit == name_of(object.at(0)).unit
              ? 1
              : 0;
      numbers +=
          member.is_number() && name.statistic == Statistic::none && name.unit == name_of(object.at(0)).unit
              ? 1
              : 0;
      numbered += member.is_number() && is_numbered(model_.names, name) ? 1 : 0;
    }
    if (object.size() < 2) return Members::fields;
    if (lists == object.size()) return Members::lists;
    // A tokenizer's vocabulary has "average" and "minimum" among its words.
    if (numbers == object.size() || (numbers > k_most_text_members && 10 * numbers > 9 * object.size()))
      return Members::numbers;
    return numbered >= 2 ? Members::numbered_fields : Members::fields;
  }

  bool is_one_of(Members members, Value member) {
    switch (members) {
      case Members::records:
        return member.is_object() && !sums_up(name_of(member));
      case Members::lists:
        return member.is_array();
      case Members::numbers:
        return member.is_number();
      case Members::numbered_fields:
        return member.is_number() && is_numbered(model_.names, name_of(member));
      case Members::fields:
        break;
    }
    return false;
  }

  void add_members(const Place& place, std::vector<Place*>& children) {
    const Value widest = *std::ranges::max_element(place.cells, [](Value a, Value b) {
      return std::pair(a.is_object(), a.size()) < std::pair(b.is_object(), b.size());
    });
    Members members = members_of(widest);
    // The fields of a flat record are no rows, even if all are numbers.
    if (members == Members::numbers && place.is_row && widest.size() <= k_most_text_members)
      members = Members::fields;
    const bool has_cases = members == Members::records || members == Members::lists;
    const bool only_rows = widest.size() > k_most_cases && (has_cases || members == Members::numbers);
    Place* rows = members == Members::fields ? nullptr : add_child(place, children, {}, no_name_, true);
    if (rows != nullptr) {
      rows->is_keyed = true;
      rows->in_view = rows->in_view || !only_rows;
    }
    std::unordered_map<std::string_view, Place*> by_key;
    for (Cell cell = 0; cell < place.cells.size(); ++cell) {
      const Value object = place.cells[cell];
      if (!object.is_object()) continue;
      // Rows mostly repeat their order of keys.
      std::size_t guess = rows != nullptr ? 1 : 0;
      for (const Value member : object) {
        const bool is_row = rows != nullptr && is_one_of(members, member);
        if (is_row) put(rows, member, cell);
        if ((is_row && only_rows) || (member.is_string() && object.size() > k_most_text_members)) continue;
        Place* child =
            guess < children.size() && children[guess]->key == member.key() ? children[guess] : nullptr;
        ++guess;
        if (child == nullptr && cell > 0) {
          for (std::size_t i = by_key.size() + (rows != nullptr ? 1 : 0); i < children.size(); ++i)
            by_key.emplace(children[i]->key, children[i]);
          if (const auto found = by_key.find(member.key()); found != by_key.end()) child = found->second;
        }
        if (child == nullptr) {
          child = add_child(place, children, member.key(), name_of(member), false);
          if (child == nullptr) continue;
          child->is_case = is_row && has_cases;
          child->in_case = child->in_case || child->is_case;
        }
        put(child, member, cell);
      }
    }
  }

  Model& model_;
  const Name& no_name_;
  std::unordered_map<const Document*, std::vector<const Name*>> key_names_;
  const Document* document_ = nullptr;
  const std::vector<const Name*>* current_names_ = nullptr;
  std::uint32_t next_order_ = 0;
};

Model::Model(std::vector<File> files, const Settings& settings)
    : files(std::move(files)), names(settings), serial(next_serial()) {
  const ModelBuilder builder(*this);
}

const Place* Model::with_id(Hash id) const {
  if (by_id_.empty()) {
    by_id_.reserve(places_.size());
    for (const Place& place : places_) by_id_.emplace(place.id, &place);
  }
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second : nullptr;
}

const Place* Model::with_words(Hash word_sum, const Place& like) const {
  if (by_words_.empty()) {
    by_words_.reserve(places_.size());
    for (const Place& place : places_) by_words_.emplace(place.word_sum, &place);
  }
  const Place* first = nullptr;
  for (auto [found, end] = by_words_.equal_range(word_sum); found != end; ++found) {
    const Place& place = *found->second;
    const bool is_like = place.kind == like.kind && place.is_row == like.is_row &&
                         place.in_view == like.in_view && place.depth == like.depth;
    if (is_like && (first == nullptr || place.order < first->order)) first = &place;
  }
  return first;
}

std::span<const Place* const> Directory::around(const Place& place,
                                                std::vector<const Place*>& scratch) const {
  if (std::ssize(all_) <= 2 * k_near_each_side) return all_;
  const auto each_term = [](const Place& of, const auto& use) {
    for (const Place* at = &of; at != nullptr; at = at->parent) {
      for (const Term& term : at->name->terms) {
        if (term.weight != Term::Weight::light || at == of.titled) use(term.stem);
      }
    }
  };
  if (by_term_.empty()) {
    for (const Place* entry : all_) each_term(*entry, [&](Hash term) { by_term_[term].push_back(entry); });
  }
  const std::uint32_t lookup = ++all_.front()->model->memory.lookups;
  const auto add = [&](std::span<const Place* const> places) {
    for (const Place* entry : places) {
      if (std::exchange(entry->last_lookup, lookup) != lookup) scratch.push_back(entry);
    }
  };
  scratch.clear();
  add(nearest(all_, place));
  each_term(place, [&](Hash term) {
    if (const auto found = by_term_.find(term); found != by_term_.end()) add(nearest(found->second, place));
  });

  return scratch;
}

}  // namespace benchaudit::model
