// Each receipt has an @ where its value stands: the right one is verified, and a wrong one is reported.
#include "support/audited.h"

namespace benchaudit::testing {
namespace {

struct Reading {
  const char* about;
  const char* text;
  const char* rule;
  const char* pointer;
  const char* right;
  const char* wrong;
  Scene scene = {};
};

void check(const Reading& reading) {
  INFO(std::string(reading.about));
  const Audited honest = audited(replaced(reading.text, "@", reading.right), reading.scene);
  CHECK(honest.status(reading.rule, reading.pointer) == "verified");
  for (const char* family : {"stats", "count", "derived", "pattern"}) CHECK(honest.alarms(family) == "");
  CHECK(audited(replaced(reading.text, "@", reading.wrong), reading.scene)
            .accuses(reading.rule, reading.pointer));
}

TEST_CASE("counts of groups of rows are recomputed") {
  for (
      const Reading& reading : std::initializer_list<Reading>{
          {"the only records", R"({"summary": {"total_benchmarks": @}, "results": [
              {"name": "a", "ms": 1.5}, {"name": "b", "ms": 2.5}, {"name": "c", "ms": 3.1}]})",
           "count/length", "/summary/total_benchmarks", "3", "4"},
          {"scenarios that share only their ending",
           R"({"tests_passed": @, "scenarios": {"jam": {"passed": false, "lost": 4, "why": "x"},
              "flood": {"passed": true, "nodes": 20, "rate": 0.5}, "split": {"passed": true, "parts": 2, "heal_s": 1.5}}})",
           "count/label", "/tests_passed", "2", "3"},
          {"runs beside their warm-ups", R"({"contract": {"warmup_runs": 1, "measured_runs": @},
              "results": [{"run_times_s": [1.5, 1.6, 1.4]}, {"run_times_s": [2.5, 2.6, 2.4]}]})",
           "count/samples", "/contract/measured_runs", "3", "6"},
          {"the rows that were kept",
           R"({"included_count": @, "excluded_count": 1, "servers": [{"status": "included"},
              {"status": "excluded"}, {"status": "included"}]})",
           "count/label", "/included_count", "2", "4"},
          {"verdicts with a remark", R"({"skips": @, "agents": [{"verdict": "PASS: nothing was skipped"},
              {"verdict": "SKIP: refused"}, {"verdict": "PASS: all links resolve"}]})",
           "failure/count", "/skips", "1", "2"},
          {"a list of ids", R"({"plant_count": @, "plant_ids": ["oak", "elm", "fir"]})", "count/length",
           "/plant_count", "3", "2"},
          {"rows with an id each", R"({"task_count": @, "details": [
              {"task_id": "a", "ms": 1.5}, {"task_id": "b", "ms": 2.5}, {"task_id": "c", "ms": 3.1}]})",
           "count/length", "/task_count", "3", "4"},
          {"rows of each label", R"({"samples_per_mode": @, "samples": [
              {"mode": "old", "ms": 1.5}, {"mode": "new", "ms": 2.5}, {"mode": "old", "ms": 1.6},
              {"mode": "new", "ms": 2.4}, {"mode": "old", "ms": 1.7}, {"mode": "new", "ms": 2.6}]})",
           "count/samples", "/samples_per_mode", "3", "4"},
          {"rows that beat the baseline", R"({"faster_count": @, "cases": [
              {"name": "a", "speedup": 1.52}, {"name": "b", "speedup": 0.91}, {"name": "c", "speedup": 3.17},
              {"name": "d", "speedup": 1.04}, {"name": "e", "speedup": 2.28}]})",
           "count/label", "/faster_count", "4", "3"},
          {"a breakdown",
           R"({"tool_call_count": @, "tool_calls_by_name": {"read": 6, "grep": 2, "edit": 3}})",
           "count/total", "/tool_call_count", "11", "12"},
          {"endings with its noun",
           R"({"failed": 4, "num_dialogues": @, "dialogues_completed": 9, "dialogues_failed": 3, "clients": 2})",
           "count/total", "/num_dialogues", "12", "13"},
          {"labels under the name of each arm",
           R"({"summary": {"old": {"sat": 1, "unknown": 3}, "new": {"sat": @, "unknown": 1}}, "instances": [
              {"name": "a", "size": 3, "old": {"verdict": "sat"}, "new": {"verdict": "sat"}},
              {"name": "b", "size": 4, "old": {"verdict": "unknown"}, "new": {"verdict": "sat"}},
              {"name": "c", "size": 5, "old": {"verdict": "unknown"}, "new": {"verdict": "sat"}},
              {"name": "d", "size": 6, "old": {"verdict": "unknown"}, "new": {"verdict": "unknown"}}]})",
           "count/label", "/summary/new/sat", "3", "2"},
          {"seeds", R"({"loss_mean": 2.2333, "n_seeds": @, "losses": [2.1, 2.25, 2.35]})", "count/length",
           "/n_seeds", "3", "5"},
      })
    check(reading);
}

