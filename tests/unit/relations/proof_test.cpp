// What makes a value that differs an error, a warning, or nothing.
#include <fmt/format.h>

#include <algorithm>

#include "support/audited.h"

namespace benchaudit::testing {
namespace {

/// A run whose rate is `factor` times what its items and its time give.
std::string run_with_a_rate(int number, double factor) {
  const int items = 1200 + 517 * number;
  const double elapsed_ms = 41.7 + 13.9 * number * number;
  return fmt::format(R"({{"items": {}, "elapsed_ms": {:.1f}, "items_per_s": {:.2f}}})", items, elapsed_ms,
                     factor * items / elapsed_ms * 1000);
}

/// Like files, one for each factor.
Scene runs_with_rates(std::initializer_list<double> factors) {
  Scene scene{.path = "out/run-0.json"};
  int number = 0;
  for (const double factor : factors) {
    ++number;
    scene.files.emplace_back(fmt::format("out/run-{}.json", number), run_with_a_rate(number, factor));
  }
  return scene;
}

TEST_CASE("like files make a wrong value an error, as like rows do") {
  const std::string wrong = run_with_a_rate(0, 1.3);
  CHECK(audited(wrong).flags("derived/rate", "/items_per_s", Severity::warning));
  CHECK(audited(wrong, runs_with_rates({1, 1, 1})).flags("derived/rate", "/items_per_s"));
  CHECK(audited(run_with_a_rate(0, 1), runs_with_rates({1, 1, 1})).status("derived", "/items_per_s") ==
        "verified");
}

TEST_CASE("a formula that many like files break is not what the names mean") {
  const std::string odd = run_with_a_rate(0, 1.3);
  CHECK(audited(odd, runs_with_rates({1, 1.7, 1, 1.4, 1, 1.9})).alarms("derived") == "");
  CHECK(audited(odd, runs_with_rates({1, 1.7, 1, 1, 1, 1})).accuses("derived/rate", "/items_per_s"));
}

TEST_CASE("each like file is held to the same one of the tables beside it") {
  const auto table = [](const char* header, int rows) {
    std::string text = header;
    for (int row = 0; row < rows; ++row) text += fmt::format("\n{},{}.5", row, 40 + row);
    return text;
  };
  Scene scene{.path = "out/run-0/profile.json"};
  for (int run = 0; run < 5; ++run) {
    const std::string folder = fmt::format("out/run-{}/", run);
    scene.files.emplace_back(folder + "calls.csv", table("call,wait_ms", 3));
    scene.files.emplace_back(folder + "probe_samples.csv", table("tick,watts", 101 + 37 * run));
    if (run > 0)
      scene.files.emplace_back(folder + "profile.json",
                               fmt::format(R"({{"samples": {}, "joules": 3.5}})", 101 + 37 * run));
  }
  CHECK(audited(R"({"samples": 101, "joules": 3.5})", scene).status("count", "/samples") == "verified");
  CHECK(audited(R"({"samples": 99, "joules": 3.5})", scene).accuses("count", "/samples"));
}

TEST_CASE("another run is no evidence, though its file has a section more") {
  const auto run = [](const char* peak, const char* more) {
    return fmt::format(
        R"({{"model": "a", "memory": {{"weight_bytes": 16060522496, "cache_bytes": 268435713, "peak_bytes": {}}}{}}})",
        peak, more);
  };
  const std::string other = run("16343007744", R"(, "steps": [{"ms": 1.5}, {"ms": 2.5}, {"ms": 3.5}])");
  const auto beside = [&](const char* name) {
    return audited(run("19775810560", ""), {.path = "base.json", .files = {{name, other}}}).alarms("pattern");
  };
  CHECK(beside("base_long.json") == "");
  CHECK(beside("base_summary.json") != "");
}

TEST_CASE("a statistic that only its name suggests is an error once the others of its samples agree") {
  const auto stating = [](const char* others) {
    return audited(std::string(R"({"warm_wait": {"mean": 9.123456, )") + others + R"(},
        "calls": [{"wait": 4.812337}, {"wait": 7.290154}, {"wait": 5.533981}, {"wait": 6.104772}, {"wait": 9.876505}]})");
  };
  CHECK(stating(R"("min": 4.812337)").flags("stats/mean", "/warm_wait/mean", Severity::warning));
  CHECK(stating(R"("min": 4.812337, "max": 9.876505, "median": 6.104772, "stdev": 1.981973, "p25": 5.533981)")
            .flags("stats/mean", "/warm_wait/mean"));
}

TEST_CASE("a summary is refuted by its usual statistic, and only doubted by one that was picked by value") {
  const auto groups = [](bool takes_the_sum) {
    std::string text;
    for (int group = 0; group < 9; ++group) {
      const int least = 1013 + 911 * group;
      const int most = 7001 + 1337 * group;
      text += fmt::format(R"({}{{"tokens": {}, "calls": [{{"tokens": {}}}, {{"tokens": {}}}]}})",
                          group > 0 ? "," : "",
                          (takes_the_sum ? least + most : most) + (group == 0 ? 500 : 0), most, least);
    }
    return audited(R"({"groups": [)" + text + "]}");
  };
  CHECK(groups(true).flags("derived/roll-up", "/groups/0/tokens"));
  CHECK(groups(false).flags("derived/roll-up", "/groups/0/tokens", Severity::warning));
}

TEST_CASE("small counts bear out a hint if they are counts of rows") {
  const auto tasks = [](std::initializer_list<int> sizes, int surplus) {
    std::string text;
    for (const int size : sizes) {
      std::string chunks = R"({"contains_query_terms": false})";
      for (int chunk = 0; chunk < size; ++chunk) chunks += R"(, {"contains_query_terms": true})";
      text += fmt::format(R"({}{{"useful_with_terms": {}, "chunks": [{}]}})", text.empty() ? "" : ",",
                          size + (text.empty() ? surplus : 0), chunks);
    }
    return audited(R"({"tasks": [)" + text + "]}");
  };
  CHECK(tasks({3, 5, 2, 7, 6}, 0).status("count", "/tasks/0/useful_with_terms") == "verified");
  CHECK(tasks({3, 5, 2, 7, 6}, 1).flags("count/label", "/tasks/0/useful_with_terms", Severity::warning));
  CHECK(tasks({3, 5}, 1).alarms("count") == "");
}

TEST_CASE("a ratio is refuted only by arms that measure what it names") {
  const auto of = [](const char* quantity) {
    return audited(fmt::format(
        R"({{"fwd_new_over_old": 0.8978, "old_{0}_ms": 29.4224, "new_{0}_ms": 29.075}})", quantity));
  };
  CHECK(of("fwd").flags("derived/ratio", "/fwd_new_over_old"));
  CHECK(of("fwd_bwd").errors() == "");
}

TEST_CASE("a value that nearly fits names which leave a doubt is no error") {
  const auto run = [](int number, double factor) {
    const int tokens = 300 + 37 * number;
    const double wall = 28.34 + 3.17 * number;
    return fmt::format(R"({{"total_tokens": {}, "wall_s": {:.2f}, "agg_tps": {:.3f}, "peak_tps": {}.5}})",
                       tokens, wall, factor * tokens / wall, 40 + number * number);
  };
  Scene scene{.path = "run-0.json"};
  for (int number = 1; number < 6; ++number)
    scene.files.emplace_back(fmt::format("run-{}.json", number), run(number, 1));
  CHECK(audited(run(0, 1.006), scene).flags("derived/rate", "/agg_tps", Severity::warning));
  CHECK(audited(run(0, 1.06), scene).flags("derived/rate", "/agg_tps"));
}

TEST_CASE("a wrong mean is not cleared by being the greatest of its column") {
  CHECK(audited(
            R"({"summary": {"recall": 1.0}, "results": [{"recall": 1.0}, {"recall": 0.0}, {"recall": 1.0}]})")
            .accuses("derived/roll-up", "/summary/recall"));
}

TEST_CASE("a verified claim says which rows it was checked against") {
  const Audited report =
      audited(R"({"failed": 1, "groups": [{"arm": "old", "mean_ms": 2.15}, {"arm": "new", "mean_ms": 1.35}],
      "runs": [{"arm": "old", "status": "ok", "ms": 2.1}, {"arm": "old", "status": "ok", "ms": 2.2},
               {"arm": "new", "status": "ok", "ms": 1.31}, {"arm": "new", "status": "failed", "ms": 1.39}]})");
  const auto formula_of = [&](std::string_view pointer) {
    const auto check = std::ranges::find(report.checks, pointer, &Check::pointer);
    return check != report.checks.end() ? check->reason.substr(0, check->reason.find(';')) : "";
  };
  CHECK(formula_of("/failed") == R"(count(runs where status is "failed"))");
  CHECK(formula_of("/groups/1/mean_ms") == "mean(runs[].ms where arm is its own)");
}

TEST_CASE("a mean above a maximum is an error only among other statistics") {
  CHECK(audited(R"({"average_us": 0.75, "max_us": 0.72})")
            .flags("stats/order", "/average_us", Severity::warning));
  CHECK(
      audited(R"({"average_us": 0.75, "max_us": 0.72, "min_us": 0.51})").flags("stats/order", "/average_us"));
}

TEST_CASE("the words of a tokenizer are no statistics") {
  std::string words = R"({"med": 41946, "max": 40985, "min": 7)";
  CHECK(audited(words + "}").alarms("stats") != "");
  for (int id = 0; id < 400; ++id) words += fmt::format(R"(, "w{0}x": {0})", id);
  CHECK(audited(words + "}").alarms("stats") == "");
}

}  // namespace
}  // namespace benchaudit::testing
