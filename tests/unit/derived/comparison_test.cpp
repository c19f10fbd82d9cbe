#include "support/audited.h"

namespace benchaudit::testing {
namespace {

struct Layout {
  const char* text;  ///< Honest, with the claim written as `stated`.
  const char* rule;
  const char* pointer;
  const char* stated;
  const char* wrong;
  Severity severity = Severity::error;
};

constexpr Severity k_likely = Severity::warning;

const Layout k_layouts[] = {
    {R"({"baseline": 10.0, "candidate": 8.0, "speedup": 1.25})", "derived/speedup", "/speedup", "1.25",
     "1.5"},
    {R"({"baselineMs": 10.0, "optimizedMs": 8.0, "speedUp": 1.25})", "derived/speedup", "/speedUp", "1.25",
     "0.90"},
    {R"({"baseline_s": 1.500, "candidate_ms": 600.0, "speedup": 2.50})", "derived/speedup", "/speedup",
     "2.50", "2.60"},
    {R"({"before": {"median_ms": 30.0, "n": 5}, "after": {"median_ms": 12.0, "n": 5}, "speedup": 2.50})",
     "derived/speedup", "/speedup", "2.50", "2.90"},
    {R"({"baseline": {"wall_s": 9.00}, "candidate": {"wall_s": 4.00}, "comparison": {"speedup": 2.25}})",
     "derived/speedup", "/comparison/speedup", "2.25", "2.45"},
    {R"({"old": {"parse_ms": 6.00, "emit_ms": 9.00}, "new": {"parse_ms": 4.00, "emit_ms": 2.00},
         "speedup": {"parse": 1.50, "emit": 4.50}})",
     "derived/speedup", "/speedup/emit", "4.50", "4.80"},
    {R"({"baseline_tok_s": 40.0, "patched_tok_s": 50.0, "speedup": 1.25})", "derived/speedup", "/speedup",
     "1.25", "1.35"},
    {R"({"cpu_ms": 84.0, "gpu_ms": 12.0, "speedup": 7.00})", "derived/speedup", "/speedup", "7.00", "7.70",
     k_likely},
    {R"({"scalar": {"mean_us": 84.0, "bytes": 7}, "simd": {"mean_us": 12.0, "bytes": 7}, "speedup": 7.00})",
     "derived/speedup", "/speedup", "7.00", "7.70", k_likely},
    {R"({"zig_ms": 3.00, "go_ms": 12.00, "c_ms": 2.00, "zig_over_go": 0.250})", "derived/ratio",
     "/zig_over_go", "0.250", "0.270"},
    {R"({"original_bytes": 9000, "compressed_bytes": 2000, "compression_ratio": 4.50})", "derived/ratio",
     "/compression_ratio", "4.50", "4.70"},
    {R"({"before_ms": 20.0, "after_ms": 15.0, "reduction_pct": 25.0})", "derived/change", "/reduction_pct",
     "25.0", "40.0"},
    {R"({"base_rps": 200.0, "head_rps": 170.0, "change": -0.150})", "derived/change", "/change", "-0.150",
     "-0.110"},
    {R"({"baseline_ms": 20.5, "candidate_ms": 15.0, "delta_ms": -5.5})", "derived/change", "/delta_ms",
     "-5.5", "-3.5", k_likely},
    {R"([{"name": "baseline", "time_ms": 90.0, "speedup": 1.0}, {"name": "tiled", "time_ms": 40.0, "speedup": 2.25}])",
     "derived/speedup", "/1/speedup", "2.25", "2.75", k_likely},
    {R"([{"threads": 1, "time_s": 81.234, "speedup": 1.0}, {"threads": 2, "time_s": 42.117, "speedup": 1.92877},
         {"threads": 4, "time_s": 22.903, "speedup": 3.54687}, {"threads": 8, "time_s": 13.358, "speedup": 6.0813}])",
     "derived/speedup", "/3/speedup", "6.0813", "7.0813", k_likely},
    {R"({"baseline_ms": [10.00, 21.00, 45.00, 99.00], "optimized_ms": [8.00, 14.00, 18.00, 33.00],
         "speedup": [1.25, 1.50, 2.50, 3.00]})",
     "derived/speedup", "/speedup/2", "2.50", "2.80", k_likely},
    {R"({"items": 500, "elapsed_ms": 250.0, "items_per_s": 2000.0})", "derived/rate", "/items_per_s",
     "2000.0", "2600.0", k_likely},
    {R"({"bytes": 10485760, "seconds": 0.2500, "mb_per_s": 40.0})", "derived/rate", "/mb_per_s", "40.0",
     "50.0", k_likely},
    {R"({"ops": 4000, "total_ms": 10.00, "us_per_op": 2.50})", "derived/rate", "/us_per_op", "2.50", "2.90",
     k_likely},
    {R"({"errors": 9, "total": 60, "error_rate": 0.15})", "derived/share", "/error_rate", "0.15", "0.05",
     k_likely},
    {R"({"passed": 45, "total": 60, "success_pct": 75.0})", "derived/share", "/success_pct", "75.0", "85.0",
     k_likely},
    {R"({"elapsed_s": 1.50, "elapsed_ms": 1500.0})", "derived/unit", "/elapsed_s", "1.50", "1.65"},
    {R"({"peak_bytes": 52428800, "peak_mb": 50.0})", "derived/unit", "/peak_mb", "50.0", "45.0"},
};

