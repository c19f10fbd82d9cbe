// The `stats` rules: statistics against their samples, and against each other.
#pragma once

#include "relations/search.h"

namespace benchaudit::stats {

void propose(relations::Search& search);
/// After the judge: checks what needs no samples, and fills the series and summaries of `Receipt::facts`.
void review(relations::Search& search);

}  // namespace benchaudit::stats
