// The `count` rules: declared numbers of things against the things.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::count {

void check(Receipt& receipt);

}  // namespace benchaudit::count
