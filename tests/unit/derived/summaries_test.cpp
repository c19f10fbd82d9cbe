#include <fmt/core.h>

#include "support/audited.h"

namespace benchaudit::testing {
namespace {

struct Summed {
  std::string text;  ///< With X for the claim.
  const char* rule;
  const char* pointer;
  const char* right;
  const char* wrong;
};

std::string with_shards(std::string_view summary) {
  return fmt::format(R"({{{}, "shards": [
      {{"zone": "east", "reads": 310, "writes": 41, "cached": true, "wall_s": 1.25}},
      {{"zone": "east", "reads": 420, "writes": 57, "cached": false, "wall_s": 2.50}},
      {{"zone": "west", "reads": 150, "writes": 12, "cached": true, "wall_s": 3.00}},
      {{"zone": "west", "reads": 260, "writes": 33, "cached": true, "wall_s": 1.75}}]}})",
                     summary);
}

std::string with_peaks() {
  std::string cases;
  for (int i = 1; i <= 4; ++i) {
    cases += fmt::format(
        R"({}{{"peak_kb": {}, "trials": [{{"peak_kb": {}}}, {{"peak_kb": {}}}, {{"peak_kb": {}}}]}})",
        i > 1 ? ", " : "", i == 1 ? "X" : std::to_string(100 * i + 9), 100 * i, 100 * i + 9, 100 * i + 4);
  }
  return R"({"cases": [)" + cases + "]}";
}

TEST_CASE("a summary that is verified when right is suspected when wrong") {
  for (
      const Summed& layout : std::initializer_list<Summed>{
          {with_shards(R"("summary": {"reads": X})"), "derived/roll-up", "/summary/reads", "1140", "1141"},
          {with_shards(R"("summary": {"reads": X, "writes": 143})"), "derived/roll-up", "/summary/reads",
           "1140", "1170"},
          {with_shards(R"("zones": {"east": {"reads": X}, "west": {"reads": 410}})"), "derived/roll-up",
           "/zones/east/reads", "730", "760"},
          {R"({"cold": {"n": 4, "reads": 31}, "warm": {"n": 20, "reads": 512}, "all": {"n": 24, "reads": X}})",
           "derived/roll-up", "/all/reads", "543", "544"},
          {R"([{"suite": "a", "lines": 70}, {"suite": "b", "lines": 55}, {"suite": "total", "lines": X}])",
           "stats/sum", "/2/lines", "125", "126"},
          {with_peaks(), "stats/maximum", "/cases/0/peak_kb", "109", "115"},
          {R"({"tp": 6, "fp": 2, "fn": 4, "recall": X})", "derived/confusion", "/recall", "0.60", "0.75"},
          {R"({"truePositives": 6, "falsePositives": 2, "precision": X})", "derived/confusion", "/precision",
           "75.0", "60.0"},
          {R"({"tp": 6, "fp": 2, "fn": 4, "f1": X})", "derived/confusion", "/f1", "0.667", "0.675"},
          {R"({"tp": 6, "fp": 2, "fn": 4, "tn": 8, "accuracy": X})", "derived/confusion", "/accuracy", "0.70",
           "0.80"},
          {R"([{"prompt_tokens": 812, "output_tokens": 96, "cached_tokens": 640, "total_tokens": X},
               {"prompt_tokens": 905, "output_tokens": 71, "cached_tokens": 768, "total_tokens": 976}])",
           "derived/total", "/0/total_tokens", "908", "909"},
          {R"({"read_pages": 812, "written_pages": 96, "page_size": 8, "total_pages": X})", "derived/total",
           "/total_pages", "908", "912"},
          {R"({"hits": 26, "misses": 11, "hit_rate": X})", "derived/share", "/hit_rate", "0.7027", "0.7238"},
          {R"({"window_s": 61.237, "log": {"puts": 9100, "gets": 4400, "puts_per_s": 148.603, "gets_per_s": X}})",
           "derived/rate", "/log/gets_per_s", "71.852", "74.008"},
          {R"({"original_lines": 4600, "optimized_lines": 3200, "listing_reduction_pct": X})",
           "derived/change", "/listing_reduction_pct", "30.43478", "31.34782"},
          {R"([{"jobs": 1, "rps": 24.8, "speedup_vs_1_job": 1.0}, {"jobs": 8, "rps": 198.3, "speedup_vs_1_job": X}])",
           "derived/speedup", "/1/speedup_vs_1_job", "8.0", "9.5"},
      }) {
    const std::string& text = layout.text;
    INFO(text);
    const Audited honest = audited(replaced(text, ": X", std::string(": ") + layout.right));
    CHECK(honest.status(layout.rule, layout.pointer) == "verified");
    CHECK(honest.alarms("derived") == "");
    CHECK(audited(replaced(text, ": X", std::string(": ") + layout.wrong))
              .accuses(layout.rule, layout.pointer));
  }
}

