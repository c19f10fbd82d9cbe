// The limitations that a receipt states, in itself or in a file beside it.
#pragma once

#include <vector>

#include "checks/limitation/prose.h"
#include "claims/receipt.h"

namespace benchaudit::limitation {

struct Statement {
  Sentence sentence;
  Value source;  ///< Missing for a sentence of a file beside the receipt.
  Value scope;   ///< The row that it speaks of; missing for the whole receipt.
};

/// Enters the limitations in the receipt's facts, and reports empty and absent ones.
std::vector<Statement> read_statements(Receipt& receipt);

/// Turns the warnings about a run that says it is not to be used into notes.
void soften_withdrawn(Receipt& receipt);

}  // namespace benchaudit::limitation
