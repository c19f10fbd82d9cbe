// The `provenance` rules: a receipt against the history of its repository.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::provenance {

/// Checks the commits recorded, and settles the pins that history explains.
void check(Receipt& receipt);

}  // namespace benchaudit::provenance
