#include "claims/tolerance.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace benchaudit {
namespace {

constexpr double k_unbounded = std::numeric_limits<double>::infinity();

Interval spanning(double value, double a, double b, double c, double d) {
  if (std::isunordered(a, b) || std::isunordered(c, d)) return {value, -k_unbounded, k_unbounded};
  return {value, std::min(std::min(a, b), std::min(c, d)), std::max(std::max(a, b), std::max(c, d))};
}

/// Cutting 1.29 to 1.2 is common. Cutting 0.00195 to 0.001 is no agreement.
constexpr double k_least_units_when_cut = 10;
/// `round(x, 0)` prints 2006.0, and `%.3g` makes 12300 of 12345. Shorter numbers are taken as printed.
constexpr double k_least_units_when_rounded = 100;
/// Whole numbers up to this are exact in a double.
constexpr double k_exact_units = 1e15;
/// Evidence that leaves more room than this, and than two printed digits, could hide a fault that matters.
constexpr double k_sharp_share = 0.025;
constexpr float k_most_bits = 40;
/// A power of two or of ten is one of the few numbers that people choose.
constexpr float k_bits_of_a_round_number = 3;

bool is_whole(double value) {
  return value == std::floor(value);
}

/// The step to which a measured value may have been rounded.
double coarsest_step(Value stated) {
  const double value = std::abs(stated.number());
  double step = 2 * half_unit(stated);
  if (!std::isfinite(value)) return step;
  if (stated.last_digit() < -1) {
    // `round(x, 4)` through `%f` prints 0.438100. One zero is as often chance.
    double units = std::round(value / step);
    if (units > k_exact_units || std::fmod(units, 100) != 0) return step;
    for (; units >= 10 * k_least_units_when_rounded && std::fmod(units, 10) == 0; units /= 10) step *= 10;
    return step;
  }
  while (value >= 10 * step * k_least_units_when_rounded && std::fmod(value, std::max(1.0, 10 * step)) == 0)
    step = std::max(1.0, 10 * step);
  return step;
}

bool is_cut(Value stated, double computed) {
  const double step = 2 * half_unit(stated);
  const double lost = std::copysign(1.0, computed) * (computed - stated.number());
  return std::abs(stated.number()) >= k_least_units_when_cut * step && lost >= 0 && lost < step * (1 - 1e-6);
}

bool measured_value_agrees(Value stated, const Interval& computed) {
  if (agrees(printed(stated), computed) || is_cut(stated, computed.value)) return true;
  const double slack = may_be_single_precision(stated) ? k_single_precision_slack : 0;
  return agrees(
      Interval::around(stated.number(), coarsest_step(stated) / 2 + slack * std::abs(computed.value)),
      computed);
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

bool may_be_single_precision(Value number) {
  const double value = number.number();
  return !number.is_integer() && std::abs(value) < std::numeric_limits<float>::max() &&
         std::abs(static_cast<float>(value) - value) <= std::max(half_unit(number), 1e-15 * std::abs(value));
}

float information(Value number) {
  double value = std::abs(number.number());
  if (!(value > 0) || !std::isfinite(value)) return 0;
  if (!is_whole(value) || value > 1e15)
    return std::min(k_most_bits, static_cast<float>(std::log2(value / (2 * half_unit(number)))));
  const auto plain = static_cast<float>(std::log2(value + 1));
  int exponent = 0;
  if (std::frexp(value, &exponent) == 0.5) return std::min(plain, k_bits_of_a_round_number);
  while (std::fmod(value, 10) == 0) value /= 10;
  return std::min({k_most_bits, plain, k_bits_of_a_round_number + static_cast<float>(std::log2(value))});
}

float information_as_a_fraction(Value number) {
  constexpr double k_largest_denominator = 1e5;
  const double value = std::abs(number.number());
  const double doubt = std::max(half_unit(number), 1e-14 * value);
  // The denominators of its continued fraction.
  double rest = value;
  for (double previous = 0, denominator = 1; !is_whole(value) && denominator < k_largest_denominator;) {
    const double numerator = std::round(value * denominator);
    if (std::abs(value * denominator - numerator) <= denominator * doubt)
      return static_cast<float>(std::log2(4 * denominator * (numerator + 1)));
    rest = 1 / (rest - std::floor(rest));
    previous = std::exchange(denominator, std::floor(rest) * denominator + previous);
  }
  return k_most_bits;
}

Agreement agreement(Value stated, const Interval& computed, bool is_count) {
  const double value = stated.number();
  const double gap = std::abs(value - computed.value);
  const double doubt = (computed.high - computed.low) / 2;
  if (!std::isfinite(gap)) return {.holds = agrees(printed(stated), computed)};
  Agreement result;
  if (is_count && stated.is_integer()) {
    // A quotient may have been rounded up or down. Between whole numbers, no slack may hide a difference of
    // one.
    result.holds = gap < 1 - 1e-6 || (value >= computed.low && value <= computed.high);
    result.is_sharp = is_whole(computed.value) || std::abs(value) >= k_least_units_when_cut;
  } else {
    result.holds = measured_value_agrees(stated, computed);
    // "0" and "1" stand for too much to confirm anything but themselves.
    result.is_sharp = std::abs(value) > 2 * half_unit(stated) || gap <= k_sharp_share * std::abs(value);
  }
  if (!result.holds) return result;
  result.is_sharp =
      result.is_sharp && gap + doubt <= std::max(k_sharp_share * std::abs(value), 4 * half_unit(stated));
  const double width = 2 * std::max(doubt, gap);
  result.bits = information(stated);
  if (width > 0 && result.bits > 0)
    result.bits = std::clamp(static_cast<float>(std::log2(std::abs(value) / width)), 0.0F, result.bits);
  return result;
}

}  // namespace benchaudit
