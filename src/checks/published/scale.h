// From the unit of a receipt's value to that of a page's number.
#pragma once

#include <boost/container/static_vector.hpp>

#include "checks/published/evidence.h"

namespace benchaudit::published {

/// What the units leave open, and one column settles for all its cells.
struct Scale {
  double step = 1;         ///< Times the unit of the value, or times 1 if it states none.
  bool is_binary = false;  ///< A "KB" or an "MB" is a power of 1024.
  bool is_plain = false;   ///< Nothing is settled: any reading that the units suggest will do.
};

using Factors = boost::container::static_vector<double, 3>;

/// 1024 for 1000.
double in_binary(double scale);
/// The plain one is first.
std::span<const Scale> all_scales();
/// None if the scale does not apply.
Factors factors_of(const Scale& scale, const Place& from, const Number& to);

struct Comparison {
  Interval computed;  ///< In the unit of the number.
  Agreement agreement;
};
/// By the first factor that makes it hold, or else by the one that comes nearest.
Comparison compare(const Number& number, const Interval& amount, const Factors& factors, bool is_count);
/// Those of `compare`, which is slower where nothing agrees.
float bits_of_agreement(const Number& number, const Evidence& evidence, const Scale& scale);
/// NaN is computed if the scale does not apply.
Comparison compare(const Number& number, const Evidence& evidence, const Scale& scale);

}  // namespace benchaudit::published
