// The inner loops, vectorised with Highway. Each runs on the calling thread, with the best instruction set.
#pragma once

#include <cstddef>

#include "kernels/adam.h"
#include "kernels/matrix.h"

namespace benchaudit::kernels::simd {

/// out[i out_step + j] (+)= sum_k weights(i, k) source[offsets[k] + j], for j < length.
/// Filters, convolutions and matrix products are all of this form.
struct Combination {
  Matrix weights;
  const double* source;
  const std::ptrdiff_t* offsets;
  std::size_t length;
  double* out;
  std::size_t out_step = 0;
  bool accumulate = false;
};
void combine(const Combination& job);

/// GCC moves a std::complex through memory, and checks its products for infinities.
struct Complex {
  double re, im;
};

/// Transforms run side by side. A row holds the real parts of one element of each, and then the imaginary
/// parts.
inline constexpr std::size_t k_fft_lanes = 4;
/// In place, on a power of two of rows, leaving them in bit-reversed order. roots[k] = e^(-2 pi i k / n).
void transform_lanes(double* rows, std::size_t n, const Complex* roots);

/// y = weight (x - mean) / sqrt(variance + epsilon) + bias. Without a bias, the mean is taken as 0.
void normalise(const double* x, const double* weight, const double* bias, double epsilon, std::size_t n,
               double* y);
/// The softmax of the first `kept` of `n` elements, and 0 for the others. `y` may be `x`.
void softmax(const double* x, std::size_t kept, std::size_t n, double* y);
void swiglu(const double* x, const double* up, std::size_t n, double* y);
void gelu_residual(const double* x, const double* residual, std::size_t n, double* y);
/// One row of 2 `half` elements.
void rope(const double* x, const double* cosines, const double* sines, std::size_t half, double* y);
void adam(const AdamStep& step);

/// The tables of a windowed-sinc interpolator, padded with zero weights to a multiple of `k_widest_vector`.
struct SincTaps {
  std::size_t half_width;
  std::size_t count;
  const double* distance;  ///< half_width - j
  const double* constant;  ///< (-1)^distance / (2 pi)
  const double* cosine;    ///< constant cos(pi distance / half_width)
  const double* sine;      ///< constant sin(pi distance / half_width)
};
inline constexpr std::size_t k_widest_vector = 8;
inline constexpr std::size_t k_block = 256;
/// y[i] interpolates at `fractions[i]` past element `half_width` of `windows[i]`, for at most `k_block`
/// outputs.
void interpolate(const SincTaps& taps, const double* const* windows, const double* fractions, std::size_t n,
                 double* y);

/// Returns the GARCH(1,1) negative log-likelihood of one series, and writes its three derivatives.
double garch(const double* returns, std::size_t n, const double* theta, double* gradient);

}  // namespace benchaudit::kernels::simd
