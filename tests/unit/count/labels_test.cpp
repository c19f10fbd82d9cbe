#include <fmt/core.h>

#include <algorithm>

#include "support/audited.h"

namespace benchaudit::testing {
namespace {

std::string with_games(std::string_view summary) {
  return fmt::format(R"({{{}, "games": [
      {{"level": "easy", "outcome": "win", "is_legal": true, "ms": 1.5}},
      {{"level": "easy", "outcome": "win", "is_legal": true, "ms": 2.5}},
      {{"level": "easy", "outcome": "draw", "is_legal": false, "ms": 1.7}},
      {{"level": "hard", "outcome": "win", "is_legal": true, "ms": 3.5}},
      {{"level": "hard", "outcome": "draw", "is_legal": true, "ms": 2.9}}]}})",
                     summary);
}

TEST_CASE("a count is the number of rows with its label or flag") {
  struct Layout {
    const char* summary;  ///< With N for the count.
    const char* pointer;
    int rows;
  };
  for (const auto& [summary, pointer, rows] : {
           Layout{R"("wins": N)", "/wins", 3},
           Layout{R"("summary": {"drawCount": N})", "/summary/drawCount", 2},
           Layout{R"("by_outcome": {"WIN": N, "DRAW": 2})", "/by_outcome/WIN", 3},
           Layout{R"("num_legal_games": N)", "/num_legal_games", 4},
           Layout{R"("not_legal": N)", "/not_legal", 1},
           Layout{R"("levels": {"easy": {"total": N}})", "/levels/easy/total", 3},
           Layout{R"("levels": [{"level": "hard", "wins": N}])", "/levels/0/wins", 1},
       }) {
    INFO(std::string(summary));
    const auto stating = [text = with_games(summary)](int count) {
      return audited(replaced(text, ": N", ": " + std::to_string(count)));
    };
    CHECK(stating(rows).status("count/label", pointer) == "verified");
    CHECK(stating(rows).alarms("count") == "");
    CHECK(stating(rows + 1).accuses("count/label", pointer));
  }
}

TEST_CASE("a miscount says which rows were counted") {
  CHECK(audited(with_games(R"("levels": {"easy": {"wins": 3}})")).found("count/label").at(0).message ==
        R"(`wins` is 3, but count(games where level is "easy" and outcome is "win") is 2)");
}

TEST_CASE("counts of other things than the rows raise nothing") {
  for (const char* summary : {
           R"("wins": 4, "draws": 3)",
           R"("wins": 4, "games_truncated": true)",
           R"("config": {"wins": 4})",
           R"("wins_needed": 4)",
           R"("win_ms": 4)",
       }) {
    INFO(std::string(summary));
    CHECK(audited(with_games(summary)).alarms("count") == "");
  }
}

TEST_CASE("a count that only its own value ties to a list is no claim") {
  for (const char* text :
       {R"({"letters": @, "inbox": [{"letter_id": 0}, {"letter_id": 1}, {"letter_id": 2}]})",
        R"({"batches": @, "samples_ms": [1.1, 1.2, 1.3]})", R"({"n": @, "samples": [1.2, 1.3, 1.4]})"}) {
    INFO(std::string(text));
    CHECK(audited(replaced(text, "@", "3")).claims.verified == 0);
    CHECK(audited(replaced(text, "@", "4")).alarms("count") == "");
  }
}

TEST_CASE("like rows tie a count to the only list beside it") {
  const std::string text =
      R"([{"batches": 5, "samples_ms": [1.1, 1.2, 1.3, 1.2, 1.1]}, {"batches": 3, "samples_ms": [2.1, 2.2, 2.3]},
                               {"batches": 6, "samples_ms": [3.1, 3.2, 3.3, 3.2, 3.1, 3.4]}, {"batches": 7, "samples_ms": [4.1, 4.2, 4.3, 4.2, 4.1, 4.4, 4.5]}])";
  CHECK(audited(text).status("count", "/0/batches") == "verified");
  CHECK(audited(replaced(text, "5", "6")).accuses("count", "/0/batches"));
  CHECK(audited(replaced(text, "5", "64")).accuses("count", "/0/batches"));
}

TEST_CASE("small numbers that meet a list or a label by chance are no claims") {
  for (const char* text : {
           R"({"n": 3, "sizes": [10, 100, 1000]})",
           R"({"repeats": 3, "sizes": [10, 100, 1000]})",
           R"({"rounds": 3, "input_shape": [1, 3, 224, 224]})",
           R"({"bins": 4, "bin_edges": [0, 1, 2, 3, 4]})",
           R"({"repeats": 4, "results": [{"name": "a"}, {"name": "b"}, {"name": "c"}]})",
           R"({"cpu_count": 2, "rows": [{"device": "cpu"}, {"device": "cpu"}, {"device": "gpu"}]})",
           R"({"bcrypt_rounds": 12, "bcrypt_ms": [10.1, 10.3, 10.2, 10.4, 10.25], "bcrypt_mean_ms": 10.25})",
       }) {
    INFO(text);
    const Audited report = audited(text);
    CHECK(report.alarms("count") == "");
    CHECK(std::none_of(report.checks.begin(), report.checks.end(),
                       [](const auto& check) { return check.rule.starts_with("count/"); }));
  }
}

TEST_CASE("a flag's own name beats a longer one") {
  CHECK(
      audited(
          R"({"legal": 1, "moves": [{"legal": true, "legalised": true}, {"legal": true, "legalised": false}]})")
          .flags("count/label", "/legal", Severity::warning));
}

TEST_CASE("a count may say that it leaves out the warm-ups") {
  const std::string warmed = R"({"warmups": 1, "measured_runs": 4, "times": [1.1, 1.2, 1.3]})";
  CHECK(audited(warmed).flags("count/samples", "/measured_runs", Severity::warning));
  CHECK(audited(replaced(warmed, "warmups", "discard_first")).alarms("count") == "");
  CHECK(audited(replaced(warmed, "warmups", "num_outliers_removed")).alarms("count") == "");
  CHECK(audited(replaced(warmed, "measured_", "")).errors() == "");
}

}  // namespace
}  // namespace benchaudit::testing
