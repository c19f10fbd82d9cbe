// Spells the relations that the judge accepted in a trusted receipt as proposals for checks.
#pragma once

#include "claims/receipt.h"
#include "learn/check.h"

namespace benchaudit::learn {

void propose_checks(const Receipt& receipt, Proposals& proposals);

}  // namespace benchaudit::learn
