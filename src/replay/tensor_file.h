// Tensors as people save them: .npy, .npz, .safetensors, and raw little-endian dumps in row-major order.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "benchaudit/status.h"
#include "kernels/tensor.h"
#include "read/read.h"
#include "replay/element_type.h"
#include "source/source.h"
#include "util/function_ref.h"

namespace benchaudit::replay {

/// The file may well be right, but it is of a kind that is not read.
struct UnsupportedFile : Error {
  using Error::Error;
};

struct StoredTensor {
  kernels::Tensor tensor;
  const ElementType* type = nullptr;
};

struct TensorRequest {
  std::string_view member;  ///< Needed where the file has several.
  /// That of a raw dump. It also gives meaning to the bits in a .npy file of a type that NumPy lacks.
  const ElementType* type = nullptr;
  /// The file must be flat or have this shape, axes of 1 aside. Without one, a raw dump is flat.
  std::optional<kernels::Shape> shape;
};

/// The format is recognised by content. Every method throws `Error`, whose message starts with "it".
class TensorFile {
 public:
  TensorFile(std::string_view path, std::string bytes);

  /// Empty unless the file names its tensors.
  const std::vector<std::string>& members() const { return members_; }
  /// `afford` is told the bytes that are about to be taken, and may throw.
  StoredTensor read(const TensorRequest& request, FunctionRef<void(double)> afford) const;

 private:
  std::string path_;
  std::string bytes_;
  SourcePtr archive_;     ///< Of a .npz file.
  read::Reading header_;  ///< Of a .safetensors file.
  std::vector<std::string> members_;
};

/// As little-endian float64.
std::string encode_npy(const kernels::Tensor& tensor);

}  // namespace benchaudit::replay
