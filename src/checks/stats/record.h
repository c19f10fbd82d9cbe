// Leaves the series, summaries and bindings found for the checks that follow.
#pragma once

#include "checks/stats/binder.h"
#include "checks/stats/intervals.h"

namespace benchaudit::stats {

/// Empties `blocks` and `bindings`. Also records lists of samples that no statistic summarises.
void record_facts(Receipt& receipt, std::vector<Block>& blocks, Bindings& bindings,
                  const std::unordered_map<std::size_t, Bounds>& intervals, const Declarations& declarations);

}  // namespace benchaudit::stats
