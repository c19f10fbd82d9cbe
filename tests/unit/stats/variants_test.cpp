#include <fmt/core.h>

#include "support/audited.h"

namespace benchaudit::testing {
namespace {

std::string status_with(std::string_view samples, const std::string& key, std::string_view value) {
  return audited(fmt::format(R"({{"samples": {}, "median": 5.5, "{}": {}}})", samples, key, value))
      .status("stats", "/" + key);
}

constexpr std::string_view k_ten = "[1.000, 2.000, 3.000, 4.000, 5.000, 6.000, 7.000, 8.000, 9.000, 20.000]";

TEST_CASE("every statistic is verified by its honest definitions, and refuted otherwise") {
  // The values are NumPy's and SciPy's.
  const std::vector<std::tuple<std::string, std::vector<std::string>, std::string>> statistics{
      {"mean", {"6.5"}, "6.7"},
      {"min", {"1.0"}, "0.8"},
      {"max", {"20.0"}, "9.0"},
      {"stddev", {"5.40062", "5.12348"}, "5.25"},
      {"variance", {"29.1667", "26.25"}, "28.0"},
      {"sem", {"1.70783"}, "1.9"},
      {"mad", {"2.5", "3.7065"}, "2.9"},
      {"cv", {"0.83086", "83.086", "0.78823"}, "0.81"},
      {"sum", {"65.0"}, "66.0"},
      {"geomean", {"4.85377"}, "6.5"},
      {"p90", {"10.1", "9.0", "20.0", "14.5", "18.9"}, "25.0"},
  };
  for (const auto& [key, honest, wrong] : statistics) {
    INFO(key);
    for (const std::string& value : honest) CHECK(status_with(k_ten, key, value) == "verified");
    CHECK(status_with(k_ten, key, wrong) == "refuted");
  }
}

TEST_CASE("a lower or upper median is a noted convention") {
  for (const char* median : {"10", "20"}) {
    const Audited report = audited(fmt::format(R"({{"samples": [10, 20], "median": {}}})", median));
    CHECK(report.status("stats", "/median") == "verified");
    REQUIRE(report.found("stats/convention").size() == 1);
    CHECK(report.found("stats/convention")[0].message.find(median[0] == '1' ? "lower" : "upper") !=
          std::string::npos);
  }
  CHECK(audited(R"({"samples": [10, 20], "median": 15})").found("stats").empty());
  CHECK(audited(R"({"samples": [10, 20], "median": 12})").flags("stats/median", "/median"));
}

TEST_CASE("like rows share one method") {
  const std::string rows =
      R"([{"samples": [1.25, 2.25], "median": 1.75}, {"samples": [3.25, 4.25], "median": 3.75},
                               {"samples": [5.25, 6.25], "median": 5.75}, {"samples": [7.25, 8.25], "median": 7.75}])";
  CHECK(audited(rows).alarms("stats") == "");
  const Audited mixed = audited(replaced(rows, "7.75", "7.25"));
  CHECK(mixed.flags("stats/median", "/3/median"));
}

TEST_CASE("printed digits set the tolerance, ends included") {
  for (const char* mean : {"972.56", "972.57", "972.6", "973", "972"}) {
    CHECK(audited(fmt::format(R"({{"samples": [972.5600, 972.5700], "mean": {}}})", mean))
              .status("stats", "/mean") == "verified");
  }
  for (const char* mean : {"972.58", "972.55", "971"}) {
    CHECK(audited(fmt::format(R"({{"samples": [972.5600, 972.5700], "mean": {}}})", mean))
              .status("stats", "/mean") == "refuted");
  }
  CHECK(audited(R"({"samples": [10, 11, 12], "median": 12})").flags("stats/median", "/median"));
}

