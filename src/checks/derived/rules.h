// The rules under which derived values are entered.
#pragma once

#include "checks/derived/reading.h"
#include "claims/rule.h"

namespace benchaudit::derived {

extern const BuiltinRule k_bound_rule;

/// `reading` may be null.
const Rule& rule_for(Role role, const Reading* reading);

}  // namespace benchaudit::derived
