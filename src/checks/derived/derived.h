// The `derived` rules: values whose names say how they follow from others.
#pragma once

#include "relations/search.h"

namespace benchaudit::derived {

void propose(relations::Search& search);
/// After the judge: fills the comparisons of `Receipt::facts`.
void review(relations::Search& search);

}  // namespace benchaudit::derived
