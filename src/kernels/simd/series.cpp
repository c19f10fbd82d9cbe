// Loops over long series that need sines or logarithms.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "kernels/simd/simd.h"
#include "kernels/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/series.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

#include "kernels/simd/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace benchaudit::kernels::simd::HWY_NAMESPACE {

using Block = std::array<double, k_block>;
using std::numbers::pi;

/// At distance m + f, sin(pi (m + f)) = (-1)^m sin(pi f) and the window follows from the angle sum, so an
/// output needs three sines, and not two for each tap.
void interpolate(const SincTaps& taps, const double* const* windows, const double* fractions, std::size_t n,
                 double* y) {
  Block wave, cosine, sine;
  each(n, [&](auto d, std::size_t i) HWY_ATTR {
    const auto f = hn::LoadU(d, fractions + i);
    // Near f = 1 the sine is divided by 1 - f, and must keep its relative accuracy.
    hn::StoreU(hn::Sin(d, hn::Mul(hn::Set(d, pi), hn::Min(f, hn::Sub(hn::Set(d, 1.0), f)))), d, &wave[i]);
    const auto angle = hn::Mul(f, hn::Set(d, pi / taps.half_width));
    hn::StoreU(hn::Cos(d, angle), d, &cosine[i]);
    hn::StoreU(hn::Sin(d, angle), d, &sine[i]);
  });
  for (std::size_t i = 0; i < n; ++i) {
    const double* x = windows[i];
    const auto term = [&](auto d, std::size_t j) HWY_ATTR {
      const auto turned =
          hn::MulAdd(hn::LoadU(d, taps.cosine + j), hn::Set(d, cosine[i]), hn::LoadU(d, taps.constant + j));
      const auto window = hn::NegMulAdd(hn::LoadU(d, taps.sine + j), hn::Set(d, sine[i]), turned);
      return hn::Div(hn::Mul(hn::LoadU(d, x + j), window),
                     hn::Add(hn::LoadU(d, taps.distance + j), hn::Set(d, fractions[i])));
    };
    y[i] = fractions[i] == 0 ? x[taps.half_width] : wave[i] * sum_of(taps.count, term);
  }
}

double dot(const double* a, const double* b, std::size_t n) {
  return sum_of(
      n, [=](auto d, std::size_t i) HWY_ATTR { return hn::Mul(hn::LoadU(d, a + i), hn::LoadU(d, b + i)); });
}

/// The recurrences are serial but cheap. They fill a block, and the logarithms and divisions then run in
/// vectors.
double garch(const double* returns, std::size_t n, const double* theta, double* gradient) {
  const double omega = theta[0], alpha = theta[1], beta = theta[2];
  double h = dot(returns, returns, n) / n;
  double by_omega = 0, by_alpha = 0, by_beta = 0;
  double total = n * std::log(2 * pi);
  std::fill_n(gradient, 3, 0.0);
  Block variance, slope;
  std::array<Block, 3> by;
  for (const double* r = returns; r < returns + n;) {
    const std::size_t count = std::min<std::size_t>(k_block, returns + n - r);
    for (std::size_t t = 0; t < count; ++t) {
      const double square = r[t] * r[t];
      variance[t] = h;
      by[0][t] = by_omega;
      by[1][t] = by_alpha;
      by[2][t] = by_beta;
      by_omega = 1 + beta * by_omega;
      by_alpha = square + beta * by_alpha;
      by_beta = h + beta * by_beta;
      h = omega + alpha * square + beta * h;
    }
    total += sum_of(count, [&](auto d, std::size_t t) HWY_ATTR {
      const auto value = hn::LoadU(d, &variance[t]);
      const auto inverse = hn::Div(hn::Set(d, 1.0), value);
      const auto ratio = hn::Mul(hn::Mul(hn::LoadU(d, r + t), hn::LoadU(d, r + t)), inverse);
      hn::StoreU(hn::NegMulAdd(ratio, inverse, inverse), d, &slope[t]);
      return hn::Add(hn::Log(d, value), ratio);
    });
    for (std::size_t i = 0; i < 3; ++i) gradient[i] += dot(slope.data(), by[i].data(), count) / 2;
    r += count;
  }
  // Highway's logarithm of infinity is finite.
  return std::isinf(h) ? h : total / 2;
}

}  // namespace benchaudit::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace benchaudit::kernels::simd {

void interpolate(const SincTaps& taps, const double* const* windows, const double* fractions, std::size_t n,
                 double* y) {
  BENCHAUDIT_DISPATCH(interpolate)(taps, windows, fractions, n, y);
}

double garch(const double* returns, std::size_t n, const double* theta, double* gradient) {
  return BENCHAUDIT_DISPATCH(garch)(returns, n, theta, gradient);
}

}  // namespace benchaudit::kernels::simd
#endif
