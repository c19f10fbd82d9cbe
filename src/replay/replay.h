// The `replay` rules: recorded results against reference kernels.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::replay {

/// Confirms the `replay` blocks that the receipt carries.
void check(Receipt& receipt);

}  // namespace benchaudit::replay
