// The types that the elements of a tensor file may have.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace benchaudit::replay {

struct ElementType {
  std::string_view name;
  std::string_view npy_code;  ///< Without the byte order; empty where NumPy has no such type.
  std::string_view safetensors_code;
  std::size_t bytes;
  double roundoff;       ///< Half the gap between 1 and the next number; 0 for integers.
  double smallest_step;  ///< The gap between the smallest numbers.
  /// From little-endian elements.
  void (*decode)(const char* data, std::span<double> values);

  bool is_integer() const { return roundoff == 0; }
};

/// Null if there is none.
const ElementType* element_type_where(std::string_view ElementType::* field, std::string_view value);
/// Also by the names that NumPy and PyTorch give it, as in "torch.float16". Null if there is none.
const ElementType* element_type_named(std::string_view name);

inline constexpr std::string_view k_element_type_names =
    "fp64, fp32, fp16, bf16, fp8_e4m3, fp8_e5m2, bool, int8 to int64, or uint8 to uint64";

}  // namespace benchaudit::replay
