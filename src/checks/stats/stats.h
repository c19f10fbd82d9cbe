// The `stats` rules: statistics against their samples, and against each other.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::stats {

/// Also fills the series, summaries and bindings of `Receipt::facts`.
void check(Receipt& receipt);

}  // namespace benchaudit::stats