TEST_CASE("statistics are found in matrices, in sums of columns and in a folder of raw files") {
  for (
      const Reading& reading : std::initializer_list<Reading>{
          {"the columns of a matrix",
           R"({"loss_all": [[9.137, 7.252, 4.819, 2.461], [8.913, 6.874, 5.127, 2.903]],
              "loss_mean": [9.025, 7.063, @, 2.682]})",
           "stats/mean", "/loss_mean/2", "4.973", "5.173"},
          {"a sum of two columns", R"({"systems": [
              {"avg_time_s": 6.8715, "queries": [{"search_time_s": 1.217, "answer_time_s": 5.391}, {"search_time_s": 2.118, "answer_time_s": 5.017}]},
              {"avg_time_s": 9.4215, "queries": [{"search_time_s": 3.217, "answer_time_s": 6.391}, {"search_time_s": 2.118, "answer_time_s": 7.117}]},
              {"avg_time_s": 12.9715, "queries": [{"search_time_s": 4.317, "answer_time_s": 8.391}, {"search_time_s": 4.118, "answer_time_s": 9.117}]},
              {"avg_time_s": @, "queries": [{"search_time_s": 0.517, "answer_time_s": 2.391}, {"search_time_s": 0.718, "answer_time_s": 3.017}]}]})",
           "stats/mean", "/systems/3/avg_time_s", "3.3215", "3.5215"},
          {"the greatest of maxima", R"({"max_drift": @, "results": [
              {"name": "a", "max_drift": 0.0131}, {"name": "b", "max_drift": 0.0472}, {"name": "c", "max_drift": 0.0218}]})",
           "stats/maximum", "/max_drift", "0.0472", "0.0218"},
          {"a count of answers that were cut",
           R"({"truncated": 1, "mean_cost": 2.329412, "median_cost": @, "results": [{"cost": 1.312417}, {"cost": 2.104961}, {"cost": 3.570858}]})",
           "stats/median", "/median_cost", "2.104961", "2.604961"},
          {"a list for each sample",
           R"({"forwards_total": @, "per_sample": [{"forwards": 21}, {"forwards": 30}, {"forwards": 17}]})",
           "stats/sum", "/forwards_total", "68", "88"},
          {"hits that are written with a point",
           R"({"mean_hit": @, "results": [{"hit": 1.0}, {"hit": 0.0}, {"hit": 1.0}, {"hit": 1.0}]})",
           "stats/mean", "/mean_hit", "0.75", "0.78"},
          {"the rows of the file that it covers",
           R"({"latency_ms_mean": @})",
           "stats/mean",
           "/latency_ms_mean",
           "12.4",
           "13.4",
           {.path = "out/sort.meta.json",
            .files = {{"out/sort.csv", "latency_ms\n11.3\n12.8\n13.1"},
                      {"out/scan.csv", "latency_ms\n21.3\n22.8\n23.1"}}}},
          {"the one table among the settings",
           R"({"latency": {"mean": @}})",
           "stats/mean",
           "/latency/mean",
           "12.4",
           "13.4",
           {.path = "out/summary.json",
            .files = {{"out/answers.csv", "latency\n11.3\n12.8\n13.1"},
                      {"out/config.json", R"({"top_k": 3})"}}}},
          {"a case that is also a label",
           R"({"error_m": {"kiss": {"mean": @, "median": 0.131, "max": 0.528}}, "pairs": [
               {"best": "kiss", "methods": {"kiss": {"error_m": 0.113}}}, {"best": "gicp", "methods": {"kiss": {"error_m": 0.528}}},
               {"best": "kiss", "methods": {"kiss": {"error_m": 0.131}}}]})",
           "stats/mean", "/error_m/kiss/mean", "0.2573", "0.3573"},
          {"a raw file for each case",
           R"({"dense": {"latency_ms_mean": @}, "sparse": {"latency_ms_mean": 22.4}})",
           "stats/mean",
           "/dense/latency_ms_mean",
           "12.4",
           "13.4",
           {.path = "out/arms.json",
            .files = {{"out/dense_runs.csv", "latency_ms\n11.3\n12.8\n13.1"},
                      {"out/sparse_runs.csv", "latency_ms\n21.3\n22.8\n23.1"},
                      {"out/notes.json", R"({"top_k": 3})"}}}},
          {"seconds without a unit",
           R"({"ttft": {"mean": @}, "requests": [{"ttft_ms": 120.5}, {"ttft_ms": 99.5}, {"ttft_ms": 140.3}]})",
           "stats/mean", "/ttft/mean", "0.1201", "0.1301"},
          {"targets that were measured",
           R"({"targets": [{"name": "a", "median_ms": @, "samples_ms": [1.5, 2.5, 2.1]},
              {"name": "b", "median_ms": 4.1, "samples_ms": [4.5, 3.5, 4.1]}]})",
           "stats/median", "/targets/0/median_ms", "2.1", "2.5"},
          {"a namesake among raw files",
           R"({"latency_ms_mean": @})",
           "stats/mean",
           "/latency_ms_mean",
           "12.4",
           "13.4",
           {.path = "out/summary/a.json",
            .files = {{"out/raw/a.json",
                       R"([{"latency_ms": 11.3}, {"latency_ms": 12.8}, {"latency_ms": 13.1}])"},
                      {"out/raw/b.json",
                       R"([{"latency_ms": 21.3}, {"latency_ms": 22.8}, {"latency_ms": 23.1}])"}}}},
      })
    check(reading);
}

