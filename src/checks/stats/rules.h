// The rule of each statistic.
#pragma once

#include <string>

#include "checks/stats/stated.h"

namespace benchaudit::stats {

const Rule& rule_of(Statistic statistic);
/// "median", "95th percentile".
std::string describe(const Stated& stated);

}  // namespace benchaudit::stats
