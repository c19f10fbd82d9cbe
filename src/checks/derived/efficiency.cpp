// The efficiency of a parallel run: its speedup over its number of workers.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/derived/equation.h"
#include "checks/derived/words.h"
#include "util/text.h"

namespace benchaudit::derived {
namespace {

const BuiltinRule k_efficiency_rule({
    .id = "derived/efficiency",
    .severity = Severity::warning,
    .summary = "A parallel efficiency is not the speedup over the number of workers",
    .explanation =
        "The number of workers is a count beside the speedup, or the key of its row. The efficiency may be a "
        "fraction or in percent, and relative to the workers of the first row. "
        "`{\"threads\": 8, \"speedup\": 6.00, \"efficiency\": 0.95}` is wrong, since 6 / 8 is 0.75.",
    .remedy = "Compute the efficiency from the speedup that the receipt records.",
});

constexpr std::size_t k_most_worker_counts = 6;

/// The count at the place of `like` in the claim's object; without one, the object's key.
double workers_of(Value claim, Value like) {
  return like ? claim.parent().at(like.index()).number()
              : parse_number(claim.parent().key()).value_or(std::nan(""));
}

void check_like_efficiencies(Receipt& receipt, const std::vector<Value>& claims, const FailedRows& failed) {
  std::vector<Value> speedups;
  std::vector<Value> counts{Value()};
  for (const Value field : claims.back().parent()) {
    const Name& name = receipt.name(field);
    if (field.is_number() && field != claims.back() && role_of(name) == Role::speedup &&
        !is_wish(receipt, field)) {
      speedups.push_back(field);
    } else if (field.is_integer() && name.has(k_worker_words) && counts.size() <= k_most_worker_counts) {
      counts.push_back(field);
    }
  }
  if (speedups.size() != 1) return;
  const auto speedup_of = [&](Value claim) { return claim.parent().at(speedups.front().index()); };
  const bool percent =
      receipt.name(claims.front()).unit.dimension == Dimension::percent || claims.back().number() > 4;
  Equation best;
  Value workers;
  Formula formula;
  for (const Value count : counts) {
    for (const double base : {1.0, workers_of(claims.front(), count)}) {
      for (const double scale : {percent ? 100.0 : 1.0, percent ? 1.0 : 100.0}) {
        const Formula tried{Form::quotient, base * scale};
        if (claims.size() == 1 && base != 1) continue;
        Equation equation;
        for (const Value claim : claims)
          equation.add(claim, tried(printed(speedup_of(claim)), Interval::exact(workers_of(claim, count))));
        if (best.rows.empty() || equation.holding > best.holding)
          std::tie(best, workers, formula) = std::tuple(std::move(equation), count, tried);
      }
    }
  }
  const std::vector<std::string>& subject = receipt.name(claims.front()).subject;
  const bool is_plain = std::all_of(subject.begin(), subject.end(), [&](const std::string& word) {
    return receipt.name(word).is(k_efficiency_words) || receipt.name(word).is(k_worker_words);
  });
  best.is_named = is_plain && (claims.size() > 1 ? best.digits > 0 : workers && counts.size() == 2);
  judge_equation(receipt, k_efficiency_rule, best, failed, [&](Value claim) {
    Derivation derivation{formula.text(speedups.front().key(), (workers ? workers : claim.parent()).key()),
                          {speedup_of(claim)}};
    if (workers) derivation.operands.push_back(claim.parent().at(workers.index()));
    return derivation;
  });
}

}  // namespace

void check_efficiencies(Receipt& receipt, const FailedRows& failed) {
  for (KeyId key = 1; key < receipt.document.key_count(); ++key) {
    if (!receipt.name(key).has(k_efficiency_words)) continue;
    for (const std::vector<Value>& claims : like_members(receipt, key))
      check_like_efficiencies(receipt, claims, failed);
  }
}

}  // namespace benchaudit::derived
