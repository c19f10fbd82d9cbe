#include "engine/auditor.h"
#include "reading.h"

namespace benchaudit::testing {
namespace {

const std::string k_go_output =
    "pkg: a\nBenchmarkX-2 10 5.5 ns/op\nBenchmarkY-2 7 9 ns/op\nBenchmarking is slow\n"
    "BenchmarkX-2 10 6 ns/op 2 B/op\npkg: b\nBenchmarkX-2 3 1 ns/op\n";

}  // namespace

TEST_CASE("Go's lines are grouped by name and configuration") {
  const auto reading = reading_of(k_go_output);
  CHECK(compact(reading.document->root()["configurations"]) == "[{pkg:'a'},{pkg:'b'}]");
  CHECK(compact(reading.document->root()["go_benchmarks"]) ==
        "[{name:'BenchmarkX-2',pkg:'a',runs:[{iterations:10,ns/op:5.5},{iterations:10,ns/op:6,B/op:2}]},"
        "{name:'BenchmarkY-2',pkg:'a',runs:[{iterations:7,ns/op:9}]},"
        "{name:'BenchmarkX-2',pkg:'b',runs:[{iterations:3,ns/op:1}]}]");
}

TEST_CASE("the runs of a Go benchmark are a series of times") {
  std::vector<std::size_t> lengths;
  engine::Auditor({}, {}).audit({memory_source({{"a.txt", k_go_output}}), "a.txt", true},
                                [&](Receipt& receipt) {
                                  for (const Series& series : receipt.facts.series)
                                    lengths.push_back(series.is_time ? series.values.size() : 0);
                                });
  CHECK(lengths == std::vector<std::size_t>{2, 1, 1});
}

}  // namespace benchaudit::testing
