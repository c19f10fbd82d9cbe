// The `pattern` rules: relations that like values show, whatever they are called.
#pragma once

#include "relations/search.h"

namespace benchaudit::pattern {

/// After the other proposers: it searches for the values that they leave open.
void propose(relations::Search& search);
/// Whether one value fits some pattern, to more digits than chance allows.
bool find_rival(relations::Search& search, const relations::Place& claim, relations::Cell cell);

}  // namespace benchaudit::pattern
