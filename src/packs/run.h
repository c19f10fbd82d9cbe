// Runs one pack on one receipt.
#pragma once

#include "claims/receipt.h"
#include "packs/pack.h"

namespace benchaudit::packs {

/// A failure of the pack, a limit included, becomes a finding against the receipt.
void run_pack(const Pack& pack, Receipt& receipt);

}  // namespace benchaudit::packs
