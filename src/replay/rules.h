// The rules of the family. Pack bindings and replay blocks share them.
#pragma once

#include <string_view>

#include "claims/receipt.h"

namespace benchaudit::replay {

extern const BuiltinRule k_value;
extern const BuiltinRule k_tensor;
extern const BuiltinRule k_workload_misfit;
extern const BuiltinRule k_back_ends;
extern const BuiltinRule k_loose_tolerance;
extern const BuiltinRule k_invalid_block;
extern const BuiltinRule k_pinned_file;
extern const BuiltinRule k_program;
extern const BuiltinRule k_over_budget;
extern const BuiltinRule k_unconfirmed;
extern const BuiltinRule k_formula;
extern const BuiltinRule k_device;
extern const BuiltinRule k_other_workload;
extern const BuiltinRule k_flops;

inline constexpr std::string_view k_switched_off = "replay is switched off (--no-replay)";

/// False if the settings switch off replay, or every rule that needs a kernel.
bool replay_wanted(const Settings& settings);

}  // namespace benchaudit::replay
