#include <doctest/doctest.h>

#include "read/read.h"

using namespace benchaudit;

TEST_CASE("JSON keeps printed precision and offsets") {
  const auto reading =
      read::read_document(R"({"a": [1.50, NaN, true, null, "x\n", "y"], "b":{}, "c":-Infinity})", "r.json");
  const Value root = reading.document->root();
  REQUIRE(root["a"].size() == 6);
  CHECK(root["a"].at(0).text() == "1.50");
  CHECK(root["a"].at(0).last_digit() == -2);
  CHECK(root["a"].at(4).text() == "x\n");
  CHECK(root["c"].number() < 0);
  CHECK_FALSE(read::read_document("{} {]}", "r.json").document->root());
}
