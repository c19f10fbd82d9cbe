#include <doctest/doctest.h>

#include <vector>

#include "checks/change/series_name.h"
#include "checks/change/significance.h"

namespace benchaudit::change {

// The expected values are those of scipy.stats.permutation_test on the rank sum, with every permutation.
TEST_CASE("the rank test is exact for few samples, with ties too") {
  using Samples = std::vector<double>;
  CHECK(rank_test(Samples{1, 2, 3, 4}, Samples{5, 6, 7, 8}) == doctest::Approx(2.0 / 70));
  CHECK(rank_test(Samples{1, 4, 2, 7, 3}, Samples{5, 9, 6, 8, 10, 3.5}) == doctest::Approx(0.05194805));
  CHECK(rank_test(Samples{1, 2, 2, 3, 3}, Samples{3, 3, 4, 4, 5, 2}) == doctest::Approx(0.10389610));
  CHECK(rank_test(Samples{2, 2, 2, 2}, Samples{2, 2, 2, 2}) == 1);
}

TEST_CASE("the runs of one benchmark have one series name") {
  CHECK(series_name("runs/2024-05-01T12-00-00Z/a.json") == series_name("runs/2024-06-12T08-15-59Z/a.json"));
  CHECK(series_name("sort_20240501_120000.csv") == series_name("sort_20240612_081559.csv"));
  CHECK(series_name("bench-1.9.2.json") == series_name("bench-1.10.0.json"));
  CHECK(series_name("sort-r2.json") == series_name("sort-r3.json"));
  CHECK(series_name("sort-1024.json") != series_name("sort-4096.json"));
  CHECK(series_name("sort-1000000.json") != series_name("sort-4000000.json"));
  CHECK(series_name("2024-05-01-llama-8b.json") != series_name("2024-05-01-llama-70b.json"));
  CHECK(series_name("2024-05-01-m2.json") != series_name("2024-05-01-m4.json"));
}

}  // namespace benchaudit::change