TEST_CASE("a derived value is verified in each layout, and found once it is wrong") {
  for (const Layout& layout : k_layouts) {
    CAPTURE(std::string(layout.text));
    const Audited honest = audited(layout.text);
    CHECK(honest.alarms("derived") == "");
    CHECK(honest.status(layout.rule, layout.pointer) == "verified");
    std::string faulty = layout.text;
    faulty.replace(faulty.rfind(layout.stated), std::string_view(layout.stated).size(), layout.wrong);
    CHECK(audited(faulty).accuses(layout.rule, layout.pointer));
    CHECK((layout.severity != Severity::error || audited(faulty).flags(layout.rule, layout.pointer)));
  }
}

TEST_CASE("a wrong speedup shows the expected value and both arms") {
  const auto findings = audited(R"({"baseline": 10, "candidate": 8, "speedup": 1.5})").found("derived");
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].message == "`speedup` is 1.5, but baseline / candidate = 10 / 8 = 1.25");
  CHECK(std::get<double>(findings[0].computed) == 1.25);
  CHECK(findings[0].related == std::vector<std::string>{"/baseline", "/candidate"});
}

TEST_CASE("honest values that only look wrong draw no finding") {
  for (const char* text : {
           R"({"baseline_ms": 0.3, "candidate_ms": 0.2, "speedup": 1.71})",
           R"({"baseline_ms": 12.99, "candidate_ms": 10.00, "speedup": 1.2})",
           R"({"baseline": 10, "candidate": 8, "speedup": 1.33})",
           R"({"baseline_ms": 10.0, "candidate_ms": 0.0, "speedup": 1.0})",
           R"({"baseline_ms": 10.0, "candidate_ms": 8.0, "speedup": 0})",
           R"({"baseline_ms": 10.0, "candidate_ms": 8.0, "target_speedup": 2.0, "min_speedup": 1.1})",
           R"({"baseline_ms": 10.0, "candidate_ms": 8.0, "thresholds": {"speedup": 2.0}})",
           R"({"baseline_ms": 10.0, "candidate_ms": 8.0, "hit_ratio": 0.93, "abs_diff": 0.0000012})",
           R"({"baseline_ms": 10.0, "candidate_ms": 8.0, "kernel_speedup": 3.0})",
           R"({"baseline_ms": 12.34, "candidate_ms": 8.00, "final_ms": 5.00, "speedup": 2.468})",
           R"({"baseline": 10, "threads": 8, "speedup": 3.5})",
           R"({"baseline_tokens": 28000, "requests": 7, "saved_tokens": 21000.5})",
           R"({"tokens": 128, "elapsed_s": 2.40, "ttft_ms": 900.0, "tokens_per_s": 85.3})",
           R"({"requests": 100, "latency_ms": 20.0, "requests_per_s": 400.0})",
           R"({"secs": 3, "nanos": 250000000})",
           R"({"cases": [{"baseline_ms": 9.0, "candidate_ms": 3.0, "speedup": 3.0},
                         {"baseline_ms": 8.0, "candidate_ms": 4.0, "speedup": 2.0},
                         {"name": "mean", "baseline_ms": 8.5, "candidate_ms": 3.5, "speedup": 2.5}]})",
       }) {
    CAPTURE(std::string(text));
    CHECK(audited(text).alarms("derived") == "");
  }
}

