// Ratios such as "disk_over_memory", whose two sides are the labels of rows in a list beside them.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/derived/equation.h"
#include "checks/derived/evaluator.h"
#include "checks/derived/rules.h"
#include "checks/derived/words.h"

namespace benchaudit::derived {
namespace {

constexpr std::size_t k_most_labelled = 32;

using Label = std::span<const std::string>;

/// The words on either side of "over" or "vs". Empty without one.
std::pair<Label, Label> sides_of(const Receipt& receipt, const Name& name) {
  const auto is_kind = [&](const std::string& word) { return compares(role_of(receipt.name(word))); };
  Label words = name.words;
  if (words.size() > 3 && is_kind(words.front())) words = words.subspan(1);
  if (words.size() > 3 && is_kind(words.back())) words = words.first(words.size() - 1);
  for (std::size_t i = 1; i + 1 < words.size(); ++i) {
    const Name& word = receipt.name(words[i]);
    if (word.is(k_versus_words) || word.is(k_ratio_words)) return {words.first(i), words.subspan(i + 1)};
  }
  return {};
}

/// Missing unless exactly one row has the label.
Value row_labelled(const Receipt& receipt, Value table, Label label) {
  Value found;
  for (const Value row : table) {
    for (std::size_t i = 0; row.is_object() && i < std::min(row.size(), k_most_labelled); ++i) {
      if (!row.at(i).is_string() || row.at(i).text().size() > 2 * k_most_labelled) continue;
      const std::vector<std::string>& words = receipt.name(row.at(i).text()).words;
      if (!std::equal(words.begin(), words.end(), label.begin(), label.end())) continue;
      if (found && found != row) return {};
      found = row;
    }
  }
  return found;
}

/// The two like measurements whose quotient is nearest to the claim, in either direction.
Operands nearest_measurements(const Receipt& receipt, Value claim, Value first, Value second) {
  Operands nearest;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < std::min(first.size(), k_most_labelled); ++i) {
    const Value own = first.at(i);
    const Name& name = receipt.name(own);
    if (name.unit.dimension == Dimension::none || is_scatter(name.statistic)) continue;
    const Value other = second.member(own.key_id());
    for (const Operands pair : {Operands{own, other}, Operands{other, own}}) {
      const double gap = std::abs(std::log(pair.b.number() / pair.c.number() / claim.number()));
      if (gap < least) std::tie(least, nearest) = std::pair(gap, pair);
    }
  }
  return nearest;
}

void check_row_ratio(Receipt& receipt, Value claim, const std::pair<Label, Label>& sides,
                     const FailedRows& failed) {
  for (const Value table : claim.parent()) {
    if (!table.is_array() || table.size() > k_most_labelled) continue;
    const Value first = row_labelled(receipt, table, sides.first);
    const Value second = first ? row_labelled(receipt, table, sides.second) : Value();
    if (!second || first == second) continue;
    const Operands found = nearest_measurements(receipt, claim, first, second);
    if (!found.b) continue;
    Equation equation{.is_named = true};
    equation.add(claim, printed(found.b) / printed(found.c));
    judge_equation(receipt, rule_for(role_of(receipt.name(claim)), nullptr), equation, failed, [&](Value) {
      return Derivation{fmt::format("{} / {} = {} / {}", found.b.pointer(), found.c.pointer(), found.b.text(),
                                    found.c.text()),
                        {found.b, found.c}};
    });
    return;
  }
}

}  // namespace

void check_row_ratios(Receipt& receipt, const FailedRows& failed) {
  for (KeyId key = 1; key < receipt.document.key_count(); ++key) {
    const Name& name = receipt.name(key);
    if (!name.has(k_versus_words) && !name.has(k_ratio_words)) continue;
    const Role role = role_of(name);
    const std::pair<Label, Label> sides = sides_of(receipt, name);
    if (sides.first.empty() || (role != Role::speedup && role != Role::ratio && role != Role::ratio_hint))
      continue;
    for (const std::vector<Value>& claims : like_members(receipt, key)) {
      for (const Value claim : claims) check_row_ratio(receipt, claim, sides, failed);
    }
  }
}

}  // namespace benchaudit::derived
