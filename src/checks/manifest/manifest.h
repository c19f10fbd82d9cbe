// The `manifest` rules: digests, sizes and inventories of files.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::manifest {

/// Finds and hashes what the receipt pins, into `Receipt::facts`. Also checks bags and seals.
void find_pins(Receipt& receipt);
/// Judges the pins that history has not settled. `is_changed` under `--changed`.
void judge_pins(Receipt& receipt, bool is_changed = false);
/// Under `--key`: reports that the receipt lies in no bundle with a seal.
void require_seal(Receipt& receipt);

}  // namespace benchaudit::manifest
