#include "checks/suspicious/significance.h"

#include <doctest/doctest.h>

#include <vector>

#include "checks/suspicious/precision.h"

using namespace benchaudit::suspicious;

// The expected values are those of scipy.stats.mannwhitneyu with method="asymptotic".
TEST_CASE("the Mann-Whitney p value, with and without ties") {
  const std::vector<double> low{1, 2, 3, 4, 5};
  const std::vector<double> high{6, 7, 8, 9, 10};
  const std::vector<double> tied{3, 3, 4, 6, 6, 7};
  CHECK(mann_whitney_p(low, high) == doctest::Approx(0.012185780355344813));
  CHECK(mann_whitney_p(low, tied) == doctest::Approx(0.13862587987892763));
  CHECK(mann_whitney_p(tied, low) == mann_whitney_p(low, tied));
  const std::vector<double> constant{2, 2, 2};
  CHECK(mann_whitney_p(constant, constant) == 1);
}

TEST_CASE("half the difference takes four times the samples") {
  CHECK(samples_to_settle(1, 1, 1) == 17);
  CHECK(samples_to_settle(0.5, 1, 1) == 66);
}

TEST_CASE("digits that floating point added carry no information") {
  CHECK(informative_digits(0.1 + 0.2) == 1);
  CHECK(informative_digits(1200) == 2);
  CHECK(informative_digits(4.1839201e-5) == 8);
  CHECK(informative_digits(0) == 0);
}
