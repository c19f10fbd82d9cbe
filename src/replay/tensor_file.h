// Tensors as bytes: NumPy's .npy format, and raw little-endian dumps in row-major order.
#pragma once

#include <string>
#include <string_view>

#include "kernels/precision.h"
#include "kernels/tensor.h"
#include "util/result.h"

namespace benchaudit::replay {

struct StoredTensor {
  kernels::Tensor tensor;
  kernels::Precision precision = kernels::Precision::fp64;  ///< Of the elements in the file.
};

/// fp64, fp32, fp16, bf16, int32 or int64.
bool is_element_type(std::string_view name);

/// A .npy file is recognised by its content and states its own type, except that "bf16" reads any 2-byte
/// integers or voids as that. A raw dump is read as `type`. The file must be flat or have `shape`, axes of 1
/// aside.
Result<StoredTensor> decode_tensor(std::string_view bytes, std::string_view type,
                                   const kernels::Shape& shape);

/// As little-endian float64.
std::string encode_npy(const kernels::Tensor& tensor);

}  // namespace benchaudit::replay
