// The four count rules.
#pragma once

#include <set>

#include "claims/receipt.h"

namespace benchaudit::count {

void check_samples(Receipt& receipt);
void check_lengths(Receipt& receipt);
void check_totals(Receipt& receipt);
void check_grids(Receipt& receipt);

/// The objects with a field which says that a list in them was cut short.
std::set<NodeId> objects_with_cut_lists(const Receipt& receipt);

/// Whether a pack or an earlier rule has decided the value.
inline bool is_decided(const Receipt& receipt, Value value) {
  return receipt.ledger.has_claim(value, ClaimStatus::verified) ||
         receipt.ledger.has_claim(value, ClaimStatus::refuted);
}

}  // namespace benchaudit::count