TEST_CASE("summaries of groups are bound by their labels and sizes") {
  const std::string questions = R"("questions": [
      {"index": 1, "kind": 2, "topic": "law", "size": "S", "f1": 0.31472, "tokens_per_sec": 41.27, "teds": 0.5},
      {"index": 2, "kind": 1, "topic": "law", "size": "L", "f1": 0.85213, "tokens_per_sec": 38.91, "teds": null},
      {"index": 3, "kind": 1, "topic": "art", "size": "L", "f1": 0.12947, "tokens_per_sec": 52.44, "teds": 0.7},
      {"index": 4, "kind": 2, "topic": "art", "size": "S", "f1": 0.66381, "tokens_per_sec": 47.13, "teds": null},
      {"index": 5, "kind": 1, "topic": "sea", "size": "L", "f1": 0.47795, "tokens_per_sec": 33.58, "teds": 0.9},
      {"index": 6, "kind": 2, "topic": "sea", "size": "L", "f1": 0.90118, "tokens_per_sec": 60.02, "teds": null},
      {"index": 7, "kind": 1, "topic": "sky", "size": "L", "f1": 0.23659, "tokens_per_sec": 44.86, "teds": 0.2},
      {"index": 8, "kind": 2, "topic": "sky", "size": "L", "f1": 0.58824, "tokens_per_sec": 36.75, "teds": null}]})";
  const auto with_questions = [&](const Reading& reading) {
    const std::string text = std::string("{") + reading.text + ", " + questions;
    Reading whole = reading;
    whole.text = text.c_str();
    check(whole);
  };
  with_questions({"the column that the map names",
                  R"("by_kind": {"1": {"mean_f1": @}, "2": {"mean_f1": 0.61699}})", "stats/mean",
                  "/by_kind/1/mean_f1", "0.42404", "0.31472"});
  with_questions(
      {"a unit that is also a label", R"("mean_tok_s": @)", "stats/mean", "/mean_tok_s", "44.37", "45.37"});
  with_questions({"the rows that have a value",
                  R"("summary": {"teds_count": @, "teds_mean": 0.575, "f1_mean": 0.52051})", "count/label",
                  "/summary/teds_count", "4", "5"});
  with_questions({"a column of any name",
                  R"("topics": [{"topic": "law", "grade": @}, {"topic": "art", "grade": 0.396640},
                      {"topic": "sea", "grade": 0.689565}, {"topic": "sky", "grade": 0.412415}])",
                  "pattern/list", "/topics/0/grade", "0.583425", "0.683425"});
  for (const Reading& reading : std::initializer_list<Reading>{
           {"a weighted mean",
            R"({"overall": {"mean_f1": @, "mean_recall": 0.529412, "mean_cost": 2.329412}, "by_topic": {
               "law": {"n": 2, "mean_f1": 0.9131, "mean_recall": 0.75, "mean_cost": 1.3},
               "art": {"n": 10, "mean_f1": 0.4417, "mean_recall": 0.6, "mean_cost": 2.1},
               "sea": {"n": 5, "mean_f1": 0.2783, "mean_recall": 0.3, "mean_cost": 3.2}}})",
            "stats/mean", "/overall/mean_f1", "0.4491", "0.5691"},
           {"a list that is called means",
            R"({"name": "sweep", "host": "a", "grouped_means": [{"level": 0.5, "p99_ms": @},
               {"level": 1.0, "p99_ms": 88.1867}, {"level": 1.5, "p99_ms": 169.2733}, {"level": 2.0, "p99_ms": 302.9867}], "cells": [
               {"level": 0.5, "p99_ms": 41.271}, {"level": 0.5, "p99_ms": 44.922}, {"level": 0.5, "p99_ms": 52.117},
               {"level": 1.0, "p99_ms": 80.133}, {"level": 1.0, "p99_ms": 89.084}, {"level": 1.0, "p99_ms": 95.343},
               {"level": 1.5, "p99_ms": 160.415}, {"level": 1.5, "p99_ms": 183.466}, {"level": 1.5, "p99_ms": 163.939},
               {"level": 2.0, "p99_ms": 297.127}, {"level": 2.0, "p99_ms": 311.718}, {"level": 2.0, "p99_ms": 300.115}]})",
            "derived/roll-up", "/grouped_means/0/p99_ms", "46.1033", "56.1033"},
           {"a share of the rows by their status",
            R"({"summary": {"success_rate": @, "failure_rate": 0.2857, "mean_ms": 3.3571}, "runs": [
               {"status": "ok", "ms": 1.5}, {"status": "failed", "ms": 2.5}, {"status": "ok", "ms": 3.1}, {"status": "ok", "ms": 4.4},
               {"status": "ok", "ms": 2.2}, {"status": "failed", "ms": 6.1}, {"status": "ok", "ms": 3.7}]})",
            "derived/share", "/summary/success_rate", "0.7143", "0.8571"},
           {"a part of the only total",
            R"({"total_tokens": 51200, "confident_tokens": 4144, "confident_fraction": @})", "derived/share",
            "/confident_fraction", "0.0809", "0.1809"},
           {"a total of all the counts beside it",
            R"({"players": [{"wins": 7, "losses": 5, "ties": 1, "total_games": @},
               {"wins": 12, "losses": 3, "ties": 4, "total_games": 19}, {"wins": 2, "losses": 23, "ties": 2, "total_games": 27}]})",
            "derived/total", "/players/0/total_games", "13", "14"},
           {"a duration in another unit than its clock",
            R"({"calls": [{"sent": 10.203114, "done": 10.871562, "e2e_ms": @},
               {"sent": 11.450921, "done": 12.013377, "e2e_ms": 562.456}, {"sent": 12.777305, "done": 14.105968, "e2e_ms": 1328.663},
               {"sent": 15.094482, "done": 15.391741, "e2e_ms": 297.259}]})",
            "pattern/formula", "/calls/0/e2e_ms", "668.448", "768.448"},
           {"an arm that is called a target",
            R"({"target_only": {"samples_ms": [16.4, 16.9, 17.7], "mean_ms": @, "sd_ms": 0.656}})",
            "stats/mean", "/target_only/mean_ms", "17.0", "18.0"},
       })
    check(reading);
}

