// A place is a path through a receipt with a wildcard for each row. The values at one place are like values.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "claims/tolerance.h"
#include "claims/vocabulary.h"
#include "document/document.h"
#include "model/labels.h"

namespace benchaudit::model {

class Model;
struct PlaceLabels;

/// The position of a value among those of its place.
using Cell = std::uint32_t;

enum class Role : std::uint8_t {
  result,
  setting,  ///< Chosen before the run. It may still declare a count.
  limit,    ///< A target, a threshold or a tolerance.
  index,    ///< A run number, a seed, an id or a time stamp.
};

/// How a case ended, as a status or the name of a count says it.
enum class Ending : std::uint8_t { unknown, succeeded, skipped, failed };
Ending ending_named(const Name& name);

/// A small map is there twice: each key is a case with places of its own, and one row place is a view of all
/// of them. Its keys may be labels ("old", "new") or quantities ("ttft", "decode"), and only use can tell.
struct Place {
  const Model* model = nullptr;
  const Place* parent = nullptr;
  std::vector<const Place*> children;
  std::string_view key;        ///< Empty for rows, unless they are set apart by a label such as "total".
  const Name* name = nullptr;  ///< Of `key`.
  std::uint32_t depth = 0;
  std::uint32_t order = 0;  ///< Places that are near in the file are near in this order.
  Hash id = 0;              ///< Of the path, so it is the same in like files.
  Hash word_sum = 0;        ///< Of the words of the path.

  std::vector<Value> cells;   ///< In source order.
  std::vector<Cell> parents;  ///< For each cell, the cell of `parent` that holds it.
  Kind kind = Kind::null;     ///< That of most cells that are not null.

  bool is_row = false;    ///< Its cells are the items of lists or the members of maps. The root is a row.
  bool is_keyed = false;  ///< A row of a map.
  bool is_case = false;   ///< One key of a small map.
  bool in_case = false;   ///< It or a place above it is a case.
  bool in_view = false;   ///< Its values are also at another place.
  const Place* own_case = nullptr;  ///< The nearest case at or above it.
  const Place* row = nullptr;       ///< The nearest row at or above it.

  // What its values mean, by the keys of its path.
  const Place* titled = nullptr;  ///< The nearest place at or above it that has a key.
  Role role = Role::result;
  Unit unit;
  bool is_time = false;
  bool is_whole = false;          ///< Every number is printed without a point.
  bool is_count = false;          ///< Whole numbers that are exact: counts and sizes.
  bool is_a_sample_size = false;  ///< `p50_s_n` is the number of runs behind `p50_s_mean`, and no time.
  Statistic statistic = Statistic::none;
  double fraction = 0;
  const Place* statistic_at =
      nullptr;  ///< Whose key names the statistic: `medians` in `medians.fast.wall_s`.

  mutable std::uint32_t last_lookup = 0;        ///< Of its model, so that a lookup lists it once.
  mutable std::shared_ptr<PlaceLabels> labels;  ///< Worked out on first use.

  const Name& title() const { return *titled->name; }
  /// The object that holds its key. A file that is a bare list or map of numbers is its own.
  const Place& owner() const { return titled->parent != nullptr ? *titled->parent : *titled; }
  bool is_number() const { return kind == Kind::number; }
  /// Whether its values are items of lists, or lie in such items.
  bool is_repeated() const { return row->parent != nullptr; }
  bool lies_within(const Place& other) const;
  /// The member of that key; null if there is none.
  const Place* child(std::string_view member) const;
  /// The place of its items, or of the members of a map; null if it is no container of rows.
  const Place* rows() const;
  /// The first member of the same object that passes `test`; null if there is none.
  const Place* sibling(const auto& test) const {
    for (const Place* other : siblings()) {
      if (other != this && !other->is_row && test(*other)) return other;
    }
    return nullptr;
  }
  /// Itself and the nearest members of the same object: an object may have thousands.
  std::span<const Place* const> siblings() const;
  /// The range that a number of this place stands for.
  Interval interval(Value number) const {
    return is_count ? Interval::exact(number.number()) : printed(number);
  }
  /// For messages: "runs[].time_ms".
  std::string path(const Place* below = nullptr) const;

  /// The cell of `ancestor` that holds `cell`.
  Cell above(Cell cell, const Place& ancestor) const;
  /// The cells that lie in the cells from `first` to before `last` of `ancestor`, as such a pair.
  std::pair<Cell, Cell> within(const Place& ancestor, Cell first, Cell last) const;
};

/// Whether the two lie in different cases of one map.
inline bool are_in_rival_cases(const Place& a, const Place& b) {
  for (const Place* mine = a.own_case; mine != nullptr; mine = mine->parent->own_case) {
    for (const Place* theirs = b.own_case; theirs != nullptr; theirs = theirs->parent->own_case) {
      if (mine->parent == theirs->parent) {
        if (mine != theirs) return true;
        break;
      }
    }
  }
  return false;
}

/// Null for places of two models.
const Place* common_ancestor(const Place& a, const Place& b);
/// The one value of `to` that goes with a cell of `from`: in the same row, in a row above it, or at the same
/// position of a parallel list. Missing if there is none.
Value beside(const Place& from, Cell cell, const Place& to);
/// Whether `beside` can lead from the one to the other.
bool is_beside(const Place& from, const Place& to);

}  // namespace benchaudit::model
