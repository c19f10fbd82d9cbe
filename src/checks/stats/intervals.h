// Confidence intervals, and the estimates that they belong to.
#pragma once

#include <unordered_map>
#include <vector>

#include "checks/stats/stated.h"

namespace benchaudit::stats {

struct Bounds {
  Value low;
  Value high;
};

/// Warns of each estimate outside its interval, and returns the intervals by the index of their block.
std::unordered_map<std::size_t, Bounds> check_intervals(Receipt& receipt, const std::vector<Block>& blocks);

}  // namespace benchaudit::stats
