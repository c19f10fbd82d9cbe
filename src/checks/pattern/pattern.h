// The `pattern` rules: rows that break an identity which the other rows keep.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::pattern {

void check(Receipt& receipt);

}  // namespace benchaudit::pattern
