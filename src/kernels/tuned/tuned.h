// The tuned versions. Each gives what the plain kernel of its name does, up to rounding, whatever the thread
// count.
#pragma once

#include "kernels/kernel.h"
#include "kernels/matrix.h"

namespace benchaudit::kernels::tuned {

void fir(const Call& call);
void resample(const Call& call);
void gaussian2d(const Call& call);
/// These three need a power of two for the length of a transform.
void fft(const Call& call);
void stft(const Call& call);
void fft_convolve(const Call& call);

/// `image` is [channels, height, width], and `y` has its planned shape.
void conv3x3(const Tensor& image, const Tensor& weights, Tensor& y);
/// Without 16-bit rounding.
void mlp_sgd_in_batch_space(const Call& call);

// The forward passes only.
void rmsnorm(const Call& call);
void layernorm(const Call& call);
void masked_softmax(const Call& call);
void swiglu(const Call& call);
void gelu_residual(const Call& call);
void rope(const Call& call);

void attention(const Call& call);
void garch(const Call& call);
void rolling_sum_squares(const Call& call);

/// In tiles that depend on the sizes alone, shared among the threads.
void multiply(const Product& product);
/// On this thread. The rows of c are `c_step` apart.
void multiply_tile(const Product& product, std::size_t c_step);

}  // namespace benchaudit::kernels::tuned
