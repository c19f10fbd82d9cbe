// Honest exceptions to a relation, each beside the fault that looks most like it.
#include <fmt/format.h>

#include "support/audited.h"

namespace benchaudit::testing {
namespace {

/// Ten batches whose `wall_ms` is the greatest of their jobs, but for the one at `stray`.
std::string batches(int run, int stray) {
  std::string text;
  for (int batch = 0; batch < 10; ++batch) {
    const double last = 811.37 + 91.13 * batch + 17.29 * run * (batch + 1);
    text +=
        fmt::format(R"({}{{"wall_ms": {:.2f}, "ready_ms": [{:.2f}, {:.2f}, {:.2f}]}})", batch == 0 ? "" : ",",
                    batch == stray ? 1.37 * last : last, last / 3 + batch * batch, last, last / 2 - run);
  }
  return R"({"batches": [)" + text + "]}";
}

TEST_CASE("a guess with an exception in most like files is no rule") {
  const auto among = [](const auto& like_file) {
    Scene scene{.path = "run-0.json"};
    for (int run = 1; run < 7; ++run)
      scene.files.emplace_back(fmt::format("run-{}.json", run), like_file(run));
    return audited(batches(0, 4), scene);
  };
  const Audited usual = among([](int run) { return batches(run, run); });
  CHECK(usual.alarms("pattern") == "");
  CHECK(usual.status("pattern", "/batches/0/wall_ms") != "verified");
  CHECK(among([](int run) {
          return batches(run, run == 1 ? 1 : -1);
        }).accuses("pattern", "/batches/4/wall_ms"));
  INFO("edited copies of the run itself");
  CHECK(among([](int run) { return batches(0, run + 3); }).accuses("pattern", "/batches/4/wall_ms"));
}

TEST_CASE("lists that all stop at one length may be shorter than their counts") {
  const auto rows = [](int second) {
    return audited(fmt::format(
        R"({{"rows": [{{"case_count": 9, "cases": ["a", "b", "c"]}}, {{"case_count": {}, "cases": ["a", "b"]}},
        {{"case_count": 5, "cases": ["d", "e", "f"]}}, {{"case_count": 1, "cases": ["g"]}}]}})",
        second));
  };
  CHECK(rows(2).alarms("count") == "");
  CHECK(rows(4).flags("count/length", "/rows/1/case_count"));
}

TEST_CASE("the median run need not have the median of each field") {
  const char* text =
      R"({"runs": [{"rps": 569.6, "p99_ms": 5.5}, {"rps": 498.8, "p99_ms": 5.2}, {"rps": 568.7, "p99_ms": 4.1}],
      "median": {"rps": 568.7, "p99_ms": @}})";
  CHECK(audited(replaced(text, "@", "4.1")).alarms("stats") == "");
  CHECK(audited(replaced(text, "@", "5.5")).accuses("stats/median", "/median/p99_ms"));
}

TEST_CASE("a mean may take a missing value for 0") {
  const char* text =
      R"({"runs": [{"usage": {}}, {"usage": {"tokens": 241}}, {"usage": {"tokens": 318}}, {"usage": {"tokens": 173}}],
      "mean_tokens": @})";
  CHECK(audited(replaced(text, "@", "183.0")).alarms("stats") == "");
  CHECK(audited(replaced(text, "@", "244.0")).status("stats", "/mean_tokens") == "verified");
  CHECK(audited(replaced(text, "@", "203.0")).accuses("stats/mean", "/mean_tokens"));
}

TEST_CASE("zeros that pad a rounded number are no digits of it") {
  const char* text = R"({"baseline_ms": 152.089, "candidate_ms": 66.630, "speedup": @})";
  CHECK(audited(replaced(text, "@", "2.283000")).status("derived", "/speedup") == "verified");
  for (const char* wrong : {"2.285000", "2.300000"})
    CHECK(audited(replaced(text, "@", wrong)).flags("derived/speedup", "/speedup"));
}

