// The digests of values inside a JSON file.
#pragma once

#include <string>

#include "claims/facts.h"

namespace benchaudit::manifest {

/// Whether the pin's digest is that of the value as programs serialise it for hashing: compact or spaced,
/// with its keys in order or sorted; a string also without quotes.
bool is_digest_of_value(Value value, const Pin& pin);

}  // namespace benchaudit::manifest
