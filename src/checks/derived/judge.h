// Enters the claims of derived values in the ledger.
#pragma once

#include "checks/derived/group.h"

namespace benchaudit::derived {

/// Verifies, refutes or leaves open each claim of the group that no earlier check has settled.
void judge(Receipt& receipt, Evaluator& evaluator, Group& group, const FailedRows& failed);

}  // namespace benchaudit::derived