TEST_CASE("a column of another file is the row's own field, and not one nested in it") {
  std::string rows;
  std::string table = "name,max_gap\n";
  for (int row = 0; row < 6; ++row) {
    const double gap = 0.731917 + 0.113371 * row * row;
    rows += fmt::format(R"({}{{"name": "case{}", "max_gap": {:.6f}, "window": {{"max_gap": {:.6f}}}}})",
                        row == 0 ? "" : ",", row, gap, row == 5 ? 9.182736 : gap);
    table += fmt::format("case{},{:.6f}\n", row, gap);
  }
  const Audited report =
      audited(R"({"rows": [)" + rows + "]}", {.path = "run.json", .files = {{"run.csv", table}}});
  CHECK(report.errors() == "");
  CHECK(report.status("pattern", "/rows/5/max_gap") == "verified");
}

TEST_CASE("queries and operators may be named like statistics") {
  CHECK(audited(R"({"q1": {"pool_bytes": 137993}, "q3": {"pool_bytes": 135174}})").alarms("stats") == "");
  CHECK(audited(R"({"p25": {"pool_bytes": 137993}, "p75": {"pool_bytes": 135174}})")
            .accuses("stats/order", "/p25/pool_bytes"));
  const std::string extremes = R"("op.minimum.default": 16, "op.maximum.default": 8)";
  CHECK(audited(R"({"ops": {"add": 4, "mul": 9, "exp": 2, "view": 31, "cat": 1, "div": 3, "neg": 7, )" +
                extremes + "}}")
            .alarms("stats") == "");
  CHECK(audited(R"({"ops": {)" + extremes + "}}").accuses("stats/order", "/ops/op.minimum.default"));
}

TEST_CASE("one run of a script may repeat a part, and test samples are no runs") {
  const char* script = R"({"repeat": @, "recheck": {"runs_ms": [3.1, 3.3, 3.2]}})";
  CHECK(audited(replaced(script, "@", "1")).alarms("count") == "");
  CHECK(audited(replaced(script, "@", "5")).accuses("count/samples", "/repeat"));
  const char* data = R"({"@_samples": 4, "times_ms": [3.1, 3.3, 3.2]})";
  CHECK(audited(replaced(data, "@", "test")).alarms("count") == "");
  CHECK(audited(replaced(data, "@", "timed")).accuses("count/samples", "/timed_samples"));
}

TEST_CASE("a sum of counts leaves out no row") {
  const Audited report = audited(R"({"total_before": 229, "total_words": 1371, "total_after": 15, "files": [
      {"before": 131, "words": 523, "after": 3}, {"before": 57, "words": 411, "after": 8}, {"before": 41, "words": 437, "after": 7}]})");
  CHECK(report.accuses("stats/sum", "/total_after"));
}

TEST_CASE("a mean may be the total in another unit over the count") {
  const char* text = R"({"total_ms": 43, "mean_us": @, "samples_us": [14101, 14377, 14222]})";
  CHECK(audited(replaced(text, "@", "14333")).alarms("stats") == "");
  CHECK(audited(replaced(text, "@", "15333")).flags("stats/mean", "/mean_us"));
}

TEST_CASE("a wrong value is found though its operand has another formula too") {
  const auto captures = [](double fault) {
    std::string rows;
    for (int row = 0; row < 8; ++row) {
      const int packets = 14261 + 7919 * row * row;
      const double size = 9.007197 + 41.3371 * row;
      const double time = 0.2435871 + 1.371193 * row * (9 - row);
      rows += fmt::format(R"({}{{"flow": {}, "pace": {}, "packets": {}, "volume": {}, "span": {}}})",
                          row == 0 ? "" : ",", size / time, (row == 2 ? fault : 1) * packets / time, packets,
                          size, time);
    }
    return audited("[" + rows + "]");
  };
  CHECK(captures(1).alarms("pattern") == "");
  CHECK(captures(1.3).accuses("pattern/formula", "/2/pace"));
}

TEST_CASE("the failures are not all the runs") {
  const char* text = R"({"trial_count": 10, "@": [{"trial": 4, "ms": 1.5}, {"trial": 4, "ms": 2.5}]})";
  CHECK(audited(replaced(text, "@", "failures")).alarms("count") == "");
  CHECK(audited(replaced(text, "@", "cases")).accuses("count/samples", "/trial_count"));
}

}  // namespace
}  // namespace benchaudit::testing
