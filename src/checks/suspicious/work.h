// How much work the row of a time says that it did.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::suspicious {

/// Each is 0 if the row does not say.
struct Work {
  double operations = 0;  ///< Floating-point, stated or from the sizes of a matrix product.
  double bytes = 0;       ///< Moved.
  double items = 0;       ///< The size of the problem, whatever it counts.
};

/// Whether the field is the time of all of its row's work.
bool is_whole_time(const Receipt& receipt, Value field);
/// A row's sizes are its fields, or its key in a map such as `{"matmul": {"4096": {...}}}`.
Work work_of(const Receipt& receipt, Value row);
/// Whether the row is called a look-up, a launch or the like.
bool takes_constant_time(const Receipt& receipt, Value row);

}  // namespace benchaudit::suspicious
