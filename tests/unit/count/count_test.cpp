#include <fmt/core.h>

#include "support/audited.h"

namespace benchaudit::testing {
namespace {

TEST_CASE("samples are counted against declared repetitions") {
  const std::string text = R"({"repetitions": 3, "samples": [1.5, 2.5, 3.5]})";
  CHECK(audited(text).status("count/samples", "/repetitions") == "verified");
  for (const char* wrong : {"5", "4", "2"})
    CHECK(audited(replaced(text, "3", wrong)).flags("count/samples", "/repetitions"));
}

TEST_CASE("a count in a configuration block applies to the rows") {
  const std::string text =
      R"({"config": {"repeats": 3}, "rows": [{"times": [1.5, 2.5, 3.5]}, {"times": [4.5, 5.5, 6.5]},
                                                                  {"times": [7.5, 8.5, 9.5]}]})";
  CHECK(audited(text).status("count/samples", "/config/repeats") == "verified");
  CHECK(audited(replaced(text, "5.5, ", "")).accuses("count/samples", "/rows/1/times"));
  CHECK(audited(replaced(text, "3", "5")).accuses("count/samples", "/config/repeats"));
  CHECK(audited(replaced(text, "3", "4")).flags("count/samples", "/config/repeats", Severity::warning));
}

TEST_CASE("counts that are not lengths raise nothing") {
  for (const char* text : {
           R"({"iterations": 5436, "times": [1.2]})",
           R"({"runs": 4, "timeouts": 2, "times": [1.2, 1.3]})",
           R"({"runs": 4, "samples_truncated": true, "times": [1.2, 1.3]})",
           R"({"n": 200, "times": [1.2, 1.3]})",
           R"({"samples": 3, "row": {"repetitions": 512, "times_us": [1.2, 1.3, 1.4]}})",
           R"({"warmup": 1, "repeat": 2, "times": [9.2, 1.3, 1.4]})",
           R"({"samples": 2, "rows": [{"times": [1.2, 1.3, 1.4]}, {"times": [1.2, 1.3, 1.4, 1.5, 1.6]}]})",
           R"({"config": {"runs": 9}, "rows": [{"runs": 2, "times": [1.2, 1.3]}]})",
           R"({"runs": 5, "results": [{"name": "a", "ms": 1.5}, {"name": "b", "ms": 2.5}], "mean_ms": 2.0})",
           R"({"case_count": 3, "cases": ["a", "b"], "cases_truncated": true})",
       }) {
    INFO(text);
    CHECK(audited(text).alarms("count") == "");
  }
}

TEST_CASE("a count that is far off is refuted like one that is just off") {
  for (const char* count : {"2", "4", "512"}) {
    CHECK(audited(replaced(R"({"repetitions": @, "samples": [1.2, 1.3, 1.4]})", "@", count))
              .flags("count/samples", "/repetitions"));
  }
  CHECK(audited(R"({"file_count": 900, "files": ["a", "b", "c", "d", "e"]})")
            .flags("count/length", "/file_count"));
}

TEST_CASE("a count is the length of its list") {
  for (const char* key : {"case_count", "num_cases", "totalCases"}) {
    const std::string text = fmt::format(R"({{"{}": 2, "cases": ["a", "b"]}})", key);
    CHECK(audited(text).status("count/length", std::string("/") + key) == "verified");
    CHECK(audited(replaced(text, "2", "3")).accuses("count/length", std::string("/") + key));
  }
  const std::string summary = R"({"summary": {"total": 3}, "results": [{"id": 1}, {"id": 2}, {"id": 3}]})";
  CHECK(audited(summary).status("count/length", "/summary/total") == "verified");
  CHECK(audited(replaced(summary, "3", "4")).flags("count/length", "/summary/total", Severity::warning));
}

TEST_CASE("a total is the sum of its parts") {
  const std::string text = R"({"total": 10, "passed": 8, "failed": 1, "skipped": 1})";
  CHECK(audited(text).status("count/total", "/total") == "verified");
  CHECK(audited(replaced(text, "8", "7")).flags("count/total", "/passed"));
  CHECK(audited(R"({"requests": 10, "ok_requests": 9, "error_requests": 2})")
            .flags("count/total", "/requests"));
  CHECK(audited(R"({"total": 10, "passed": 8, "errors": 2, "timeouts": 1})").alarms("count") == "");
  CHECK(audited(R"({"total": 10, "passed": 8, "failed": 1, "flaky": 1})").alarms("count") == "");
  CHECK(audited(R"({"total_tokens": 416, "completed": 8, "failed": 0})").alarms("count") == "");
}

std::string grid_without(int left_out, int doubled = -1) {
  std::string rows;
  for (int cell = 0; cell < 12; ++cell) {
    for (int copy = cell == left_out ? 1 : cell == doubled ? -1 : 0; copy < 1; ++copy) {
      rows += fmt::format(R"({}{{"codec": "c{}", "level": {}, "ms": {}.5}})", rows.empty() ? "" : ",",
                          cell / 4, cell % 4, 7 * cell + copy + 1);
    }
  }
  return "[" + rows + "]";
}

TEST_CASE("a grid has each case once") {
  CHECK(audited(grid_without(-1)).alarms("count") == "");
  const auto missing = audited(grid_without(6)).found("count/grid");
  REQUIRE(missing.size() == 1);
  CHECK(missing[0].message ==
        R"(there is no row for codec = "c1", level = 2, though 11 of the 12 combinations have one)");
  CHECK(audited(grid_without(-1, 6)).flags("count/grid", "/7", Severity::warning));
}

}  // namespace
}  // namespace benchaudit::testing
