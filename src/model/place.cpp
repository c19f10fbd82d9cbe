#include "model/place.h"

#include <algorithm>

#include "model/words.h"
#include "util/text.h"

namespace benchaudit::model {
namespace {

constexpr std::ptrdiff_t k_siblings_each_side = 96;

/// `{"arm": ["a", "b"], "ms": [1.5, 2.5]}` is a table by columns.
bool are_parallel(const Place& a, const Place& b) {
  if (a.parent == nullptr || b.parent == nullptr || !a.is_row || !b.is_row || a.is_keyed || b.is_keyed)
    return false;
  return a.parent->row == b.parent->row && a.kind != Kind::object && a.kind != Kind::array &&
         b.kind != Kind::array && a.cells.size() == b.cells.size() && a.cells.size() > a.parent->cells.size();
}

}  // namespace

Ending ending_named(const Name& name) {
  if (name.has(words::k_skipped)) return Ending::skipped;
  if (name.has(words::k_failed) || name.has(words::k_errored) || name.has(words::k_timed_out) ||
      name.has(words::k_bad_status))
    return Ending::failed;
  if (!name.has(words::k_succeeded) && !name.has(words::k_finished)) return Ending::unknown;
  return name.has(words::k_negation) ? Ending::failed : Ending::succeeded;
}

bool Place::lies_within(const Place& other) const {
  const Place* place = this;
  while (place->depth > other.depth) place = place->parent;
  return place == &other;
}

const Place* Place::child(std::string_view member) const {
  const auto found = std::ranges::find_if(
      children, [&](const Place* place) { return !place->is_row && place->key == member; });
  return found != children.end() ? *found : nullptr;
}

const Place* Place::rows() const {
  return !children.empty() && children.front()->is_row && children.front()->key.empty() ? children.front()
                                                                                        : nullptr;
}

std::span<const Place* const> Place::siblings() const {
  if (parent == nullptr) return {};
  const std::vector<const Place*>& all = parent->children;
  if (std::ssize(all) <= 2 * k_siblings_each_side) return all;
  const auto self =
      std::ranges::partition_point(all, [&](const Place* other) { return other->order < order; });
  return {self - std::min(k_siblings_each_side, self - all.begin()),
          self + std::min(k_siblings_each_side, all.end() - self)};
}

std::string Place::path(const Place* below) const {
  if (parent == nullptr || this == below) return {};
  const std::string before = parent->path(below);
  if (is_row) return before + (is_keyed ? (before.empty() ? "*" : ".*") : '[' + clip(key, 40) + ']');
  return before + (before.empty() ? "" : ".") + clip(key, 60);
}

Cell Place::above(Cell cell, const Place& ancestor) const {
  for (const Place* place = this; place != &ancestor; place = place->parent) cell = place->parents[cell];
  return cell;
}

std::pair<Cell, Cell> Place::within(const Place& ancestor, Cell first, Cell last) const {
  if (this == &ancestor) return {first, last};
  const auto [from, to] = parent->within(ancestor, first, last);
  if (!is_row && cells.size() == parent->cells.size()) return {from, to};
  const auto begin = std::lower_bound(parents.begin(), parents.end(), from);
  const auto end = std::lower_bound(begin, parents.end(), to);
  return {static_cast<Cell>(begin - parents.begin()), static_cast<Cell>(end - parents.begin())};
}

const Place* common_ancestor(const Place& a, const Place& b) {
  if (a.model != b.model) return nullptr;
  const Place* left = &a;
  const Place* right = &b;
  while (left != right) {
    const Place*& deeper = left->depth >= right->depth ? left : right;
    deeper = deeper->parent;
  }
  return left;
}

bool is_beside(const Place& from, const Place& to) {
  return from.model == to.model && (from.lies_within(*to.row) || are_parallel(*from.row, *to.row));
}

Value beside(const Place& from, Cell cell, const Place& to) {
  if (from.model != to.model) return {};
  const bool contained = from.lies_within(*to.row);
  if (!contained && !are_parallel(*from.row, *to.row)) return {};
  const Cell row = from.above(cell, contained ? *to.row : *from.row);
  const auto [first, last] = to.within(*to.row, row, row + 1);
  return first < last ? to.cells[first] : Value();
}

}  // namespace benchaudit::model
