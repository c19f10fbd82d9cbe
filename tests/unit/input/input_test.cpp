#include "support/audited.h"

namespace benchaudit::testing {

TEST_CASE("an unreadable receipt is one error with its line") {
  const Audited report = audited("{\"samples\": [\n1,\n2,");
  CHECK(report.verdict == Verdict::unreadable);
  REQUIRE(report.findings.size() == 1);
  CHECK(report.findings[0].rule == "input/unreadable");
  CHECK(report.findings[0].line == 3);
  CHECK(audited(std::string(300, '[')).found("input/over-limit", Severity::error).size() == 1);
}

TEST_CASE("a key is a duplicate only within one object") {
  const Audited report = audited(R"({"a": {"m": 9, "x": {"m": 1}, "m": 2}, "b": {"m": 3}})");
  REQUIRE(report.found("input/duplicate-key").size() == 1);
  CHECK(report.found("input/duplicate-key")[0].message == "the key `m` is repeated: first 9, then 2");
  CHECK(audited(R"([{"m": 1, "x": {"m": 1}}, {"m": 1}])").found("input/duplicate-key").empty());
  CHECK(audited("t,t\n1,2\n3,4\n", {.path = "a.csv"}).found("input/duplicate-key").size() == 1);
}

TEST_CASE("non-finite numbers are one finding that names the first") {
  const Audited report = audited(R"({"mean": -nan, "samples": [1, inf]})");
  REQUIRE(report.found("input/non-finite").size() == 1);
  CHECK(report.found("input/non-finite")[0].message == "`-nan` in `mean` is not a finite number");
  CHECK(report.flags("input/non-finite", "/samples/1", Severity::warning));
  CHECK(audited(R"({"stddev": NaN})").flags("input/non-finite", "/stddev", Severity::note));
  CHECK(audited(R"({"norm": "inf", "mean": 1e308})").found("input/non-finite").empty());
}

TEST_CASE("repairs are notes and doubts are warnings") {
  CHECK(audited(R"({"median": "1.5"})").flags("input/repaired", "/median", Severity::note));
  CHECK(audited(R"({"size": "100"})").found("input/repaired").empty());
  CHECK(audited("k,t\na,\"1,234\"\n", {.path = "a.csv"}).found("input/ambiguous", Severity::warning).size() ==
        1);
  CHECK(audited("k,t\na,\"1,234.5\"\n", {.path = "a.csv"}).found("input/ambiguous").empty());
}

TEST_CASE("a Git LFS pointer is unchecked, not unreadable") {
  const Audited report = audited("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 2\n");
  CHECK(report.verdict == Verdict::unchecked);
  CHECK(report.found("input/not-fetched", Severity::warning).size() == 1);
  CHECK(report.errors() == "");
}

}  // namespace benchaudit::testing
