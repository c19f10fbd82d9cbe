#pragma once

#include "claims/receipt.h"
#include "replay/block.h"
#include "replay/reference.h"

namespace benchaudit::replay {

/// Enters one claim of a block in the ledger. Throws `Obstacle` or `BlockMistake`.
void judge_claim(Receipt& receipt, const Block& block, const BlockClaim& claim, Reference& reference);

}  // namespace benchaudit::replay
