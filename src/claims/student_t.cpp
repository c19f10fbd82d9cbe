// Apart from statistics.cpp because Boost.Math is slow to compile.
#include <boost/math/distributions/students_t.hpp>
#include <limits>

#include "claims/statistics.h"

namespace benchaudit {

double student_t_quantile(double probability, double degrees) {
  if (!(degrees >= 1 && probability > 0 && probability < 1)) return std::numeric_limits<double>::quiet_NaN();
  namespace policies = boost::math::policies;
  using Policy =
      policies::policy<policies::promote_double<false>, policies::overflow_error<policies::ignore_error>>;
  return quantile(boost::math::students_t_distribution<double, Policy>(degrees), probability);
}

}  // namespace benchaudit
