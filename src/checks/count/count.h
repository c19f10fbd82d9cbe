// The `count` rules: counts against the lists and rows that they count.
#pragma once

#include "relations/search.h"

namespace benchaudit::count {

/// After `stats::propose`, which shows the lists that are samples.
void propose(relations::Search& search);
void check_grids(relations::Search& search);

}  // namespace benchaudit::count
