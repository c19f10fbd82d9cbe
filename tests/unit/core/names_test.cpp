#include <doctest/doctest.h>

#include "claims/vocabulary.h"
#include "util/text.h"

namespace benchaudit {
namespace {

TEST_CASE("keys are split at punctuation and changes of case") {
  CHECK(join(split_words("medianTTFT_ms"), " ") == "median ttft ms");
  CHECK(join(split_words("TTFTMedian"), " ") == "ttft median");
  CHECK(join(split_words("peakRssMiB"), " ") == "peak rss mib");
  CHECK(join(split_words("p95Ms"), " ") == "p95 ms");
  CHECK(join(split_words("ns/op"), " ") == "ns per op");
}

TEST_CASE("the statistic may be a prefix, a suffix or an infix") {
  for (const char* key : {"median_load_ms", "load_ms_median", "load_median_ms", "loadP50Ms"}) {
    const Name name = parse_name(key);
    CHECK(name.statistic == Statistic::median);
    CHECK(join(name.subject, " ") == "load");
    CHECK(name.unit == Unit{Dimension::time, 1e-3});
  }
  CHECK(parse_name("max_rss_kb_median").statistic == Statistic::median);
  CHECK(parse_name("median_abs_dev").statistic == Statistic::mad);
}

TEST_CASE("percentile levels are read, and labels are not") {
  CHECK(parse_name("p95").fraction == 0.95);
  CHECK(parse_name("p999").fraction == 0.999);
  CHECK(parse_name("p99.9_ms").fraction == 0.999);
  CHECK(parse_name("90th_percentile").fraction == 0.9);
  for (const char* label : {"p1", "kernel_P64", "q4", "p128"})
    CHECK(parse_name(label).statistic == Statistic::none);
}

TEST_CASE("a rate is not a time") {
  for (const char* key : {"tok_s", "items_per_sec", "MB/s", "decode_tps"})
    CHECK(parse_name(key).unit.dimension == Dimension::rate);
  for (const char* key : {"ms_per_batch", "wall_s", "ns/op"})
    CHECK(parse_name(key).unit.dimension == Dimension::time);
}

TEST_CASE("every word list that the code names is in the vocabulary") {
  CHECK(join(undefined_word_lists(), ", ") == "");
}

}  // namespace
}  // namespace benchaudit
