// The `derived` rules: speedups, ratios, percentages, rates and unit conversions.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::derived {

/// Also fills the comparisons of `Receipt::facts`.
void check(Receipt& receipt);

}  // namespace benchaudit::derived
