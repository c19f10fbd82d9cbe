// Loops over arrays of any length. Highway includes this once per instruction set, hence the toggled guard.
#if defined(BENCHAUDIT_KERNELS_LOOPS) == defined(HWY_TARGET_TOGGLE)
#ifdef BENCHAUDIT_KERNELS_LOOPS
#undef BENCHAUDIT_KERNELS_LOOPS
#else
#define BENCHAUDIT_KERNELS_LOOPS
#endif

#include <hwy/highway.h>
// Only after highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace benchaudit::kernels::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Calls `body(tag, i)` on whole vectors, and then on the single elements that are left.
template <typename Body>
HWY_INLINE void each(std::size_t n, const Body& body) {
  const hn::ScalableTag<double> d;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= n; i += hn::Lanes(d)) body(d, i);
  for (; i < n; ++i) body(hn::CappedTag<double, 1>(), i);
}

/// The sum of `term(tag, i)`, taken as in `each`.
template <typename Term>
HWY_INLINE double sum_of(std::size_t n, const Term& term) {
  const hn::ScalableTag<double> d;
  auto sums = hn::Zero(d);
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= n; i += hn::Lanes(d)) sums = hn::Add(sums, term(d, i));
  double sum = hn::GetLane(hn::SumOfLanes(d, sums));
  for (; i < n; ++i) sum += hn::GetLane(term(hn::CappedTag<double, 1>(), i));
  return sum;
}

}  // namespace benchaudit::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
