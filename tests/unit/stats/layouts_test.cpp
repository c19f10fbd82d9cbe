#include "support/audited.h"

namespace benchaudit::testing {
namespace {

/// `text` holds "@" where the statistic goes. The finding has at least that severity.
void check_layout(const std::string& text, const char* pointer, const char* right, const char* wrong,
                  Severity severity = Severity::error, const Scene& scene = {}) {
  INFO(text);
  const Audited honest = audited(replaced(text, "@", right), scene);
  CHECK(honest.status("stats", pointer) == "verified");
  CHECK(honest.alarms("stats") == "");
  CHECK(honest.alarms("count") == "");
  const Audited faulty = audited(replaced(text, "@", wrong), scene);
  INFO(faulty.alarms("stats"));
  CHECK((faulty.flags("stats", pointer, severity) || faulty.flags("stats", pointer)));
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

TEST_CASE("a tree of medians mirrors a tree of samples") {
  check_layout(
      R"({"samples": {"old": {"gui": {"a.pdf": [{"open_ms": 21.31}, {"open_ms": 25.17}, {"open_ms": 22.93}],
                                               "b.pdf": [{"open_ms": 41.77}, {"open_ms": 45.29}, {"open_ms": 42.11}]}}},
                   "medians": {"old": {"gui": {"a.pdf": {"open_ms": 22.93}, "b.pdf": {"open_ms": @}}}}})",
      "/medians/old/gui/b.pdf/open_ms", "42.11", "43.37", Severity::warning);
}

TEST_CASE("each run's own statistic may be the sample of another") {
  const std::string trials =
      R"("trials": [{"p95_ms": 101.3, "wait_p99_ms": 7.1}, {"p95_ms": 98.6, "wait_p99_ms": 9.4},
                                           {"p95_ms": 110.2, "wait_p99_ms": 8.3}])";
  check_layout("{" + trials + R"(, "avg_p95_ms": @})", "/avg_p95_ms", "103.4", "106.5");
  check_layout("{" + trials + R"(, "min_p95_ms": 98.6, "max_p95_ms": @})", "/max_p95_ms", "110.2", "113.5");
  check_layout("{" + trials + R"(, "median": {"p99_wait_ms": @}})", "/median/p99_wait_ms", "8.3", "8.9");
}

TEST_CASE("a wrong value does not move to the rows of the variant beside it") {
  check_layout(R"({"raw": {"cut": [{"gap_s": 5.8711323}, {"gap_s": 5.5214550}, {"gap_s": 5.9755365}],
                           "hang": [{"gap_s": 8.1812357}, {"gap_s": 8.2506809}, {"gap_s": 7.5812861}]},
                   "median": {"cut": {"gap_s": @}, "hang": {"gap_s": 8.1812357}}})",
               "/median/cut/gap_s", "5.8711323", "6.0472663");
}

TEST_CASE("samples may be keyed by seed, or be numbered fields") {
  check_layout(R"({"per_seed": {"42": 0.8601, "7": 0.8737, "1234": 0.8328}, "mean": 0.85553, "max": @})",
               "/max", "0.8737", "0.8999", Severity::warning);
  check_layout(
      R"({"runs": {"a": {"0": 0.9254, "1": 0.9462, "2": 0.9313}, "b": {"0": 0.8966, "1": 0.9463, "2": 0.9710}},
                   "arms": {"a": {"mean": 0.9343}, "b": {"mean": @}}})",
      "/arms/b/mean", "0.9380", "0.9661", Severity::warning);
  check_layout(R"({"id": "x", "seed 42": 0.4419, "seed 43": 0.4229, "seed 44": 0.4093, "mean": @})", "/mean",
               "0.4247", "0.4374", Severity::warning);
  Scene table;
  table.path = "times.csv";
  check_layout("case,run1_ms,run2_ms,run3_ms,median_ms\nsort,12.5,13.1,12.8,12.8\nscan,4.2,4.9,4.4,@\n",
               "/1/median_ms", "4.4", "4.7", Severity::warning, table);
  CHECK(audited(R"({"latency_ms": {"50": 1.25, "90": 2.5, "99": 4.0}, "mean": 1.9})").alarms("stats") == "");
}

