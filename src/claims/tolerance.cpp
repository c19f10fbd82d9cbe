#include "claims/tolerance.h"

#include <algorithm>
#include <cmath>

namespace benchaudit {
namespace {

constexpr double k_unbounded = std::numeric_limits<double>::infinity();

Interval spanning(double value, double a, double b, double c, double d) {
  if (std::isunordered(a, b) || std::isunordered(c, d)) return {value, -k_unbounded, k_unbounded};
  return {value, std::min(std::min(a, b), std::min(c, d)), std::max(std::max(a, b), std::max(c, d))};
}

}  // namespace

Interval operator+(const Interval& a, const Interval& b) {
  // A difference of near-equal values keeps the rounding error of its operands.
  const double rounding = 4e-16 * (std::abs(a.value) + std::abs(b.value));
  const double low = a.low + b.low - rounding;
  const double high = a.high + b.high + rounding;
  return spanning(a.value + b.value, low, high, low, high);
}

Interval operator-(const Interval& a, const Interval& b) {
  return a + Interval{-b.value, -b.high, -b.low};
}

Interval operator*(const Interval& a, const Interval& b) {
  return spanning(a.value * b.value, a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
}

Interval operator/(const Interval& a, const Interval& b) {
  if (b.low <= 0 && b.high >= 0) return {a.value / b.value, -k_unbounded, k_unbounded};
  return spanning(a.value / b.value, a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
}

bool agrees(const Interval& a, const Interval& b) {
  if (std::isnan(a.value) && std::isnan(b.value)) return true;
  return may_be_at_most(a, b) && may_be_at_most(b, a);
}

}  // namespace benchaudit
