// Weighted sums of shifted rows, in tiles that fill the vector registers.
#include "kernels/simd/simd.h"
#include "kernels/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/combine.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace benchaudit::kernels::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <std::size_t rows, std::size_t vectors, typename Tag>
void combine_tile(Tag d, const Combination& job, std::size_t row, std::size_t column) {
  const std::size_t lanes = hn::Lanes(d);
  double* out = job.out + row * job.out_step + column;
  hn::Vec<Tag> sums[rows * vectors];
#pragma GCC unroll 16
  for (std::size_t t = 0; t < rows * vectors; ++t) {
    sums[t] =
        job.accumulate ? hn::LoadU(d, out + t / vectors * job.out_step + t % vectors * lanes) : hn::Zero(d);
  }
  const Matrix weights = job.weights.part(row, 0, rows, job.weights.columns);
  const double* source = job.source + column;
  for (std::size_t k = 0; k < weights.columns; ++k) {
    const double* terms = source + job.offsets[k];
#pragma GCC unroll 16
    for (std::size_t t = 0; t < rows * vectors; ++t) {
      sums[t] =
          hn::MulAdd(hn::Set(d, weights(t / vectors, k)), hn::LoadU(d, terms + t % vectors * lanes), sums[t]);
    }
  }
  const std::size_t out_step = job.out_step;
#pragma GCC unroll 16
  for (std::size_t t = 0; t < rows * vectors; ++t)
    hn::StoreU(sums[t], d, out + t / vectors * out_step + t % vectors * lanes);
}

/// Covers rows [first, last) from `column` on with whole tiles, and returns the column that it reached.
template <std::size_t rows, std::size_t vectors, typename Tag>
std::size_t combine_columns(Tag d, const Combination& job, std::size_t first, std::size_t last,
                            std::size_t column) {
  const std::size_t width = vectors * hn::Lanes(d);
  for (; column + width <= job.length; column += width) {
    for (std::size_t row = first; row < last; row += rows) combine_tile<rows, vectors>(d, job, row, column);
  }
  return column;
}

template <std::size_t rows, std::size_t vectors>
void combine_rows(const Combination& job, std::size_t first, std::size_t last) {
  const hn::ScalableTag<double> d;
  std::size_t column = combine_columns<rows, vectors>(d, job, first, last, 0);
  column = combine_columns<rows, 1>(d, job, first, last, column);
  combine_columns<rows, 1>(hn::CappedTag<double, 1>(), job, first, last, column);
}

void combine(const Combination& job) {
  const std::size_t rows = job.weights.rows;
  const std::size_t whole = rows - rows % 4;
  if (whole > 0) combine_rows<4, 3>(job, 0, whole);
  if (rows - whole == 3) {
    combine_rows<3, 3>(job, whole, rows);
  } else if (rows > whole) {
    combine_rows<1, 8>(job, whole, rows);
  }
}

}  // namespace benchaudit::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace benchaudit::kernels::simd {

void combine(const Combination& job) {
  BENCHAUDIT_DISPATCH(combine)(job);
}

}  // namespace benchaudit::kernels::simd
#endif
