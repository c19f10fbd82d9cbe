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

/// How a stated number fares against what was computed for it.
struct Agreement {
  bool holds = false;
  /// The computed value is sharp enough to have shown a wrong one. A mean of samples that were printed with
  /// one digit is not.
  bool is_sharp = false;
  /// How unlikely it is to hold by chance. Each bit halves the chance.
  float bits = 0;
};

/// The one test of a stated number. A count is exact, unless it stands for a quotient. A measured value
/// allows for what ordinary code prints: rounding, cutting, significant digits and single precision.
Agreement agreement(Value stated, const Interval& computed, bool is_count);
/// The bits of agreement that a number could show at best: few for 0, 1000 and 2.5, many for 2.71828.
float information(Value number);
/// The same, but 0.8333333333 has only the bits of 5 and 6, which many formulas of small counts give.
float information_as_a_fraction(Value number);
/// What a program that works in single precision loses, relative to the value, over a sum of many terms.
inline constexpr double k_single_precision_slack = 4e-6;
/// Whether a `float32` prints as this number.
bool may_be_single_precision(Value number);

}  // namespace benchaudit
