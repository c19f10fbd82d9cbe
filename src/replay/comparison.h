// Compares a stated tensor with the reference, element by element.
#pragma once

#include <vector>

#include "document/document.h"
#include "kernels/kernel.h"
#include "replay/allowance.h"
#include "util/function_ref.h"

namespace benchaudit::replay {

struct StatedTensor {
  kernels::Tensor tensor;
  Allowance storage;             ///< The rounding of the format that it was dumped in.
  std::vector<double> printing;  ///< The rounding of each element, if they were listed as text.
};

/// Half a unit of the last digit. A bare "0" or "0.0" is how a zero prints, so it is taken as exact.
double printing_of(Value number);
StatedTensor listed_tensor(const std::vector<Value>& numbers);

struct TensorMatch {
  Match worst;  ///< The element that uses most of its tolerance.
  std::size_t worst_index = 0;
  std::size_t outside = 0;
  double max_abs_error = 0;
  double max_printing = 0;
  /// The share of the reference's squares that lies in elements where a zero would have been caught.
  double telling = 0;
  bool needs_printing = false;  ///< Some element agrees only thanks to its few digits.
};

/// `allowed` gives the tolerance of the element at an index.
TensorMatch compare_tensor(const StatedTensor& stated, const kernels::Output& reference,
                           FunctionRef<double(std::size_t)> allowed);

/// How far the nudged runs moved an element, or a reduction.
double spread_of(const kernels::Output& output, const std::vector<const kernels::Output*>& nudged,
                 std::optional<kernels::Reduction> reduction);

}  // namespace benchaudit::replay