TEST_CASE("evidence is found in the files of its rows, of its time and of its cases") {
  const auto result = [](const char* mrr) { return std::string(R"({"queries": 500, "mrr": )") + mrr + "}"; };
  Scene rows{.path = "out/manifest.json",
             .files = {{"out/north/result.json", result("0.9124278")},
                       {"out/south/result.json", result("0.7718254")},
                       {"out/west/result.json", result("0.6403917")}}};
  check(
      {"a folder for each row",
       R"({"rows": [{"id": "north", "mrr": @}, {"id": "south", "mrr": 0.7718254}, {"id": "west", "mrr": 0.6403917}]})",
       "pattern/repeated", "/rows/0/mrr", "0.9124278", "0.9424278", rows});

  Scene stamped{.path = "out/metrics_20260212_154215.json"};
  for (int day = 10; day < 30; ++day)
    stamped.files.emplace_back(
        "out/calls_202602" + std::to_string(day) + "_154215.json",
        R"([{"latency_ms": 11.3}, {"latency_ms": )" + std::to_string(day) + R"(.8}, {"latency_ms": 13.1}])");
  check({"one of many files with its time stamp", R"({"latency_ms_mean": @})", "stats/mean",
         "/latency_ms_mean", "12.4", "13.4", stamped});

  Scene cases{.path = "out/benchmark.json"};
  for (const char* seconds : {"11.4172", "12.0739", "13.1358", "14.2231"})
    cases.files.emplace_back(std::string("out/case-") + seconds + "/timing.json",
                             std::string(R"({"duration_s": )") + seconds + "}");
  check({"a folder for each case",
         R"({"summary": {"duration_s": {"mean": @, "min": 11.4172, "max": 14.2231, "median": 12.60485}}})",
         "stats/mean", "/summary/duration_s/mean", "12.7125", "13.7125", cases});
}

