// Radix-4 decimation in frequency. Each lane is a transform of its own, so no butterfly needs a shuffle.
#include "kernels/simd/simd.h"
#include "kernels/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/butterflies.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace benchaudit::kernels::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, k_fft_lanes>;
constexpr std::size_t k_row = 2 * k_fft_lanes;

struct ComplexLanes {
  hn::Vec<Tag> re, im;
};

HWY_INLINE ComplexLanes load(const double* at) {
  return {hn::LoadU(Tag(), at), hn::LoadU(Tag(), at + k_fft_lanes)};
}

HWY_INLINE void store(const ComplexLanes& z, double* at) {
  hn::StoreU(z.re, Tag(), at);
  hn::StoreU(z.im, Tag(), at + k_fft_lanes);
}

HWY_INLINE ComplexLanes plus(const ComplexLanes& a, const ComplexLanes& b) {
  return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
}

HWY_INLINE ComplexLanes minus(const ComplexLanes& a, const ComplexLanes& b) {
  return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
}

template <bool turn>
HWY_INLINE ComplexLanes turned(const ComplexLanes& z, const Complex& root) {
  if (!turn) return z;
  const auto re = hn::Set(Tag(), root.re);
  const auto im = hn::Set(Tag(), root.im);
  return {hn::NegMulAdd(z.im, im, hn::Mul(z.re, re)), hn::MulAdd(z.re, im, hn::Mul(z.im, re))};
}

/// Two radix-2 steps on four rows that are `gap` numbers apart.
template <bool turn>
HWY_INLINE void butterfly(double* row, std::size_t gap, const Complex* roots, std::size_t k) {
  for (double* at = row; at < row + k_fft_lanes; at += hn::Lanes(Tag())) {
    const ComplexLanes a = load(at), b = load(at + gap), c = load(at + 2 * gap), d = load(at + 3 * gap);
    const ComplexLanes even_sum = plus(a, c), even_difference = minus(a, c), odd_sum = plus(b, d);
    const ComplexLanes odd_difference{hn::Sub(b.im, d.im), hn::Sub(d.re, b.re)};  // times -i
    store(plus(even_sum, odd_sum), at);
    store(turned<turn>(minus(even_sum, odd_sum), roots[2 * k]), at + gap);
    store(turned<turn>(plus(even_difference, odd_difference), roots[k]), at + 2 * gap);
    store(turned<turn>(minus(even_difference, odd_difference), roots[3 * k]), at + 3 * gap);
  }
}

HWY_INLINE void last_pair(double* row) {
  for (double* at = row; at < row + k_fft_lanes; at += hn::Lanes(Tag())) {
    const ComplexLanes a = load(at), b = load(at + k_row);
    store(plus(a, b), at);
    store(minus(a, b), at + k_row);
  }
}

/// Depth first, so that each quarter is finished while it is in cache. `n` is at least 8.
void split_in_four(double* rows, std::size_t n, const Complex* roots, std::size_t stride) {
  const std::size_t quarter = n / 4;
  const std::size_t gap = quarter * k_row;
  butterfly<false>(rows, gap, roots, 0);
  for (std::size_t j = 1; j < quarter; ++j) butterfly<true>(rows + j * k_row, gap, roots, j * stride);
  for (double* part = rows; part < rows + 4 * gap; part += gap) {
    if (quarter == 2) {
      last_pair(part);
    } else if (quarter == 4) {
      butterfly<false>(part, k_row, roots, 0);
    } else {
      split_in_four(part, quarter, roots, 4 * stride);
    }
  }
}

void transform_lanes(double* rows, std::size_t n, const Complex* roots) {
  if (n == 2) last_pair(rows);
  if (n == 4) butterfly<false>(rows, k_row, roots, 0);
  if (n > 4) split_in_four(rows, n, roots, 1);
}

}  // namespace benchaudit::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace benchaudit::kernels::simd {

void transform_lanes(double* rows, std::size_t n, const Complex* roots) {
  BENCHAUDIT_DISPATCH(transform_lanes)(rows, n, roots);
}

}  // namespace benchaudit::kernels::simd
#endif
