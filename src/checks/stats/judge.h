// Enters each stated statistic in the ledger.
#pragma once

#include <vector>

#include "checks/stats/binder.h"

namespace benchaudit::stats {

void judge(Receipt& receipt, const std::vector<Block>& blocks, Bindings& bindings,
           const Declarations& declarations);

}  // namespace benchaudit::stats