TEST_CASE("samples may have been rounded after their statistics were taken") {
  CHECK(audited(R"({"samples_ms": [10, 11, 13], "mean_ms": 11.52, "max_ms": 13.31})").alarms("stats") == "");
  CHECK(audited(R"({"samples_ms": [10, 11, 13], "mean_ms": 11.333333})").status("stats", "/mean_ms") ==
        "unverifiable");
  CHECK(audited(R"({"samples_ms": [10, 11, 13], "mean_ms": 12.52})").flags("stats/mean", "/mean_ms"));
}

TEST_CASE("samples that were dropped unsaid are believed only on good evidence") {
  const Audited dropped = audited(
      R"({"times": [90.125, 1.125, 2.375, 3.875], "mean": 2.458333, "max": 3.875, "stdev": 1.376893})");
  CHECK(dropped.status("stats", "/max") == "verified");
  CHECK(dropped.flags("stats/convention", "/max", Severity::note));
  const Audited alone = audited(R"({"times": [90.125, 1.125, 2.375, 3.875], "mean": 2.458333})");
  CHECK(alone.status("stats", "/mean") == "unverifiable");
  CHECK(alone.alarms("stats") == "");
}

TEST_CASE("a deviation from an integer mean is honest") {
  CHECK(
      audited(
          R"({"samples_ns": [1000000001, 1000002000, 1000004001], "avg_ns": 1000002000, "stddev_ns": 44766})")
          .alarms("stats") == "");
}

TEST_CASE("what only looks like a statistic of a list raises nothing") {
  for (
      const char* text : {
          R"({"max_tokens": 256, "tokens": [100, 120, 90]})",
          R"({"max_bytes": 400000, "files": [{"bytes": 1200}, {"bytes": 370480}]})",
          R"({"targets": {"elapsed_ms_max": 500}, "runs": [{"elapsed_ms": 120.5}, {"elapsed_ms": 130.5}]})",
          R"({"p95_budget_ms": 50, "samples_ms": [1.5, 2.5, 3.5], "median_ms": 2.5})",
          R"({"ci95_tps": [84.0, 88.0], "mean_tps": 86.0, "median_tps": 86.7, "stdev_tps": 1.3})",
          R"({"samples_ms": [1.5, 2.5, 3.5], "median_ms": 2.5, "median_rss": 900.5})",
          R"({"samples_ms": [1.5, 2.5, 3.5, 9.5], "trimmed_mean_ms": 3.1})",
          R"({"samples_ms": [1.5, 2.5, 3.5], "total_ms": 9.25})",
          R"({"count": 5000, "samples": [1.5, 2.5, 3.5], "mean": 2.81, "max": 7.25})",
          R"({"q1": 12.5, "q2": 3.5, "q3": 1.5, "q4": 9.5})",
          R"({"mean_ms": 3.25, "median_ms": 3.91, "turns": [{"mean_ms": 2.25, "median_ms": 2.11}, {"mean_ms": 4.25, "median_ms": 4.01}]})",
          R"({"iterations": 1000, "times_ns": [25130, 25770, 26010], "median_ns": 25.77})",
      }) {
    INFO(text);
    CHECK(audited(text).alarms("stats") == "");
  }
}

TEST_CASE("a statistic that is far off, and a summary that is all stale, are errors") {
  CHECK(audited(R"({"samples_ms": [16.5, 24.5, 22.5], "median_ms": 22.5, "max_ms": 500})")
            .flags("stats/maximum", "/max_ms"));
  CHECK(audited(R"({"samples_ms": [16.5, 24.5, 22.5], "median_ms": 21.0, "min_ms": 15.0, "max_ms": 23.0})")
            .flags("stats/median", "/median_ms"));
}

TEST_CASE("a mean rate may be a ratio of totals") {
  const Audited report =
      audited(R"({"runs": [{"tok_s": 10.25}, {"tok_s": 30.25}, {"tok_s": 80.25}], "mean_tok_s": 33.17})");
  CHECK(report.errors() == "");
  CHECK(report.status("stats", "/mean_tok_s") == "unverifiable");
}