TEST_CASE("derived values are bound by what stands beside them") {
  for (const Reading& reading : std::initializer_list<Reading>{
           {"the only two times",
            R"({"a": {"x_ms": 1.5, "y_ms": 1.7, "z_ms": 1.9}, "b": {"p_ms": 3.5, "q_ms": 3.7},
              "loop": {"host_ms": 98.3, "host_iqr_ms": 9.8, "jit_ms": 42.9, "jit_iqr_ms": 3.2, "speedup": @}})",
            "derived/speedup", "/loop/speedup", "2.291", "2.591"},
           {"an amount for each",
            R"({"database_bytes": 2214850, "edge_count": 5000, "database_bytes_per_edge": @})",
            "derived/mean", "/database_bytes_per_edge", "442.97", "452.97"},
           {"a ratio that has the unit of its arms",
            R"({"baseline_bytes": 16902, "candidate_bytes": 3563, "byte_ratio": @})", "derived/ratio",
            "/byte_ratio", "0.2108", "0.3108"},
           {"a ratio that names what its arms measure",
            R"({"baseline_tok_s": 41.27, "candidate_tok_s": 52.44, "throughput_ratio": @})", "derived/ratio",
            "/throughput_ratio", "1.2707", "1.3707"},
           {"one size for every case", R"({"original_bytes": 663552, "profiles": {
              "hash": {"packed_bytes": 83672, "packing_ratio": @}, "tree": {"packed_bytes": 91210, "packing_ratio": 7.27499},
              "flat": {"packed_bytes": 120533, "packing_ratio": 5.50515}}})",
            "derived/ratio", "/profiles/hash/packing_ratio", "7.93039", "8.93039"},
           {"tokens that a model predicted",
            R"({"predicted_n": 128, "predicted_ms": 1924.288, "predicted_per_second": @})", "derived/rate",
            "/predicted_per_second", "66.518", "76.518"},
           {"a time for each token after the first", R"({"requests": [
               {"output_tokens": 80, "ttft_ms": 342.639, "e2e_ms": 4827.507, "tpot_ms": @},
               {"output_tokens": 142, "ttft_ms": 223.978, "e2e_ms": 3536.235, "tpot_ms": 23.4912},
               {"output_tokens": 122, "ttft_ms": 539.521, "e2e_ms": 4744.713, "tpot_ms": 34.7537},
               {"output_tokens": 35, "ttft_ms": 277.543, "e2e_ms": 1916.733, "tpot_ms": 48.2115},
               {"output_tokens": 90, "ttft_ms": 723.796, "e2e_ms": 6244.719, "tpot_ms": 62.0328}]})",
            "pattern/formula", "/requests/0/tpot_ms", "56.7705", "68.1246"},
           {"an object of differences",
            R"({"arms": {"long": {"loss": 3.41927, "quality": 0.81733, "drift": 7.73191},
               "short": {"loss": 2.17319, "quality": 0.52918, "drift": 1.29377}},
               "long_minus_short": {"loss": @, "quality": 0.28815, "drift": 6.43814, "cases": 3}})",
            "derived/change", "/long_minus_short/loss", "1.24608", "2.49216"},
           {"frames that are drawn in turn",
            R"({"results": [{"renderer": "a", "repeats": 3, "mean_gpu_ms": 4.614, "fps": @},
               {"renderer": "b", "repeats": 3, "mean_gpu_ms": 7.391, "fps": 135.3}]})",
            "derived/rate", "/results/0/fps", "216.7", "281.7"},
           {"a baseline without a unit",
            R"({"results": [{"ops_per_second": 4055.38, "baseline_value": 700, "regression_percent": @},
               {"ops_per_second": 11687.52, "baseline_value": 2400, "regression_percent": -386.98},
               {"ops_per_second": 913.77, "baseline_value": 1100, "regression_percent": 16.93},
               {"ops_per_second": 52371.19, "baseline_value": 31000, "regression_percent": -68.94},
               {"ops_per_second": 7719.43, "baseline_value": 5300, "regression_percent": -45.65}]})",
            "pattern/formula", "/results/0/regression_percent", "-479.34", "-379.34"},
           {"a baseline row that its key names, in a later column", R"([
               {"suite": "cpu", "scenario": "sort", "engine": "native", "seconds": 0.237053, "speedup_vs_native": 1.0},
               {"suite": "cpu", "scenario": "sort", "engine": "frames", "seconds": 0.142231, "speedup_vs_native": @},
               {"suite": "cpu", "scenario": "join", "engine": "native", "seconds": 0.380244, "speedup_vs_native": 1.0},
               {"suite": "cpu", "scenario": "join", "engine": "frames", "seconds": 0.600402, "speedup_vs_native": 0.63332},
               {"suite": "io", "scenario": "scan", "engine": "native", "seconds": 0.197079, "speedup_vs_native": 1.0},
               {"suite": "io", "scenario": "scan", "engine": "frames", "seconds": 0.165349, "speedup_vs_native": 1.19190},
               {"suite": "io", "scenario": "load", "engine": "frames", "seconds": 0.741510, "speedup_vs_native": null}])",
            "derived/speedup", "/1/speedup_vs_native", "1.66668", "2.66668"},
           {"the scores of one kind of thing",
            R"({"cases": [{"span_precision": 0.8125, "span_recall": 0.3333, "span_f1": @},
               {"span_precision": 0.7143, "span_recall": 0.9091, "span_f1": 0.8000}]})",
            "derived/confusion", "/cases/0/span_f1", "0.4727", "0.6145"},
           {"a magnitude", R"({"offset": -0.4931, "abs_offset": @})", "pattern/formula", "/abs_offset",
            "0.4931", "0.5931"},
           {"a target", R"({"aspect": 6.4512, "target_aspect": 6.0001, "aspect_relative_error": @})",
            "pattern/formula", "/aspect_relative_error", "0.0752", "0.1752"},
           {"a score of each query", R"({"overall": {"ndcg": @}, "per_query": [
              {"query": "a", "ndcg": 0.912}, {"query": "b", "ndcg": 0.455}, {"query": "c", "ndcg": 0.781}]})",
            "derived/roll-up", "/overall/ndcg", "0.716", "0.816"},
           {"Wilson's interval", R"({"tasks": [
              {"name": "a", "samples": 50, "accuracy": 0.80000, "accuracy_ci": [0.66963, 0.88756]},
              {"name": "b", "samples": 100, "accuracy": 0.50000, "accuracy_ci": [0.40383, 0.59617]},
              {"name": "c", "samples": 20, "accuracy": 0.75000, "accuracy_ci": [@, 0.88814]}]})",
            "stats/interval", "/tasks/2/accuracy_ci/0", "0.5313", "0.6313"},
       })
    check(reading);
}

