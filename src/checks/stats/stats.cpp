#include "checks/stats/stats.h"

namespace benchaudit::stats {

void check(Receipt&) {}

}  // namespace benchaudit::stats
