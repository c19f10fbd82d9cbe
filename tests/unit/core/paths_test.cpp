#include <doctest/doctest.h>

#include "util/path.h"
#include "util/text.h"

namespace benchaudit {
namespace {

TEST_CASE("a path cannot climb out of the root") {
  CHECK(resolve_path("a/b", "../c/./d").value_or("") == "a/c/d");
  CHECK_FALSE(resolve_path("a", "../../x").has_value());
  CHECK_FALSE(resolve_path("a", "/x").has_value());
  CHECK(is_within("a/b", "a"));
  CHECK_FALSE(is_within("ab", "a"));
}

TEST_CASE("globs follow .gitignore") {
  CHECK(matches_glob("*.json", "a/b/c.json"));
  CHECK(matches_glob("old", "runs/old/c.json"));
  CHECK(matches_glob("runs/**/c.json", "runs/c.json"));
  CHECK(matches_glob("runs/**", "runs/x/y/c.json"));
  CHECK_FALSE(matches_glob("runs/*.json", "runs/x/c.json"));
  CHECK_FALSE(matches_glob("/old", "runs/old/c.json"));
}

TEST_CASE("the stable hash is FNV-1a") {
  CHECK(stable_hash("a") == 0xaf63dc4c8601ec8c);
}

TEST_CASE("clipping keeps code points whole") {
  CHECK(clip("\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9", 6) == "\xc3\xa9...");
}

}  // namespace
}  // namespace benchaudit