TEST_CASE("statistics without samples are unverifiable, and must be in order") {
  const std::string text = R"({"min": 1.0, "median": 2.0, "mean": 2.2, "p90": 3.0, "p99": 3.5, "max": 4.0})";
  const Audited honest = audited(text);
  CHECK(honest.alarms("stats") == "");
  CHECK(honest.claims.verified == 0);
  CHECK(honest.status("stats", "/median") == "unverifiable");
  CHECK(honest.flags("input/unchecked", "", Severity::warning));
  CHECK(audited(replaced(text, "2.0", "0.5")).flags("stats/order", "/median"));
  CHECK(audited(replaced(text, "2.2", "4.5")).flags("stats/order", "/mean"));
  CHECK(audited(replaced(text, "3.5", "2.5")).flags("stats/order", "/p99"));
  CHECK(audited(replaced(text, "3.5", "4.04")).alarms("stats") == "");
  CHECK(audited(R"({"p50": 2.000, "p99": 7.531, "max": 4.000})").flags("stats/order", "/p99"));
  CHECK(audited(R"({"min": 9.2e15, "max": 0})").flags("stats/order", "/min"));
  CHECK(audited(R"({"min_us": 900, "median_ms": 1.2, "max_s": 0.002})").alarms("stats") == "");
}

TEST_CASE("an estimate outside its interval is a warning") {
  for (const char* text :
       {R"({"median_s": @, "ci_lo": 1.0, "ci_hi": 2.0})", R"({"median_s": @, "ci95": [1.0, 2.0]})",
        R"({"median_s": @, "confidence_interval": {"lower": 1.0, "upper": 2.0}})"}) {
    INFO(text);
    CHECK(audited(replaced(text, "@", "2.0")).alarms("stats") == "");
    CHECK(audited(replaced(text, "@", "2.5")).flags("stats/interval", "/median_s", Severity::warning));
  }
}

TEST_CASE("a negative or non-finite time is a warning, a negative difference is not") {
  CHECK(audited(R"({"elapsed_ms": -3.5})").flags("stats/invalid-time", "/elapsed_ms", Severity::warning));
  CHECK(audited(R"({"times": [1.5, NaN]})").flags("stats/invalid-time", "/times/1", Severity::warning));
  CHECK(audited(R"({"delta_ms": -3.5, "change_pct": -2.5, "elapsed_ms": 0.0})").alarms("stats") == "");
}

TEST_CASE("a row cannot change its unit alone") {
  const std::string rows =
      R"([{"samples": [1.25, 2.25, 3.25], "median_ms": 2.25}, {"samples": [4.25, 5.25, 6.25], "median_ms": 5.25},
                               {"samples": [7.25, 8.25, 9.25], "median_ms": 8250.0}])";
  CHECK(audited(rows).flags("stats/median", "/2/median_ms"));
  CHECK(audited(R"({"samples": [100.1, 100.2, 100.3], "median": 100200})").flags("stats/median", "/median"));
}

TEST_CASE("a sample that is no number is reported") {
  CHECK(audited(R"({"samples": [1.5, true, 3.5]})")
            .flags("stats/not-a-number", "/samples/1", Severity::warning));
  CHECK(audited(R"({"times_ms": [1.5, "timeout", 3.5]})")
            .flags("stats/not-a-number", "/times_ms/1", Severity::warning));
  CHECK(audited(R"({"samples": [1.5, null, 3.5], "runs": ["a", "b", 3]})").alarms("stats") == "");
}

TEST_CASE("a zero beside no samples is an incomplete run") {
  const Audited report = audited(R"({"samples": [], "median": 0})");
  CHECK(report.flags("stats/no-samples", "/median", Severity::warning));
  CHECK(report.verdict == Verdict::incomplete);
  CHECK(audited(R"({"samples": [], "median": 1.5})").alarms("stats") == "");
}

}  // namespace
}  // namespace benchaudit::testing
