// The ways in which a receipt lists the samples of one quantity, other than as a column.
#pragma once

#include <vector>

#include "claims/receipt.h"

namespace benchaudit::stats {

/// A list of numbers, or of lists of numbers, that its key does not rule out as samples. It may be empty.
bool is_number_list(const Receipt& receipt, Value value);
/// An object of nothing but numbers, keyed by seed or by run: `"per_seed": {"42": 0.81, "7": 0.83}`.
bool is_number_map(const Receipt& receipt, Value value);
/// The fields `run1`, `run2` and so on of an object. Empty unless there are several, all named alike.
std::vector<Value> numbered_fields(const Receipt& receipt, Value object);
/// Whether any object could have such fields.
bool has_numbered_keys(const Receipt& receipt);
/// Appends the numbers of a cell or a list, however nested; nulls are passed over.
void append_numbers(Value value, std::vector<Value>& numbers);

}  // namespace benchaudit::stats
