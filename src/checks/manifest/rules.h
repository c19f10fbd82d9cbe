// The `manifest` rules that more than one file reports.
#pragma once

#include "claims/rule.h"

namespace benchaudit::manifest {

extern const BuiltinRule k_digest;
extern const BuiltinRule k_missing;
extern const BuiltinRule k_malformed;
extern const BuiltinRule k_conflict;
extern const BuiltinRule k_convention;
extern const BuiltinRule k_unlisted;
extern const BuiltinRule k_outside;

}  // namespace benchaudit::manifest