TEST_CASE("one short sample does not excuse a wrong deviation") {
  check_layout(R"({"values": [0.6977, 0.719, 0.7007, 0.6955, 0.7098, 0.7185], "std": @})", "/std", "0.0104",
               "0.0109");
}

TEST_CASE("a list called seeds holds results unless they are whole") {
  check_layout(R"({"seeds": [0.3952, 0.3629, 0.3875], "mean": @})", "/mean", "0.3819", "0.3933",
               Severity::warning);
  CHECK(audited(R"({"seeds": [1, 2, 3], "mean": 2.0})").status("stats", "/mean") == "unverifiable");
}

TEST_CASE("a block may be named after a column of statistics") {
  check_layout(R"({"runs": [{"mean_cost": 0.8828, "std_cost": 0.11}, {"mean_cost": 0.9744, "std_cost": 0.13}],
                   "summary": {"mean_cost": {"mean": @, "std": 0.06477, "std_ddof": 1}}})",
               "/summary/mean_cost/mean", "0.9286", "0.9565", Severity::warning);
}

TEST_CASE("a range that just misses its extremes is suspected") {
  check_layout(R"({"samples": [3.125, 1.225, 2.7], "min": 1.225, "max": 3.125, "range": @})", "/range", "1.9",
               "2.1", Severity::warning);
  CHECK(audited(R"({"samples": [10.1, 10.3, 10.4], "min": 10.1, "max": 10.4, "spread": 1.03})")
            .alarms("stats") == "");
}

TEST_CASE("numbered keys are the runs of the group that they start with") {
  check_layout(
      R"({"runs": {"old-run-1": {"fps": 31.27}, "old-run-2": {"fps": 33.91}, "old-run-3": {"fps": 32.44},
                            "new-run-1": {"fps": 51.63}, "new-run-2": {"fps": 55.08}, "new-run-3": {"fps": 52.72}},
                   "groups": {"old": {"median_fps": 32.44}, "new": {"median_fps": @}}})",
      "/groups/new/median_fps", "52.72", "54.30", Severity::warning);
}

TEST_CASE("a row's label picks its column, under an abridged name too") {
  check_layout(R"({"seeds": [{"beam": {"accuracy": 0.8123}, "greedy": {"accuracy": 0.6417}},
                             {"beam": {"accuracy": 0.8345}, "greedy": {"accuracy": 0.6671}}],
                   "table": [{"method": "beam", "acc_mean": 0.8234}, {"method": "greedy", "acc_mean": @}]})",
               "/table/1/acc_mean", "0.6544", "0.6740", Severity::warning);
}

TEST_CASE("a warm statistic leaves out the first sample") {
  check_layout(R"({"durations_ms": [597.45, 4.52, 3.94, 3.69, 3.78], "warm_mean_ms": @})", "/warm_mean_ms",
               "3.9825", "4.1020", Severity::warning);
}

TEST_CASE("the name of a method is no part of the quantity") {
  check_layout(R"({"latency_ms": [12.62, 6.51, 4.94], "p95_nearest_rank_ms": @})", "/p95_nearest_rank_ms",
               "12.62", "14.00", Severity::warning);
  CHECK(audited(R"({"latencies_ms": [10.1, 10.3, 10.2], "mean_rank": 3.4})").alarms("stats") == "");
}

TEST_CASE("a row called mean is held to the rows beside it, and to no other table") {
  const std::string text =
      R"({"x": {"a": {"s": 297.61, "calls": 5}, "b": {"s": 410.07, "calls": 7}, "c": {"s": 713.29, "calls": 12},
                                     "mean": {"s": 473.657, "calls": 24}},
                               "y": {"a": {"s": 281.13, "calls": 21}, "b": {"s": 650.94, "calls": 25}}})";
  CHECK(audited(text).status("stats", "/x/mean/s") == "verified");
  CHECK(audited(text).alarms("stats") == "");
}

TEST_CASE("a sum of counts is exact") {
  const std::string text =
      R"({"total_calls": @, "runs": [{"calls": 31}, {"calls": 47}, {"calls": 52}, {"calls": 18}]})";
  CHECK(audited(replaced(text, "@", "148")).status("stats", "/total_calls") == "verified");
  CHECK(audited(replaced(text, "@", "149")).status("stats", "/total_calls") != "verified");
  CHECK(audited(replaced(text, "@", "149")).accuses("stats/sum", "/total_calls"));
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
