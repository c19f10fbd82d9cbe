// Repeated keys, non-finite numbers and numbers in quotes, in any format.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::input {

void check_values(Receipt& receipt, const Rule& repaired);

}  // namespace benchaudit::input
