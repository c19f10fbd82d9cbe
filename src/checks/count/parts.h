// The four count rules.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::count {

void check_samples(Receipt& receipt);
void check_lengths(Receipt& receipt);
void check_totals(Receipt& receipt);
void check_grids(Receipt& receipt);

/// Whether a pack or an earlier rule has decided the value.
inline bool is_decided(const Receipt& receipt, Value value) {
  return receipt.ledger.has_claim(value, ClaimStatus::verified) ||
         receipt.ledger.has_claim(value, ClaimStatus::refuted);
}

}  // namespace benchaudit::count
