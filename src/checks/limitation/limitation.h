// The `limitation` rules: what a receipt says it does not show.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::limitation {

/// Runs last, because it holds the stated limitations against the other findings.
void check(Receipt& receipt);

}  // namespace benchaudit::limitation
