// The one tolerance model: a printed number stands for an interval, and intervals propagate through formulas.
#pragma once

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
double half_unit(Value number);
/// Half a last digit either side. A whole number is rounded like any other; see `Receipt::interval` for
/// counts.
Interval printed(Value number);

/// Whether the two share a point, ends and floating-point slack included. Two NaNs or like infinities agree.
bool agrees(const Interval& a, const Interval& b);
/// Whether `a <= b` can hold.
bool may_be_at_most(const Interval& a, const Interval& b);

}  // namespace benchaudit
