// Whether two measurements of one quantity differ by more than their noise.
#pragma once

#include <optional>

#include "checks/change/measures.h"

namespace benchaudit::change {

struct Test {
  Significance significance = Significance::no_samples;
  std::optional<double> p_value;
};

/// At the 5% level, by the best evidence that both have: samples, an interval, a deviation, or a range.
Test test_difference(const Measure& before, const Measure& after);

/// The two-sided p value of the Mann-Whitney U test. For few samples it is exact, with ties too.
double rank_test(std::span<const double> first, std::span<const double> second);

}  // namespace benchaudit::change
