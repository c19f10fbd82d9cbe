#pragma once

namespace benchaudit::kernels {

// gelu(x) = x (1 + tanh(k_gelu_slope (x + k_gelu_cubic x^3))) / 2
inline constexpr double k_gelu_slope = 0.79788456080286535588;  // sqrt(2 / pi)
inline constexpr double k_gelu_cubic = 0.044715;

}  // namespace benchaudit::kernels
