// How the values of two versions of a receipt differ.
#pragma once

#include <vector>

#include "document/document.h"

namespace benchaudit::provenance {

/// One side is missing for a value that was added or removed.
struct ValueChange {
  Value before;
  Value after;
};

/// Formatting, the order of keys and the order of whole rows do not count.
std::vector<ValueChange> value_changes(Value before, Value after);

}  // namespace benchaudit::provenance
