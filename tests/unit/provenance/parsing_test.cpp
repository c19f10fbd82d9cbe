#include <doctest/doctest.h>

#include "checks/provenance/recorded_commits.h"
#include "checks/provenance/run_date.h"
#include "checks/provenance/value_changes.h"
#include "engine/name_search.h"
#include "read/read.h"

namespace benchaudit::provenance {
namespace {

/// "-" before the pointer of a removed value, "+" before that of an added one.
std::string changed_pointers(const std::string& before, const std::string& after) {
  const read::Reading was = read::read_document(before, "a.json");
  const read::Reading is = read::read_document(after, "a.json");
  std::string pointers;
  for (const ValueChange& change : value_changes(was.document->root(), is.document->root()))
    pointers += (!change.after ? "-" + change.before.pointer()
                               : (change.before ? "" : "+") + change.after.pointer()) +
                ' ';
  return pointers;
}

TEST_CASE("a commit id is found in what tools print") {
  for (const char* text : {"1a2b3c4", "1a2b3c4-dirty", "1a2b3c4+", "v1.2-5-g1a2b3c4-dirty",
                           "my-gpu-1-g1a2b3c4", "v1@1a2b3c4", "1a2b3c4 (main)\n"})
    CHECK(commit_id_in(text) == "1a2b3c4");
  for (const char* text : {"", "unknown", "1a2b3c", "0000000000", "deadbeefs",
                           "1a2b3c4d-1111-2222-3333-444455556666", "20240101.1", "1-g"})
    CHECK(commit_id_in(text).empty());
}

TEST_CASE("a date gets the latest reading that it can have") {
  const auto latest = [](std::string_view text) { return utc_text(latest_moment(text).value_or(0)); };
  CHECK(latest("2024-02-29T10:00:00Z") == "2024-02-29T10:00:00Z");
  CHECK(latest("2024-02-29T10:00:00.123456+05:30") == "2024-02-29T04:30:00Z");
  CHECK(latest("2024-02-29 10:00:00 -0800") == "2024-02-29T18:00:00Z");
  CHECK(latest("2024-02-29T10:00:00") == "2024-02-29T22:00:00Z");
  CHECK(latest("2024-02-29") == "2024-03-01T11:59:59Z");
  CHECK(latest("1709200800000") == "2024-02-29T10:00:00Z");
  for (const char* text : {"", "12.5", "2024-13-01", "01/02/2024", "99999999999999999999", "1e99999999"})
    CHECK(!latest_moment(text));
}

TEST_CASE("only values count as changes") {
  CHECK(changed_pointers(R"({"a": 1.50, "b": [true, null]})", R"({"b":[true,null],"a":1.5})").empty());
  CHECK(changed_pointers(R"({"a": 1, "b": true, "c": 1})", R"({"a": 2, "b": false, "d": 1})") ==
        "/a /b +/d -/c ");
  CHECK(changed_pointers("[5, 9, 6, 7]", "[5, 6, 7]") == "-/1 ");
  CHECK(changed_pointers(R"([{"n": "a", "t": 1}, {"n": "b", "t": 2}])",
                         R"([{"n": "c", "t": 0}, {"n": "b", "t": 3}, {"n": "a", "t": 1}])") == "/1/t +/0 ");
}

TEST_CASE("a changed file's name is found among few names and among many") {
  std::vector<std::string> paths{"src/kernel.c", "code/object.o.gz", "data/my table.csv"};
  for (const int more : {0, 30}) {
    for (int i = 0; i < more; ++i) paths.push_back("extra" + std::to_string(i));
    const engine::NameSearch search(paths);
    for (const char* text : {R"("src\/kernel.c")", "abc  kernel.c", R"("object.o": 1)", R"("my table.csv")"})
      CHECK(search.occurs_in(text));
    CHECK(!search.occurs_in(R"({"kernel": "object", "path": "src/other.c"})"));
  }
}

}  // namespace
}  // namespace benchaudit::provenance
