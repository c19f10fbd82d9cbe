#include <fmt/core.h>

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
    INFO(summary);
    const auto stating = [text = with_games(summary)](int count) {
      return audited(replaced(text, ": N", ": " + std::to_string(count)));
    };
    CHECK(stating(rows).status("count/label", pointer) == "verified");
    CHECK(stating(rows).alarms("count") == "");
    CHECK(stating(rows + 1).flags("count/label", pointer, Severity::warning));
  }
}

TEST_CASE("a miscount says which rows were counted") {
  CHECK(audited(with_games(R"("levels": {"easy": {"wins": 3}})")).found("count/label").at(0).message ==
        R"(`wins` is 3, but 2 of the 5 rows in /games have `level` "easy" and `outcome` "win")");
}

TEST_CASE("counts of other things than the rows raise nothing") {
  for (const char* summary : {
           R"("wins": 310)",
           R"("wins": 4, "draws": 3)",
           R"("wins": 4, "games_truncated": true)",
           R"("config": {"wins": 4})",
           R"("wins_needed": 4)",
           R"("win_ms": 4)",
       }) {
    INFO(summary);
    CHECK(audited(with_games(summary)).alarms("count") == "");
  }
}

TEST_CASE("a count that only a word ties to its list is suspected when it is just off") {
  for (const char* key : {"letters", "n"}) {
    const std::string text = fmt::format(
        R"({{"{}": 3, "inbox": [{{"letter_id": "a"}}, {{"letter_id": "b"}}, {{"letter_id": "c"}}]}})", key);
    const std::string pointer = std::string("/") + key;
    CHECK(audited(text).status("count/length", pointer) == "verified");
    CHECK(audited(replaced(text, "3", "4")).flags("count/length", pointer, Severity::warning));
    CHECK(audited(replaced(text, "3", "64")).alarms("count") == "");
  }
}

TEST_CASE("a vague count is suspected when it is just off a long list of samples") {
  const std::string text = R"({"batches": 9, "samples_ms": [1.1, 1.2, 1.3, 1.2, 1.1, 1.4, 1.2, 1.3, 1.1]})";
  CHECK(audited(text).status("count/samples", "/batches") == "verified");
  CHECK(audited(replaced(text, "9", "10")).flags("count/samples", "/batches", Severity::warning));
  CHECK(audited(replaced(text, "9", "32")).alarms("count") == "");
}

TEST_CASE("a count may name its list, or say that it leaves out the warm-ups") {
  const std::string arms =
      R"({"go_repetitions": 3, "zig_repetitions": 2, "go_s": [1.1, 1.2, 1.3], "zig_s": [2.1, 2.2],
                               "go_median_s": 1.2, "zig_median_s": 2.15})";
  CHECK(audited(arms).alarms("count") == "");
  CHECK(audited(replaced(arms, "3", "5")).flags("count/samples", "/go_repetitions"));
  const std::string warmed = R"({"warmups": 1, "measured_runs": 4, "times": [1.1, 1.2, 1.3]})";
  CHECK(audited(warmed).flags("count/samples", "/measured_runs"));
  CHECK(audited(replaced(warmed, "measured_", "")).alarms("count") == "");
}

}  // namespace
}  // namespace benchaudit::testing
