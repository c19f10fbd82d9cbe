#pragma once

#include <cstddef>

namespace benchaudit::kernels {

inline constexpr double k_adam_beta1 = 0.9;
inline constexpr double k_adam_beta2 = 0.999;
inline constexpr double k_adam_epsilon = 1e-8;

/// w -= rate (m / first_correction / (sqrt(v / second_correction) + epsilon) + decay w), after m and v take
/// in g.
struct AdamStep {
  std::size_t count;
  const double* g;
  double* m;
  double* v;
  double* w;
  double rate;
  double decay;
  double first_correction;
  double second_correction;
};

namespace tuned {
void adam(const AdamStep& step);
}

}  // namespace benchaudit::kernels
