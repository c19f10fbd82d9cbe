// The arithmetic that links one value to one or two others.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "claims/tolerance.h"

namespace benchaudit::derived {

/// Each is multiplied by the formula's factor.
enum class Form : std::uint8_t {
  copy,                  ///< b
  inverse,               ///< 1 / b
  excess,                ///< b - 1
  inverse_drop,          ///< 1 - 1 / b
  product,               ///< b * c
  quotient,              ///< b / c
  quotient_after_first,  ///< (b - 1) / c
  sum,                   ///< b + c
  difference,            ///< b - c
  midpoint,              ///< (b + c) / 2
  drop,                  ///< 1 - b / c
  rise,                  ///< b / c - 1
  part_of_total,         ///< b / (b + c)
};

struct Formula {
  Form form = Form::copy;
  double factor = 1;

  bool is_unary() const { return form < Form::product; }
  Interval operator()(const Interval& b, const Interval& c) const;
  /// In a notation that people and Lua read alike.
  std::string text(std::string_view b, std::string_view c, int factor_digits = 15) const;
};

/// Half the interval's width.
inline double radius(const Interval& interval) {
  return (interval.high - interval.low) / 2;
}

/// Allows for a result that passed through single precision.
Interval with_float_noise(const Interval& interval);

}  // namespace benchaudit::derived