TEST_CASE("two numbers that happen to give a ratio do not verify it") {
  CHECK(audited(R"({"threads": 3, "batch": 2, "speedup": 1.5})").status("derived", "/speedup") ==
        "unverifiable");
  CHECK(
      audited(R"({"mad": 0.0310, "relative_mad": 0.0100, "speedup": 3.10})").status("derived", "/speedup") ==
      "unverifiable");
}

TEST_CASE("a median of ratios is held to the bound that the samples set") {
  const std::string text =
      R"({"baseline_ms": [10.0, 12.0, 17.0], "candidate_ms": [6.0, 10.0, 5.0], "median_speedup": 1.667})";
  CHECK(audited(text).status("derived", "/median_speedup") == "unverifiable");
  CHECK(audited(text).alarms("derived") == "");
  const Audited inside = audited(replaced(text, "1.667", "2.900"));
  CHECK(inside.alarms("derived") == "");
  CHECK(inside.status("derived", "/median_speedup") != "verified");
  CHECK(audited(replaced(text, "1.667", "3.900")).flags("derived/bound", "/median_speedup"));
}

TEST_CASE("without samples, stated extremes bound a median of ratios") {
  const std::string text = R"({"baseline": {"median_ms": 12.0, "min_ms": 10.0, "max_ms": 17.0},
                               "candidate": {"median_ms": 6.0, "min_ms": 5.0, "max_ms": 10.0}, "median_speedup": 1.667})";
  CHECK(audited(text).alarms("derived") == "");
  CHECK(audited(replaced(text, "1.667", "3.900")).flags("derived/bound", "/median_speedup"));
}

const std::string k_rate_rows = R"([
  {"items": 1000, "seconds": 0.4172, "items_per_s": 2396.9}, {"items": 2000, "seconds": 0.7713, "items_per_s": 2593.0},
  {"items": 3000, "seconds": 1.2349, "items_per_s": 2429.3}, {"items": 4000, "seconds": 1.5521, "items_per_s": 2577.2}])";

TEST_CASE("like rows show which formula is meant") {
  CHECK(audited(k_rate_rows).status("derived/rate", "/2/items_per_s") == "verified");
  const auto findings = audited(replaced(k_rate_rows, "1.2349", "1.3349")).found("derived");
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].message.ends_with("this holds for 3 of 4 like values"));
  CHECK(findings[0].related == std::vector<std::string>{"/2/items", "/2/seconds"});
}

TEST_CASE("speedups that are all wrong are one error") {
  const auto findings = audited(R"([{"baseline_ms": 9.0, "candidate_ms": 3.0, "speedup": 3.9},
    {"baseline_ms": 8.0, "candidate_ms": 4.0, "speedup": 2.6}, {"baseline_ms": 7.0, "candidate_ms": 5.0, "speedup": 1.8}])")
                            .found("derived");
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].severity == Severity::error);
  CHECK(findings[0].count == 3);
}

TEST_CASE("one row that turns its ratio round is reported") {
  const std::string rows =
      R"([{"old_ms": 9.00, "new_ms": 3.00, "speedup": 3.00}, {"old_ms": 8.00, "new_ms": 4.00, "speedup": 2.00},
    {"old_ms": 7.00, "new_ms": 5.00, "speedup": 1.40}, {"old_ms": 6.00, "new_ms": 5.00, "speedup": 1.20},
    {"old_ms": 4.00, "new_ms": 5.00, "speedup": 0.80}])";
  CHECK(audited(rows).alarms("derived") == "");
  CHECK(audited(replaced(rows, "0.80", "1.25")).flags("derived/speedup", "/4/speedup", Severity::warning));
}

}  // namespace
}  // namespace benchaudit::testing
