// Tests a formula that a probe row suggests: first on the screened rows, then on all.
#pragma once

#include "checks/pattern/grid.h"

namespace benchaudit::pattern {

// Each picks as the left side the field that is most likely the computed one, and returns whether it holds.

/// `x = k * y`, or with `inverse` `x = k / y`.
bool try_pair(Grid& grid, Field& x, Field& y, bool inverse);
/// `result = k * x * y`, or with `additive` `result = x + y`.
bool try_triple(Grid& grid, Field& result, Field& x, Field& y, bool additive);
/// Exactly `a = formula(b, c)`.
bool try_formula(Grid& grid, Field& a, derived::Formula formula, const Field& b, const Field& c);

}  // namespace benchaudit::pattern
