// Durations and samples that no clock can have shown.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::stats {

void check_times(Receipt& receipt);

}  // namespace benchaudit::stats
