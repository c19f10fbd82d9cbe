#include "reading.h"

namespace benchaudit::testing {

TEST_CASE("a walk reads what may be a receipt, whatever its extension") {
  CHECK(read::worth_reading("", "a/Run.JSON"));
  CHECK(read::worth_reading("", "mlperf_log_summary.txt"));
  CHECK(read::worth_reading("[\n {\"a\": 1", "run.data"));
  CHECK(read::worth_reading("starting\n{\n \"a\": 1", "run.log"));
  CHECK(read::worth_reading("title\n\n1{2 \"a\": 1", "run.txt"));
  CHECK(read::worth_reading("# Run\n```json\n{\"a\": 1}\n```\n", "run.md"));
  CHECK(read::worth_reading("k,t\na,1\n", "run.dat"));
  CHECK(read::worth_reading("BenchmarkA-2 10 5 ns/op\n", "new.v2"));
  CHECK(read::worth_reading("<?xml version=\"1.0\"?>\n<Catch2TestRun name=\"a\">", "run.xml"));
  CHECK(read::worth_reading(std::string("\xFF\xFE{\0\"\0a\0", 8), "run.txt"));
}

TEST_CASE("a walk does not read source code, manuals or binaries") {
  CHECK_FALSE(read::worth_reading("", "__init__.py"));
  CHECK_FALSE(read::worth_reading("", "stderr.txt"));
  CHECK_FALSE(read::worth_reading("x = 1\n{\n \"a\": 1}", "a.py"));
  CHECK_FALSE(read::worth_reading("a\nb\nc\nd\ne\n```json\n{\"median\": 1}\n```\n", "README.md"));
  CHECK_FALSE(read::worth_reading("[INFO] started\n[WARN] slow\n", "run.log"));
  CHECK_FALSE(read::worth_reading(std::string("\177ELF\2\1\1\0\0\0", 10), "bench"));
  CHECK_FALSE(read::worth_reading("[\n{ \"seq_id\" : 0, \"qsl_idx\" : 1, ", "mlperf_log_accuracy.json"));
}

}  // namespace benchaudit::testing
