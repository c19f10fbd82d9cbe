#include "checks/derived/derived.h"

#include <algorithm>

#include "checks/derived/parts.h"
#include "model/words.h"

namespace benchaudit::derived {

using namespace relations;

std::vector<double> scales_of_a_fraction(const Place& claim) {
  if (claim.title().has(words::k_thousandths)) return {1000};
  return claim.unit.dimension == Dimension::percent ? std::vector<double>{100, 1}
                                                    : std::vector<double>{1, 100};
}

bool propose_scaled(Search& search, const Place& claim, Relation relation,
                    const std::vector<double>& factors) {
  return std::ranges::any_of(factors, [&](double factor) {
    relation.factor = Interval::exact(factor);
    return search.propose(claim, relation);
  });
}

void propose(Search& search) {
  if (search.receipt.covered("derived")) return;
  for (const Place* claim : search.claims()) {
    if (claim->role != model::Role::result || claim->titled->parent == nullptr || claim->is_a_sample_size)
      continue;
    for (const auto propose_kind :
         {propose_definitions, propose_comparison, propose_rate, propose_share, propose_roll_up}) {
      if (search.is_open(*claim)) propose_kind(search, *claim);
    }
  }
}

void review(Search& search) {
  for (const Decision& decision : search.decisions()) {
    const Trial& trial = *decision.trial;
    const std::vector<Operand>& arms = trial.relation.operands;
    const auto is_own_value = [&](const Operand& arm) {
      return arm.take == Take::value && arm.place->model == trial.claim->model;
    };
    if (!is_comparison_rule(*trial.relation.rule) || !trial.outcomes[decision.cell].holds() ||
        arms.size() != 2 || !is_own_value(arms[0]) || !is_own_value(arms[1]))
      continue;
    const Value first = search.evaluator.values(*trial.claim, decision.cell, arms[0]).front();
    const Value second = search.evaluator.values(*trial.claim, decision.cell, arms[1]).front();
    if (first != second) search.receipt.facts.comparisons.push_back({decision.claim(), first, second});
  }
}

}  // namespace benchaudit::derived
