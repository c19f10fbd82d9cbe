// Element-wise and row-wise operations of neural networks.
#include <algorithm>
#include <cmath>

#include "kernels/gelu.h"
#include "kernels/simd/simd.h"
#include "kernels/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/layers.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

#include "kernels/simd/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace benchaudit::kernels::simd::HWY_NAMESPACE {

void normalise(const double* x, const double* weight, const double* bias, double epsilon, std::size_t n,
               double* y) {
  const double mean =
      bias == nullptr ? 0
                      : sum_of(n, [=](auto d, std::size_t i) HWY_ATTR { return hn::LoadU(d, x + i); }) / n;
  const auto centred = [=](auto d, std::size_t i)
                           HWY_ATTR { return hn::Sub(hn::LoadU(d, x + i), hn::Set(d, mean)); };
  const double squares =
      sum_of(n, [=](auto d, std::size_t i) HWY_ATTR { return hn::Mul(centred(d, i), centred(d, i)); });
  const double factor = 1 / std::sqrt(squares / n + epsilon);
  each(n, [=](auto d, std::size_t i) HWY_ATTR {
    const auto offset = bias == nullptr ? hn::Zero(d) : hn::LoadU(d, bias + i);
    hn::StoreU(hn::MulAdd(hn::Mul(centred(d, i), hn::Set(d, factor)), hn::LoadU(d, weight + i), offset), d,
               y + i);
  });
}

double largest_of(const double* x, std::size_t n) {
  const hn::ScalableTag<double> d;
  auto lanes = hn::Set(d, x[0]);
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= n; i += hn::Lanes(d)) lanes = hn::Max(lanes, hn::LoadU(d, x + i));
  double largest = hn::GetLane(hn::MaxOfLanes(d, lanes));
  for (; i < n; ++i) largest = std::max(largest, x[i]);
  return largest;
}

void softmax(const double* x, std::size_t kept, std::size_t n, double* y) {
  const double largest = largest_of(x, kept);
  const double factor = 1 / sum_of(kept, [=](auto d, std::size_t i) HWY_ATTR {
                          const auto power = hn::Exp(d, hn::Sub(hn::LoadU(d, x + i), hn::Set(d, largest)));
                          hn::StoreU(power, d, y + i);
                          return power;
                        });
  each(kept, [=](auto d, std::size_t i)
                 HWY_ATTR { hn::StoreU(hn::Mul(hn::LoadU(d, y + i), hn::Set(d, factor)), d, y + i); });
  std::fill(y + kept, y + n, 0.0);
}

/// x / (1 + e^-z). Highway's exponential is valid up to 706.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> gated(Tag d, hn::Vec<Tag> x, hn::Vec<Tag> z) {
  return hn::Div(x, hn::Add(hn::Set(d, 1.0), hn::Exp(d, hn::Min(hn::Neg(z), hn::Set(d, 700.0)))));
}

void swiglu(const double* x, const double* up, std::size_t n, double* y) {
  each(n, [=](auto d, std::size_t i) HWY_ATTR {
    const auto value = hn::LoadU(d, x + i);
    hn::StoreU(hn::Mul(hn::LoadU(d, up + i), gated(d, value, value)), d, y + i);
  });
}

/// (1 + tanh(z)) / 2 = 1 / (1 + e^-2z)
void gelu_residual(const double* x, const double* residual, std::size_t n, double* y) {
  each(n, [=](auto d, std::size_t i) HWY_ATTR {
    const auto value = hn::LoadU(d, x + i);
    const auto slope = hn::MulAdd(hn::Mul(value, value), hn::Set(d, 2 * k_gelu_slope * k_gelu_cubic),
                                  hn::Set(d, 2 * k_gelu_slope));
    hn::StoreU(hn::Add(hn::LoadU(d, residual + i), gated(d, value, hn::Mul(value, slope))), d, y + i);
  });
}

void rope(const double* x, const double* cosines, const double* sines, std::size_t half, double* y) {
  each(half, [=](auto d, std::size_t i) HWY_ATTR {
    const auto p = hn::LoadU(d, x + i), q = hn::LoadU(d, x + half + i);
    const auto cosine = hn::LoadU(d, cosines + i), sine = hn::LoadU(d, sines + i);
    hn::StoreU(hn::NegMulAdd(q, sine, hn::Mul(p, cosine)), d, y + i);
    hn::StoreU(hn::MulAdd(p, sine, hn::Mul(q, cosine)), d, y + half + i);
  });
}

void adam(const AdamStep& step) {
  const double rate = step.rate / step.first_correction;
  const double correction = 1 / step.second_correction;
  each(step.count, [=](auto d, std::size_t i) HWY_ATTR {
    const auto g = hn::LoadU(d, step.g + i);
    const auto m = hn::MulAdd(hn::Set(d, k_adam_beta1), hn::LoadU(d, step.m + i),
                              hn::Mul(hn::Set(d, 1 - k_adam_beta1), g));
    const auto v = hn::MulAdd(hn::Set(d, k_adam_beta2), hn::LoadU(d, step.v + i),
                              hn::Mul(hn::Set(d, 1 - k_adam_beta2), hn::Mul(g, g)));
    const auto root = hn::Add(hn::Sqrt(hn::Mul(v, hn::Set(d, correction))), hn::Set(d, k_adam_epsilon));
    const auto decayed = hn::Mul(hn::LoadU(d, step.w + i), hn::Set(d, 1 - step.rate * step.decay));
    hn::StoreU(m, d, step.m + i);
    hn::StoreU(v, d, step.v + i);
    hn::StoreU(hn::NegMulAdd(hn::Set(d, rate), hn::Div(m, root), decayed), d, step.w + i);
  });
}

}  // namespace benchaudit::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace benchaudit::kernels::simd {

void normalise(const double* x, const double* weight, const double* bias, double epsilon, std::size_t n,
               double* y) {
  BENCHAUDIT_DISPATCH(normalise)(x, weight, bias, epsilon, n, y);
}

void softmax(const double* x, std::size_t kept, std::size_t n, double* y) {
  BENCHAUDIT_DISPATCH(softmax)(x, kept, n, y);
}

void swiglu(const double* x, const double* up, std::size_t n, double* y) {
  BENCHAUDIT_DISPATCH(swiglu)(x, up, n, y);
}

void gelu_residual(const double* x, const double* residual, std::size_t n, double* y) {
  BENCHAUDIT_DISPATCH(gelu_residual)(x, residual, n, y);
}

void rope(const double* x, const double* cosines, const double* sines, std::size_t half, double* y) {
  BENCHAUDIT_DISPATCH(rope)(x, cosines, sines, half, y);
}

void adam(const AdamStep& step) {
  BENCHAUDIT_DISPATCH(adam)(step);
}

}  // namespace benchaudit::kernels::simd
#endif
