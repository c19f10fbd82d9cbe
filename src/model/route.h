// Which values of one place go with a value of another: the one way to find rows, in any layout.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "model/model.h"

namespace benchaudit::model {

/// A set of labels.
class Labels {
 public:
  explicit Labels(std::vector<Label> labels);
  bool contains(Label label) const {
    return (sieve_ >> (label % 64U) & 1U) != 0 && std::binary_search(sorted_.begin(), sorted_.end(), label);
  }
  bool may_meet(const Labels& other) const { return (sieve_ & other.sieve_) != 0; }
  std::size_t size() const { return sorted_.size(); }
  std::span<const Label> all() const { return sorted_; }

 private:
  std::vector<Label> sorted_;
  std::uint64_t sieve_ = 0;  ///< One bit for each, which settles most questions about a small set.
};

/// Something that tells rows apart.
struct Axis {
  enum class Reading : std::uint8_t {
    label,      ///< The value itself.
    key,        ///< The row's key in its map, or its file's name.
    varying,    ///< The part of a file's name that like files do not share.
    file,       ///< The name of the file that the value is the path of.
    position,   ///< In its list.
    ending,     ///< How the row ended, by a status, a flag, an exit code or an error text.
    above_one,  ///< Whether the ratio here is more than 1, as a flag.
    presence,   ///< Whether the row has a value here.
  };
  const Place* place = nullptr;
  Reading reading = Reading::label;

  explicit operator bool() const { return place != nullptr; }
  Label at(const Place& from, Cell cell) const;
  /// Of all its cells.
  const Labels& labels() const;
  Hash id() const { return mixed(place->id, static_cast<Hash>(reading)); }
};

/// What `Reading::position`, `ending` and `presence` give.
constexpr Label label_of(Ending ending) {
  return mixed(3, static_cast<Hash>(ending));
}
constexpr Label label_of_position(std::size_t position) {
  return mixed(4, position);
}
inline constexpr Label k_present = mixed(5, 1);

/// Rows must have `label` on the axis, or else the label that the claim has on `mine`.
struct Filter {
  Axis theirs;
  Axis mine;
  Label label = 0;
  bool may_narrow = true;  ///< Whether a label that all the claims share may pick rows besides.
  Hash unpicked_word = 0;  ///< The stem of a word of the claim that picks no rows, though it is a label.
};

struct Join {
  Filter filter;
  double merit;  ///< Negative if the two have one name and no label in common.
};

/// What is known of the labels of one place.
struct PlaceLabels {
  std::array<std::optional<Labels>, static_cast<std::size_t>(Axis::Reading::presence) + 1> by_reading;
  std::vector<Label> of_cells;  ///< Of a place of texts, which take long to spell.
  std::optional<std::vector<Axis>> axes;
  std::unordered_map<Hash, std::vector<Join>> joins;  ///< Of its axes with those of other rows.
  std::unordered_map<Hash, std::size_t> groups;       ///< How many some of its axes part its values into.
};
PlaceLabels& labels_of(const Place& place);

/// The axes of the rows at and above `row`, the nearest first.
const std::vector<Axis>& axes_of(const Place& row);
/// Those of them that only the places below `anchor` have; all if that is null.
std::vector<Axis> axes_of(const Place& row, const Place* anchor);

/// From a place of claims to a place of rows. It goes by keys and labels, and never by the claim's value.
class Route {
 public:
  /// With a `condition` on the claim's own list, it leads to another row of that list.
  Route(const Place& claim, const Place& row, const Filter& condition = {});

  const Place& claim;
  const Place& row;
  const Place* anchor;  ///< What both lie in; null for another file.
  std::vector<Filter> filters;
  /// The words of the claim's path that picked rows, as "fast" does in `fast_median_ms`.
  std::vector<Term> label_terms;
  bool is_mixed = false;        ///< The rows that it gives fall into groups, and nothing says which is meant.
  bool has_groups = false;      ///< Those groups are in one list, and a name tells them apart.
  bool is_narrowed = false;     ///< A label that all the claims share picks some of the rows.
  bool is_by_position = false;  ///< Nothing joins two lists but that they are as long.
  bool is_shared = false;       ///< Several claims get the same rows.
  bool is_conflicting = false;  ///< The two have different values under one key: they are about other things.

  /// The cells of `column`, which lies in `row`, that go with a claim. Returns false if no row does.
  bool select(Cell cell, const Place& column, std::vector<Cell>& cells) const;
  /// Whether `select` fails only for the labels that the claim's own key or the condition asks for. `failed`
  /// is 0 in a group without failures, while a group that has no rows at all says nothing.
  bool has_rows_but_for_its_own_labels(Cell cell) const;
  /// Equal for two claims that get the same rows.
  Hash selection_id(Cell cell) const;

 private:
  friend class RoutePlanner;
  Hash group_of(Cell cell) const;
  void group_rows();

  const Place* level_ = nullptr;  ///< The deepest row that a filter tests.
  Hash id_ = 0;
  const std::unordered_map<Hash, std::vector<Cell>>* groups_ = nullptr;
};

}  // namespace benchaudit::model
