#include <doctest/doctest.h>

#include <array>
#include <cmath>

#include "claims/statistics.h"
#include "claims/tolerance.h"
#include "document/builder.h"

namespace benchaudit {
namespace {

TEST_CASE("a token shows its precision") {
  CHECK(printed_as(1.25, "1.250").last_digit == -3);
  CHECK(printed_as(-1250, "-1.25e3").last_digit == 1);
  CHECK(printed_as(1e-7, "1E-07").last_digit == -7);
  CHECK(printed_as(12, "12").integer);
  CHECK_FALSE(printed_as(12, "12.0").integer);
}

TEST_CASE("intervals propagate, and agree at their ends") {
  const Interval ratio = Interval::around(10, 0.5) / Interval::around(8, 0.5);
  CHECK(ratio.low == doctest::Approx(9.5 / 8.5));
  CHECK(ratio.high == doctest::Approx(10.5 / 7.5));
  CHECK(agrees(Interval::around(1, 0.5), Interval::exact(1.5)));
  CHECK_FALSE(agrees(Interval::around(1, 0.5), Interval::exact(1.500001)));
  CHECK(std::isinf((Interval::exact(1) / Interval::around(0, 0.5)).high));
  CHECK_FALSE(agrees(Interval::exact(1), Interval::exact(std::nan(""))));
  CHECK_FALSE(agrees(Interval::exact(1), Interval::exact(INFINITY)));
}

TEST_CASE("quantile methods give NumPy's values") {
  const std::array<double, 6> sorted{1, 2, 4, 8, 16, 32};
  using enum QuantileMethod;
  for (const auto& [method, expected] :
       std::initializer_list<std::pair<QuantileMethod, double>>{{linear, 14},
                                                                {lower, 8},
                                                                {higher, 16},
                                                                {nearest, 16},
                                                                {midpoint, 12},
                                                                {nearest_rank, 16},
                                                                {hazen, 16},
                                                                {weibull, 20},
                                                                {median_unbiased, 52.0 / 3}}) {
    CHECK(quantile_of_sorted(sorted, 0.75, method) == doctest::Approx(expected));
  }
  CHECK(student_t_quantile(0.975, 4) == doctest::Approx(2.776445105));
}

}  // namespace
}  // namespace benchaudit