struct Situation {
  const char* about;
  const char* text;
  const char* honest;  ///< What stands at the @ and explains the difference.
  const char* faulty;  ///< What explains nothing.
};

TEST_CASE("an honest difference raises nothing, and the same one without its reason does") {
  for (
      const auto& [about, text, honest, faulty] : std::initializer_list<Situation>{
          {"an excerpt", R"({"mismatch_count": 40, "@": [{"id": "a"}, {"id": "b"}]})", "mismatch_sample",
           "mismatches"},
          {"a column that is also a label",
           R"({"totals": {"pass": @}, "suites": [{"status": "pass", "pass": 286},
              {"status": "fail", "pass": 10}, {"status": "pass", "pass": 31}]})",
           "327", "337"},
          {"prompts that look like percentiles", R"({"@": {"p07": 67, "p10": 65, "p50": 61}})",
           "attempts_by_prompt", "attempts"},
          {"a change of each percentile",
           R"({"@": {"new": {"latency_p50_ms": 124.1, "latency_p95_ms": 83.3}}})", "deltas", "arms"},
          {"a count for each", R"({"@": 100, "benchmarks": [{"name": "a"}, {"name": "b"}]})",
           "n_per_benchmark", "n_benchmarks"},
          {"an ordinal", R"({"@": 4, "rounds": ["a", "b", "c"]})", "board_number", "round_count"},
          {"a time beside a count",
           R"({"decode_ms_per_token_p50": 7.75, "runs": [{"@": 127}, {"@": 125}, {"@": 129}]})",
           "decode_tokens", "decode_ms_per_token"},
          {"another pair of arms",
           R"({"baseline_ms": 532.278572, "candidate_ms": 526.652396, "node_ms": 61.314662, "speedup": @})",
           "8.58933865", "8.88933865"},
          {"a coefficient", R"({"@": -0.276})", "session_age_s", "elapsed_s"},
          {"a guess that fails for one engine",
           R"({"rows": [{"engine": "a", "left": 13.4127, "right": 2.7731, "span": 16.1858},
              {"engine": "a", "left": 21.9054, "right": 4.1186, "span": 26.0240}, {"engine": "a", "left": 8.3319, "right": 9.6472, "span": 17.9791},
              {"engine": "a", "left": 17.2263, "right": 1.0598, "span": 18.2861}, {"engine": "b", "left": 30.5841, "right": 6.2217, "span": 36.8058},
              {"engine": "b", "left": 11.7736, "right": 3.9903, "span": 15.7639}, {"engine": "b", "left": 26.0482, "right": 7.4355, "span": 33.4837},
              {"engine": "b", "left": 5.6691, "right": 8.8124, "span": 14.4815}, {"engine": "b", "left": 19.3378, "right": 5.5046, "span": 24.8424},
              {"engine": "@", "left": 14.9015, "right": 2.3367, "span": 22.6173}, {"engine": "@", "left": 23.4452, "right": 6.7789, "span": 41.0935}]})",
           "c", "a"},
          {"a starting point",
           R"({"iteration_count": @, "iterations": [{"loss": 3.1}, {"loss": 2.2}, {"loss": 1.4}]})", "2",
           "4"},
          {"a window", R"({"ttft_ms": {"count": @, "mean": 110.0},
              "requests": [{"ttft_ms": 120.5}, {"ttft_ms": 99.5}, {"ttft_ms": 140.3}]})",
           "2", "3"},
          {"a mean over steps", R"({"steps": @, "draft": {"total_ms": 360.3147, "mean_ms": 3.7145845},
              "requests": [{"draft_ms": 120.5147}, {"draft_ms": 99.5}, {"draft_ms": 140.3}]})",
           "97", "98"},
          {"trimmed samples",
           R"({"p95_ms": @, "samples_ms": [10.1, 11.2, 12.3, 13.4, 14.5, 15.6, 16.7, 17.8, 18.9, 19.1,
              20.2, 21.3, 22.4, 23.5, 24.6, 25.7, 26.8, 27.9, 28.1, 39.2]})",
           "26.8", "22.4"},
          {"samples cut short", R"({"max_ms": @, "min_ms": 2.2148, "samples_ms": [2.2148, 4.3133, 3.1212]})",
           "4.313383", "4.313583"},
          {"some of the cases",
           R"({"@": 2, "case_count": 3, "cases": [{"id": "a"}, {"id": "b"}, {"id": "c"}]})",
           "benchmark_case_count", "num_cases"},
          {"the widths of intervals", R"({"p95_ms@": 80.2, "p99_ms@": 73.5})", "_ci95", ""},
          {"a run within a run", R"({"results": [{"status": "ok"}, {"status": "ok"}, {"status": "ok"}], @})",
           R"("reruns": [{"summary": {"by_status": {"ok": 2}}}])", R"("summary": {"by_status": {"ok": 2}})"},
          {"a few of the rows",
           R"({"mean_hours": 33.25, "@": [{"hours": 31}, {"hours": 32}, {"hours": 33}]})", "sample_rows",
           "rows"},
          {"frames in each repeat",
           R"({"repeats": 2, "frames_per_repeat": @, "times_ms": [1.5, 1.6, 1.4, 1.7, 1.5, 1.6]})", "3", "4"},
          {"rounded operands", R"({"before_ms": 0.0726595327, "after_ms": 0.0769337009, "speedup": @})",
           "0.9444415297", "0.9464415297"},
          {"skipped cases",
           R"({"skipped": 2, "results": [{"status": "ok"}, {"status": "@"}, {"status": "ok"}]})", "ok",
           "skipped"},
          {"a failed gate of many cases",
           R"({"parse_gate": {"cases_failed": 11},
 "@": [{"name": "parse gate", "status": "failed"}, {"name": "lint gate", "status": "ok"}]})",
           "commands", "cases"},
          {"two tests named after statistics", R"({"minimum": {"@": 11}, "maximum": {"@": 8}})", "passed",
           "time_ms"},
          {"a key that ends like a seed",
           R"({"runs": {"rate_1.0": {"0": {"psnr": 16.708}, "1": {"psnr": 16.638}}, "rate_2.5": {"0": {"psnr": 18.708}, "1": {"psnr": 18.638}}},
              "groups": {"rate_1.0": {"psnr_mean": @}, "rate_2.5": {"psnr_mean": 18.673}}})",
           "16.673", "16.773"},
          {"changes of percentiles", R"({"median": {"load": {"@": -2.2}}, "p95": {"load": {"@": -6.0}}})",
           "delta_pct", "skew_ms"},
          {"a matrix of samples",
           R"({"samples_per_size": @, "samples_s": [[1.5, 1.6, 1.4], [2.5, 2.6, 2.4]]})", "3", "4"},
          {"a record without the list",
           R"([{"kind": "plan", "samples": 3@}, {"kind": "run", "samples": 3, "samples_ms": [1.5, 1.6, 1.4]},
              {"kind": "run", "samples": 3, "samples_ms": [2.5, 2.6, 2.4]}])",
           "", R"(, "samples_ms": [1.5])"},
          {"a tally beside the samples",
           R"({"treatment": {"median": 35.5}, "treatment_samples": [{"@": 1168}, {"@": 1168}, {"@": 1168}]})",
           "byte_count", "value"},
          {"a histogram", R"({"mean_length": 4.25, "rows": [{"length": 4, "@": 3}, {"length": 5, "@": 1}]})",
           "count", "rank"},
          {"a share of the tasks", R"({"pass_@": 1.0, "results": [{"passed": true}, {"passed": true}]})",
           "all_samples", "count"},
          {"the size of a sample", R"({"wait_s_@": 1, "wait_s_ci95_lo": 27.25, "wait_s_ci95_hi": 28.75})",
           "n", "mean"},
          {"the largest magnitude", R"({"@": 7.625, "abs_@": 9.9375})", "max", "offset"},
          {"a part of each case", R"({"total_tenants": 100, "tiers": [{"@": 11}, {"@": 50}]})",
           "visible_tenants", "tenants"},
          {"a batch size", R"({"summary": {"@": 100}, "candidates": [{"@": 128}, {"@": 64}, {"@": 32}]})",
           "batch_size", "tokens"},
          {"some frames of a request", R"({"requests": 600, "frames_per_request": 4, "@": 1})",
           "first_packet_frames", "frames"},
          {"the warm-up among the phases",
           R"({"n_repeats": 3, "all_timings": {"@": [21.5], "fit": [1.5, 1.6, 1.4], "draw": [2.5, 2.6, 2.4]}})",
           "warmup", "load"},
          {"the steps of another run", R"({"tokens_per_step": 2048, "tokens": 2048, "@": {"steps": 20}})",
           "long_matrix", "config"},
          {"a deviation over the median",
           R"({"runs": [425.584, 394.339, 390.756, 351.733, 336.898], "median_ms": 390.756,
              "mean_ms": 379.862, "stddev_ms": 35.552, "cv_pct": @})",
           "9.098", "9.598"},
      }) {
    INFO(std::string(about));
    const auto alarms = [&, text = std::string(text)](std::string_view part) {
      std::string filled = text;
      while (filled.find('@') != std::string::npos) filled = replaced(filled, "@", part);
      const Audited report = audited(filled);
      return report.alarms("stats") + report.alarms("count") + report.alarms("derived") +
             report.alarms("pattern") + report.alarms("failure/count");
    };
    CHECK(alarms(honest) == "");
    CHECK(alarms(faulty) != "");
  }
}

