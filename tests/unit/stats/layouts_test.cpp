#include "support/audited.h"

namespace benchaudit::testing {
namespace {

/// `text` holds "@" where the statistic goes.
void check_layout(const std::string& text, const char* pointer, const char* right, const char* wrong,
                  Severity severity = Severity::error, const Scene& scene = {}) {
  INFO(text);
  const Audited honest = audited(replaced(text, "@", right), scene);
  CHECK(honest.status("stats", pointer) == "verified");
  CHECK(honest.alarms("stats") == "");
  CHECK(honest.alarms("count") == "");
  const Audited faulty = audited(replaced(text, "@", wrong), scene);
  INFO(faulty.alarms("stats"));
  CHECK(faulty.flags("stats", pointer, severity));
}

TEST_CASE("a statistic binds to the list beside it, whatever the spelling") {
  check_layout(R"({"samples": [3.1, 1.2, 2.7], "median": @})", "/median", "2.7", "2.4");
  check_layout(R"({"n": 4096, "times": [3.1, 1.2, 2.7], "median": @})", "/median", "2.7", "2.4");
  check_layout(R"({"timesMs": [3.1, 1.2, 2.7], "medianMs": @})", "/medianMs", "2.7", "2.4");
  check_layout(R"({"RAW_MS": [3.1, 1.2, 2.7], "P50_MS": @})", "/P50_MS", "2.7", "2.4");
  check_layout(R"({"observationsBytes": [30, 10, 20], "maxBytes": 30, "minBytes": @})", "/minBytes", "10",
               "11");
  check_layout(R"({"throughput_rps_all": [31.5, 12.5, 27.5], "throughput_rps_median": @})",
               "/throughput_rps_median", "27.5", "40.1");
  check_layout(R"({"latencies": [3.1, 1.2, 2.6], "avg_latency": @})", "/avg_latency", "2.3", "2.6");
  check_layout(R"({"samples_ms": [3.1, 1.2, 2.6], "max_ms": @})", "/max_ms", "3.1", "2.6");
}

TEST_CASE("each of several lists keeps its own statistics") {
  const std::string text = R"({"cold_times_s": [9.1, 9.4, 9.9], "warm_times_s": [1.1, 1.4, 1.9],
                               "cold_median_s": 9.4, "warm_median_s": @})";
  check_layout(text, "/warm_median_s", "1.4", "1.7");
  check_layout(text, "/warm_median_s", "1.4", "9.4");
}

TEST_CASE("units are converted") {
  check_layout(R"({"samples_us": [1500], "median_ms": @})", "/median_ms", "1.5", "1.8");
  check_layout(R"({"samples_ns": [2100000, 2300000, 2900000], "mean_seconds": @})", "/mean_seconds",
               "0.002433", "0.002533");
  CHECK(audited(R"({"samples_ticks": [1700], "median_ms": 2.9})").status("stats", "/median_ms") ==
        "unverifiable");
  CHECK(audited(R"({"samples": [0.01234, 0.01422, 0.01501], "median_ms": 14.22})")
            .status("stats", "/median_ms") == "verified");
  CHECK(audited(R"({"rss_kb": [20480, 30720, 40960], "median_rss_mb": 30.0})")
            .status("stats", "/median_rss_mb") == "verified");
}

TEST_CASE("a statistic binds to a column of records") {
  check_layout(
      R"({"runs": [{"ms": 3.1, "rss": 7}, {"ms": 1.2, "rss": 8}, {"ms": 2.7, "rss": 9}], "median_ms": @})",
      "/median_ms", "2.7", "2.4");
  check_layout(R"({"trials": [{"t": {"load_s": 3.1, "run_s": 5.5}}, {"t": {"load_s": 1.2, "run_s": 6.5}},
                              {"t": {"load_s": 2.7, "run_s": 7.5}}],
                   "summary": {"load_s": {"min": 1.2, "median": @, "max": 3.1}}})",
               "/summary/load_s/median", "2.7", "2.4", Severity::warning);
  check_layout(
      R"({"requests": [{"ttft_s": 0.31, "e2e_s": 2.2}, {"ttft_s": 0.12, "e2e_s": 2.9}, {"ttft_s": 0.27, "e2e_s": 2.4}],
                   "median_e2e_s": 2.4, "median_ttft_s": @})",
      "/median_ttft_s", "0.27", "0.21", Severity::warning);
}

