// The parts of the `derived` rules.
#pragma once

#include "relations/candidates.h"

namespace benchaudit::derived {

using model::Place;
using relations::Search;

/// How many numbers around a claim may be its operands.
inline constexpr std::size_t k_operands_in_reach = 64;

/// Every word on the path to the claim.
inline relations::Terms context_of(const Place& claim) {
  return model::terms_below(claim.owner(), nullptr);
}
/// The factors by which a fraction may be stated, the likeliest first.
std::vector<double> scales_of_a_fraction(const Place& claim);
/// Proposes the relation with each factor, until one holds for every value.
bool propose_scaled(Search& search, const Place& claim, relations::Relation relation,
                    const std::vector<double>& factors);

void propose_comparison(Search& search, const Place& claim);
void propose_rate(Search& search, const Place& claim);
void propose_share(Search& search, const Place& claim);
/// Totals, means of totals, units, efficiencies and confusion metrics.
void propose_definitions(Search& search, const Place& claim);
void propose_roll_up(Search& search, const Place& claim);
bool names_a_comparison(const Name& name);
bool is_comparison_rule(const Rule& rule);

}  // namespace benchaudit::derived
