// What must hold between statistics even without their samples.
#pragma once

#include "checks/stats/stated.h"

namespace benchaudit::stats {

/// min <= percentiles, in order, <= max, with the mean between the extremes. Keeping the order verifies
/// nothing.
void check_order(Receipt& receipt, const Block& block);

}  // namespace benchaudit::stats
