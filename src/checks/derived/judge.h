// Enters the claims of derived values in the ledger.
#pragma once

#include "checks/derived/group.h"

namespace benchaudit::derived {

/// Verifies, refutes or leaves open each claim of the group that no earlier check has settled.
void judge(Receipt& receipt, Evaluator& evaluator, Group& group, const FailedRows& failed);

/// Whether an earlier check verified or refuted the value.
inline bool is_settled(const Ledger& ledger, Value value) {
  return ledger.has_claim(value, ClaimStatus::verified) || ledger.has_claim(value, ClaimStatus::refuted);
}

}  // namespace benchaudit::derived
