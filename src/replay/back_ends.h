#pragma once

#include <vector>

#include "replay/bound_claim.h"

namespace benchaudit::replay {

/// Warns of each result that no kernel settled and that strays from the median of its workload.
void compare_back_ends(Receipt& receipt, const std::vector<BoundClaim>& claims,
                       FunctionRef<bool(const BoundClaim&)> settled);

}  // namespace benchaudit::replay
