// Tests of whether two sets of timings differ.
#pragma once

#include <span>

namespace benchaudit::suspicious {

/// The two-sided p value of the Mann-Whitney U test: the normal approximation, corrected for ties and for
/// continuity.
double mann_whitney_p(std::span<const double> first, std::span<const double> second);
/// The samples a side with which that test finds `difference` four times in five, at the 5% level.
double samples_to_settle(double difference, double first_deviation, double second_deviation);

}  // namespace benchaudit::suspicious
