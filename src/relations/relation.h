// A relation says that a value equals an expression. Checks propose relations; they do not judge them.
#pragma once

#include <string>
#include <vector>

#include "claims/rule.h"
#include "claims/sample.h"
#include "model/route.h"

namespace benchaudit::relations {

using model::Cell;
using model::Hash;
using model::Place;

/// How far the names alone settle a relation.
enum class Fit : std::uint8_t {
  unnamed,    ///< Only values suggest it.
  hinted,     ///< A word or the layout suggests it, among others.
  plausible,  ///< The names fit, and could well mean something else.
  likely,     ///< The names fit it, or one of a few readings that are all proposed.
  exact,      ///< Every word of the names is accounted for, though a program may mean something else by them.
  certain,    ///< The names leave no doubt.
};

/// What is taken from the values that a route selects.
enum class Take : std::uint8_t {
  value,          ///< The only one, or the one that all of them have.
  statistic,      ///< Flags count as 0 and 1.
  weighted_mean,  ///< Of groups, each of which counts as often as it says that it has members.
  first,
  last,
  rows,      ///< Their number.
  distinct,  ///< The number of different ones.
  length,    ///< Of each of these lists: the claim must equal all.
};

/// Samples that honest programs leave out of a statistic.
enum class Omit : std::uint8_t {
  nothing,
  first,         ///< The cold run.
  warmups,       ///< As many as the receipt declares.
  extremes,      ///< The least and the greatest.
  outliers,      ///< Beyond 1.5 interquartile ranges.
  placeholders,  ///< Times of 0 or -1.
  failed_rows,
  outside_window,  ///< Rows whose `t` is not between a `tmin` and a `tmax` near the claim.
};

struct Operand {
  const Place* place = nullptr;
  Take take = Take::value;
  Estimator estimator;
  Omit omit = Omit::nothing;
  model::Filter condition;  ///< Beyond the filters that its route finds.

  /// The same in like files.
  Hash id() const { return model::mixed(place->id, form()) + (condition.theirs ? condition.theirs.id() : 0); }
  /// Of all but its places.
  Hash form() const;
};

inline Operand statistic_of(const Place& column, Statistic statistic) {
  return {&column, Take::statistic, {statistic, 0.5}};
}

/// The field that says how many members the group of each value has; null if there is none.
const Place* size_of_groups(const Place& column);

struct Relation {
  const Rule* rule = nullptr;
  Fit fit = Fit::unnamed;
  /// In postfix: "ab+c/" is (a + b) / c. Letters are the operands and digits themselves. Besides + - * /
  /// there are `|` (absolute value), `>` and `<` (the greater, the lesser), `?` (whether a < b), `&` (both,
  /// for lengths), `^` (no limit, unless it is 0), `%` (the claim's end of the Wilson interval for a share a
  /// of b trials) and `~` (between a and b, which refutes but never verifies).
  std::string formula = "a";
  std::vector<Operand> operands;
  Interval factor = Interval::exact(1);
  /// Relations of other values with an equal entry vouch for this one, as the mean of a list does for its
  /// median.
  std::vector<Hash> kin;
  /// The operands are exactly as printed, as their like values show: a median of whole milliseconds.
  bool has_exact_operands = false;
  /// How many of the values that it holds for were used up in finding it, as by fitting a constant.
  int freedom = 0;
  /// What it took to pick it by value among so many, which its like values must earn back.
  float bits_of_search = 0;

  void add_summand(const Operand& operand) {
    if (!operands.empty()) formula += {static_cast<char>('a' + operands.size()), '+'};
    operands.push_back(operand);
  }
  /// The file, or the like files, that its evidence is in.
  const model::Model& source() const { return *operands.front().place->model; }
  bool only_bounds() const { return formula.back() == '~'; }
  bool is_copy() const {
    return formula == "a" && operands.front().take == Take::value && family_of(rule->id) == "pattern";
  }
  Hash id() const;
};

/// With a factor to choose, some guess gives a wrong value that is a multiple of the right one. Only a
/// percentage or a change of unit is likely enough to clear a value.
bool is_a_scaled_guess(const Place& claim, const Relation& relation);

/// "(a + b) / c" with those texts for the operands. `in_lua` spells functions as packs do.
std::string spell(const Relation& relation, const std::vector<std::string>& operands, bool in_lua = false);
/// For messages: "median(runs[].time_ms)", with the file if it is another.
std::string spell(const Operand& operand, const Place& claim);
/// "median", "p95", "stdev".
std::string spell(const Estimator& estimator);

}  // namespace benchaudit::relations