TEST_CASE("a fraction of small numbers shows little, however many digits it is printed with") {
  const auto is_checked = [](const char* first, const char* second) {
    std::string text =
        R"({"rows": [{"left": @, "right": @}, {"left": #, "right": #}, {"left": 0.25, "right": 0.75}]})";
    for (int side = 0; side < 2; ++side) text = replaced(replaced(text, "@", first), "#", second);
    return !audited(text).alarms("pattern").empty();
  };
  CHECK(is_checked("0.8312947561203", "0.6619024458377"));
  CHECK_FALSE(is_checked("0.8333333333333", "0.6666666666667"));
}

TEST_CASE("a precision at a rank is no percentile") {
  CHECK(audited(R"({"p@10": 0.5636, "p@20": 0.5243})").alarms("stats") == "");
  CHECK(audited(R"({"p10": 0.5636, "p20": 0.5243})").alarms("stats") != "");
}

TEST_CASE("files of bare numbers are evidence, and receipts, though no key holds their values") {
  const std::initializer_list<const char*> files{
      "[0.7318254, 12, 0.6403917]",
      "[[0.7318254, 12], [0.6403917, 14]]",
      "0.7318254",
      R"({"_": 0.7318254, "-": 12})",
      R"({"a": 0.7318254, "b": 0.6403917, "c": 0.5129384, "d": 0.4471902})",
      R"([{"": 0.7318254}, {"": 0.6403917}])"};
  std::string many = R"({"a": 0.7318254)";
  for (int i = 0; i < 300; ++i) many += ", \"q" + std::to_string(i) + "x\": 0.41" + std::to_string(1000 + i);
  many += "}";
  const char* summary = R"({"score": 0.7318254, "n": 12, "samples_ms": [1.5, 2.5, 2.1], "median_ms": 2.1})";
  std::vector<std::string> texts(files.begin(), files.end());
  texts.push_back(many);
  for (const std::string& text : texts) {
    INFO(text.substr(0, 80));
    CHECK(audited(summary, {.files = {{"scores.json", text}}}).status("stats", "/median_ms") == "verified");
    CHECK(audited(text, {.files = {{"summary.json", summary}}}).alarms("pattern") == "");
  }
}

TEST_CASE("a case that is called delta holds no changes") {
  const Audited report = audited(R"({"cases": {"alpha": {"status": "ok", "rss": 2217, "mean": 0.58},
      "gamma": {"status": "ok", "rss": 2841, "mean": 0.82}, "delta": {"status": "ok", "rss": 2338, "mean": 0.12}}})");
  CHECK(report.status("derived", "/cases/delta/rss") == "none");
}

TEST_CASE("a score that is 1 in all other rows shows no formula") {
  std::string rows;
  for (int steps = 1; steps < 20; ++steps)
    rows += replaced(
        replaced(R"({"steps_passed": @, "steps_total": @, "score": 1.0}, )", "@", std::to_string(steps)), "@",
        std::to_string(steps));
  for (const char* last : {R"({"steps_passed": 1, "steps_total": 2, "score": 1.0})",
                           R"({"steps_passed": 2, "steps_total": 2, "score": 0.5})"}) {
    const Audited report = audited(R"({"cases": [)" + rows + last + "]}");
    CHECK(report.alarms("derived") == "");
    CHECK(report.status("derived", "/cases/0/score") != "verified");
  }
}

}  // namespace
}  // namespace benchaudit::testing
