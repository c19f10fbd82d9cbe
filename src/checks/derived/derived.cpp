#include "checks/derived/derived.h"

#include <algorithm>

#include "checks/derived/conversions.h"
#include "checks/derived/equation.h"
#include "checks/derived/judge.h"
#include "checks/derived/near_misses.h"

namespace benchaudit::derived {

void check(Receipt& receipt) {
  if (receipt.covered("derived")) return;
  Evaluator evaluator(receipt);
  const FailedRows failed(receipt);
  check_row_ratios(receipt, failed);
  check_efficiencies(receipt, failed);
  const std::vector<std::vector<Claim>> like_claims = find_claims(receipt);
  NearMisses near_misses;
  for (const std::vector<Claim>& claims : like_claims) {
    const auto settled = [&](const Claim& claim) { return receipt.ledger.is_settled(claim.value); };
    // A settled relative comparison is still bound, because later checks need its arms.
    const Role role = claims.front().role;
    const bool has_arms = compares(role) && role != Role::difference;
    if (!has_arms && std::all_of(claims.begin(), claims.end(), settled)) continue;
    Group group(receipt, evaluator, claims);
    judge(receipt, evaluator, group, failed);
    near_misses.add(receipt, std::move(group));
  }
  near_misses.judge(receipt, evaluator, failed);
  check_conversions(receipt);
  check_totals(receipt, failed);
  check_confusion(receipt, failed);
  check_roll_ups(receipt, failed);
}

}  // namespace benchaudit::derived
