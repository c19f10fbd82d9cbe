#include "claims/tolerance.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

namespace benchaudit {
namespace {

constexpr double k_unbounded = std::numeric_limits<double>::infinity();

Interval spanning(double value, std::initializer_list<double> corners) {
  if (std::any_of(corners.begin(), corners.end(), [](double c) { return std::isnan(c); })) {
    return {value, -k_unbounded, k_unbounded};
  }
  return {value, std::min(corners), std::max(corners)};
}

}  // namespace

Interval operator+(const Interval& a, const Interval& b) {
  // A difference of near-equal values keeps the rounding error of its operands.
  const double rounding = 4e-16 * (std::abs(a.value) + std::abs(b.value));
  return spanning(a.value + b.value, {a.low + b.low - rounding, a.high + b.high + rounding});
}

Interval operator-(const Interval& a, const Interval& b) {
  return a + Interval{-b.value, -b.high, -b.low};
}

Interval operator*(const Interval& a, const Interval& b) {
  return spanning(a.value * b.value, {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
}

Interval operator/(const Interval& a, const Interval& b) {
  if (b.low <= 0 && b.high >= 0) return {a.value / b.value, -k_unbounded, k_unbounded};
  return spanning(a.value / b.value, {a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high});
}

double half_unit(Value number) {
  static const std::array<double, 256> halves = [] {
    std::array<double, 256> table{};
    for (int i = 0; i < 256; ++i) table[i] = 0.5 * std::pow(10.0, i - 128);
    return table;
  }();
  return halves[number.last_digit() + 128];
}

Interval printed(Value number) {
  return Interval::around(number.number(), half_unit(number));
}

bool may_be_at_most(const Interval& a, const Interval& b) {
  return a.low <= b.high || (std::isfinite(a.low - b.high) &&
                             a.low - b.high <= k_float_slack * std::max(std::abs(a.low), std::abs(b.high)));
}

bool agrees(const Interval& a, const Interval& b) {
  if (std::isnan(a.value) && std::isnan(b.value)) return true;
  return may_be_at_most(a, b) && may_be_at_most(b, a);
}

}  // namespace benchaudit