TEST_CASE("a total under a key that names a statistic is a quantity") {
  check_layout(
      R"({"runs": [{"load_ms": 3.1, "total_ms": 7.5}, {"load_ms": 1.2, "total_ms": 8.5}, {"load_ms": 2.7, "total_ms": 9.5}],
                   "median_ms": {"load_ms": 2.7, "total_ms": @}})",
      "/median_ms/total_ms", "8.5", "8.9");
}

TEST_CASE("samples may be a level up or down") {
  check_layout(R"({"samples_ms": [3.1, 1.2, 2.7], "stats": {"median_ms": @}})", "/stats/median_ms", "2.7",
               "2.4");
  check_layout(R"({"raw": {"wall_ms": [3.1, 1.2, 2.7]}, "wall_ms_median": @})", "/wall_ms_median", "2.7",
               "2.4");
  check_layout(R"({"rawMs": [3.1, 1.2, 2.7], "percentiles": {"50": @, "100": 3.1}})", "/percentiles/50",
               "2.7", "2.4");
}

TEST_CASE("parallel objects are matched by their keys") {
  check_layout(
      R"({"samples": {"old": [3.1, 3.2, 3.7], "new": [1.1, 1.2, 1.7]}, "median": {"old": 3.2, "new": @}})",
      "/median/new", "1.2", "3.2");
  check_layout(R"({"raw": {"old": {"ms": [3.1, 3.2, 3.7]}, "new": {"ms": [1.1, 1.2, 1.7]}},
                   "summary": {"old": {"median_ms": 3.2}, "new": {"median_ms": @}}})",
               "/summary/new/median_ms", "1.2", "1.5");
  check_layout(R"({"raw": {"old": [3.1, 3.2, 3.7], "new": [1.1, 1.2, 1.7]},
                   "rows": [{"name": "old", "median": 3.2}, {"name": "new", "median": @}]})",
               "/rows/1/median", "1.2", "1.5", Severity::warning);
}

TEST_CASE("mixed rows are grouped first") {
  const std::string rows =
      R"({"runs": [{"arm": "a", "ms": 3.125}, {"arm": "b", "ms": 7.125}, {"arm": "a", "ms": 3.375},
      {"arm": "b", "ms": 7.875}, {"arm": "a", "ms": 3.625}, {"arm": "b", "ms": 7.375}], )";
  check_layout(rows + R"("medians": {"a": {"ms": 3.375}, "b": {"ms": @}}})", "/medians/b/ms", "7.375",
               "7.512");
  check_layout(rows + R"("summary": [{"arm": "a", "median_ms": 3.375}, {"arm": "b", "median_ms": @}]})",
               "/summary/1/median_ms", "7.375", "7.512", Severity::warning);
  check_layout(rows + R"("a_median_ms": 3.375, "b_median_ms": @})", "/b_median_ms", "7.375", "7.512");
}

TEST_CASE("rows nested in rounds are pooled") {
  check_layout(R"({"rounds": [{"cells": [{"size": 1, "ms": 3.125}, {"size": 8, "ms": 9.125}]},
                              {"cells": [{"size": 1, "ms": 3.375}, {"size": 8, "ms": 9.625}]},
                              {"cells": [{"size": 1, "ms": 3.875}, {"size": 8, "ms": 9.375}]}],
                   "aggregate": [{"size": 1, "median_ms": 3.375}, {"size": 8, "median_ms": @}]})",
               "/aggregate/1/median_ms", "9.375", "9.512", Severity::warning);
}

TEST_CASE("warm-ups are left out") {
  check_layout(R"({"repeat": 3, "samples": [{"ms": 90.5, "warmup": true}, {"ms": 1.5, "warmup": false},
                   {"ms": 2.5, "warmup": false}, {"ms": 3.5, "warmup": false}], "mean_ms": @})",
               "/mean_ms", "2.5", "2.9");
  check_layout(R"({"warmup": 2, "runs": 3, "times": [90.5, 40.5, 1.5, 2.5, 3.5], "mean": @})", "/mean", "2.5",
               "2.9");
}

TEST_CASE("a summary table is checked against the raw rows beside it") {
  const Scene scene{
      .path = "out/sort-summary.csv",
      .files = {
          {"out/sort-raw.csv",
           "size,rep,wall_s\n10,0,1.234\n10,1,1.246\n20,0,2.512\n20,1,2.538\n40,0,5.101\n40,1,5.177\n"}}};
  check_layout("size,reps,wall_s_mean\n10,2,1.240\n20,2,2.525\n40,2,@\n", "/2/wall_s_mean", "5.139", "5.301",
               Severity::warning, scene);
}

}  // namespace
}  // namespace benchaudit::testing