TEST_CASE("a share of flags is their mean") {
  CHECK(audited(R"({"solved_rate": 0.667, "tasks": [{"solved": true}, {"solved": false}, {"solved": true}]})")
            .status("derived/share", "/solved_rate") == "verified");
}

TEST_CASE("values that share a name with a column, and sum up nothing, raise nothing") {
  for (
      const std::string& text : {
          with_shards(R"("summary": {"reads": 1140, "wall_s": 8.75})"),
          with_shards(R"("reads": 420)"),
          with_shards(R"("disk": {"reads": 1141})"),
          std::string(
              R"({"threads": 16, "sweep": [{"threads": 1}, {"threads": 2}, {"threads": 4}, {"threads": 8}]})"),
          std::string(R"({"cpu_ms": 100.0, "gpu_ms": 20.0, "copy_ms": 1.0, "speedup_with_copy": 4.76})"),
          std::string(R"({"rows_before": 1000, "rows_after": 1180, "rows_added": 200, "rows_deleted": 20})"),
          std::string(R"({"tp": 1, "fp": 99, "precision_pct": 1.0})"),
          std::string(
              R"({"prompt_tokens": 1000, "output_tokens": 200, "thinking": 30, "total_tokens": 1230})"),
          std::string(R"({"trainable_params": 1000, "embedding_params": 20, "total_params": 1000})"),
          with_shards(R"("config": {"reads": 1141})"),
          with_shards(R"("summary": {"reads": 1140}, "server": {"reads": 1130})"),
          with_shards(R"("warmups": [{"reads": 1141, "writes": 143}])"),
          std::string(R"({"tp": 6, "fp": 2, "fn": 4, "macro_recall": 0.75, "precision": "fp32"})"),
          std::string(R"({"used_pages": 51, "free_pages": 454, "shared_pages": 15, "total_pages": 512})"),
          std::string(
              R"({"c": {"median_s": 0.8127}, "lua": {"median_s": 0.9155}, "ratio": 1.12649, "ratio_low": 1.0766})"),
      }) {
    INFO(text);
    CHECK(audited(text).alarms("derived") == "");
  }
}

TEST_CASE("a fraction printed as 1 is not a rounded 0.6") {
  CHECK(audited(R"({"tp": 60, "fp": 40, "precision": 1})")
            .flags("derived/confusion", "/precision", Severity::warning));
  CHECK(audited(R"({"summary": {"accuracy": 1, "pass_rate": 1}, "results": [{"accuracy": 0.6, "passed": true},
                    {"accuracy": 0.7, "passed": true}, {"accuracy": 0.5, "passed": false}]})")
            .status("derived/roll-up", "/summary/accuracy") == "none");
}

TEST_CASE("one case of a map is no summary of another") {
  const Audited report = audited(
      R"({"a": {"x": {"calls": 3}, "y": {"calls": 4}}, "b": {"x": {"calls": 7}, "y": {"calls": 8}}})");
  CHECK(report.status("derived/roll-up", "/b/x/calls") == "none");
  CHECK(report.alarms("derived") == "");
}

TEST_CASE("a wrong roll-up names its column") {
  CHECK(audited(with_shards(R"("reads": 1141)")).found("derived/roll-up").at(0).message ==
        "`reads` is 1141, but sum(shards[].reads) is 1140");
}

}  // namespace
}  // namespace benchaudit::testing
