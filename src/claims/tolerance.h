// The one tolerance model: a printed number stands for an interval, and intervals propagate through formulas.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "document/document.h"

namespace benchaudit {

/// Relative allowance for the rounding of floating-point sums taken in another order.
inline constexpr double k_float_slack = 1e-9;

/// A best value and the closed range that the true value lies in.
struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;

  static constexpr Interval exact(double value) { return {value, value, value}; }
  static constexpr Interval around(double value, double radius) {
    return {value, value - radius, value + radius};
  }
};

Interval operator+(const Interval& a, const Interval& b);
Interval operator-(const Interval& a, const Interval& b);
Interval operator*(const Interval& a, const Interval& b);
/// Unbounded if `b` holds zero.
Interval operator/(const Interval& a, const Interval& b);

/// Half a unit of the last printed digit.
inline double half_unit(Value number) {
  static constexpr auto k_halves = [] {
    // Long doubles keep the error of the repeated products below a double's last place.
    std::array<double, 256> halves{};
    long double power = 1;
    for (std::size_t i = 0; i < 128; ++i, power *= 10) {
      halves[128 + i] = static_cast<double>(power / 2);
      halves[128 - i] = static_cast<double>(1 / power / 2);
    }
    return halves;
  }();
  return k_halves[number.last_digit() + 128];
}
/// Half a last digit either side. A whole number is rounded like any other; see `Receipt::interval` for
/// counts.
inline Interval printed(Value number) {
  return Interval::around(number.number(), half_unit(number));
}

/// Whether the two share a point, ends and floating-point slack included. Two NaNs or like infinities agree.
bool agrees(const Interval& a, const Interval& b);
/// Whether `a <= b` can hold.
inline bool may_be_at_most(const Interval& a, const Interval& b) {
  return a.low <= b.high || (std::isfinite(a.low - b.high) &&
                             a.low - b.high <= k_float_slack * std::max(std::abs(a.low), std::abs(b.high)));
}

}  // namespace benchaudit
