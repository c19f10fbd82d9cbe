"""The table of results before and after a change, and which receipt a new one is compared with."""
import json
import shutil

from repositories import GitScenario
from results import case, run, timed
from support import FIXTURES, findings


class Comparing(GitScenario):
    def change(self, before, after, path="results/run.json"):
        """The receipt's report, after a change that replaces `before` by `after`."""
        self.commit("Measure", {path: before})
        self.write(path, after)
        return self.check("--changed", "main")[path]

    def results(self, before, after, **options):
        return {f"{r['case']} {r['metric']}".strip(): r for r in self.change(before, after, **options)["change"]["results"]}

    def trends(self, before, after, **options):
        return {name: result["trend"] for name, result in self.results(before, after, **options).items()}


class Table(Comparing):
    def test_cases_are_matched_by_label(self):
        results = self.results(run(1, parse=10, sort=50, hash=5, load=8), run(2, emit=3, hash=2.5, sort=50.1, parse=30))
        self.assertEqual({name: r["trend"] for name, r in results.items()}, {
            "parse median_ms": "regressed", "sort median_ms": "same", "hash median_ms": "better",
            "emit median_ms": "added", "load median_ms": "removed"})
        parse = results["parse median_ms"]
        self.assertEqual((parse["before"], parse["after"], parse["percent"], parse["better"], parse["pointer"]),
                         (10, 30, 200, "lower", "/cases/3/median_ms"))
        self.assertEqual((parse["significance"], parse["samples_before"], parse["samples_after"]), ("significant", 7, 7))
        self.assertAlmostEqual(parse["p_value"], 2 / 3432)

    def test_layouts(self):
        def rows(slow):
            return [(name, threads, timed(10 * threads * (3 if slow and (name, threads) == ("sort", 2) else 1)))
                    for name in ("parse", "sort") for threads in (1, 2)]

        layouts = {
            "map.json": lambda rows: {f"{name} {threads}": {"samples_ms": times} for name, threads, times in rows},
            "nested.json": lambda rows: {"suites": [{"name": name, "sizes": [
                {"threads": t, "runs": [{"run": i, "wall_ms": ms} for i, ms in enumerate(times)]}
                for n, t, times in rows if n == name]} for name in ("parse", "sort")]},
            "raw.csv": lambda rows: "bench,threads,trial,status,time_ms\n" + "".join(
                f"{name},{threads},{i},ok,{ms}\n" for name, threads, times in rows for i, ms in enumerate(times))}
        for path, layout in layouts.items():
            with self.subTest(path):
                results = self.results(layout(rows(False)), layout(rows(True)[::-1]), path=path).values()
                self.assertEqual(sorted(r["trend"] for r in results), ["regressed", "same", "same", "same"])
                [slow] = [r for r in results if r["trend"] == "regressed"]
                self.assertRegex(slow["case"], "sort (threads=)?2")
                self.assertEqual((slow["before"], slow["samples_after"]), (20, 7))

    def test_parallel_lists(self):
        trends = self.trends({"size": [10, 20, 40], "time_ms": [1.5, 2.5, 4.5]},
                             {"size": [20, 40], "time_ms": [2.5, 14.5]})
        self.assertEqual(trends, {"size=10 time_ms": "removed", "size=20 time_ms": "same", "size=40 time_ms": "regressed"})

    def test_a_measured_count_or_an_id_of_the_run_is_no_label(self):
        def rounds(tokens, stamp):
            return {"rounds": [{"uid": f"{stamp}{i}", "tokens": count, "wall_s": wall} for i, (count, wall) in enumerate(zip(tokens, timed(stamp)))]}
        self.assertEqual(self.trends(rounds([256, 255, 250, 256, 240, 231, 256], 4), rounds([256] * 7, 4.01)), {"rounds.wall_s": "same"})

    def test_which_way_is_better(self):
        keys = {"tokens_per_s": "higher", "accuracy": "higher", "peak_rss_mb": "lower", "loss": "lower", "latency": "lower", "median": "unknown"}
        results = self.results({key: 0.9 for key in keys}, {key: 0.3 for key in keys})
        self.assertEqual({name: (r["better"], r["trend"]) for name, r in results.items()},
                         {key: (way, {"higher": "regressed", "lower": "better", "unknown": "changed"}[way]) for key, way in keys.items()})

    def test_a_unit_in_a_field_and_a_unit_that_changes(self):
        def rows(parse, unit):
            return [{"name": "parse", "value": parse, "unit": unit}, {"name": "serve", "value": 900.5, "unit": "ops/s"}]
        results = self.results(rows(1.5, "ms"), rows(1510.5, "us"))
        self.assertEqual([(r["trend"], r["better"]) for r in results.values()], [("same", "lower"), ("same", "higher")])
        self.assertEqual(self.trends({"median_ms": 1.5}, {"median_us": 4500.5}), {"median_us": "regressed"})

    def test_significance_without_all_the_samples(self):
        for name, fields, before, after, significance, trend in [
                ("three samples", lambda ms: case("a", ms, count=3), 10, 13, "too_few", "worse"),
                ("three far apart", lambda ms: case("a", ms, count=3), 10, 30, "too_few", "regressed"),
                ("a lone value", lambda ms: {"time_ms": ms}, 10.5, 15.5, "no_samples", "worse"),
                ("one digit", lambda ms: {"time_ms": ms}, 1, 2, "no_samples", "same"),
                ("ranges", lambda ms: {"runs": 7, "median_ms": ms, "min_ms": ms - 1, "max_ms": ms + 1}, 10.5, 13.5, "significant", "regressed"),
                ("wide ranges", lambda ms: {"runs": 7, "median_ms": ms, "min_ms": ms - 5, "max_ms": ms + 5}, 10.5, 13.5, "insignificant", "same"),
                ("deviations", lambda ms: {"runs": 10, "mean_ms": ms, "stddev_ms": 2.5}, 10.5, 13.5, "significant", "regressed"),
                ("wide deviations", lambda ms: {"runs": 10, "mean_ms": ms, "stddev_ms": 3.5}, 10.5, 13.5, "insignificant", "same")]:
            with self.subTest(name):
                [result] = self.results(fields(before), fields(after)).values()
                self.assertEqual((result["significance"], result["trend"]), (significance, trend))

    def test_other_conditions_do_not_compare(self):
        for fields, difference in [(lambda new: {"machine": {"cpu": "M4" if new else "M2"}}, "machine: M2, now M4"),
                                   (lambda new: {"dtype": "fp64" if new else "fp32"}, "dtype: fp32, now fp64"),
                                   (lambda new: {"config": {"cache": new}}, "cache: false, now true")]:
            receipt = self.change(run(1, parse=10) | fields(False), run(2, parse=30) | fields(True))
            self.assertEqual(receipt["change"]["differences"], [difference])
            self.assertEqual([r["trend"] for r in receipt["change"]["results"]], ["changed"])
            self.assertEqual([f["rule"] for f in findings(receipt, "change")], ["change/incomparable"])

    def test_what_differs_between_honest_runs_is_no_condition(self):
        def fields(day):
            return {"cpu": "M2", "hostname": f"ci-{day}", "version": f"1.{day}", "config": {"output": f"out-{day}", "iterations": 1000 + day}}
        self.assertEqual(self.change(run(1, parse=10) | fields(1), run(2, parse=10.1) | fields(2))["change"]["differences"], [])

    def test_conditions_above_a_table(self):
        table = "# date: 2024-03-0{0}\n# os: Linux  cpu: M{0}\nname,time_ms\nparse,1{0}.5\n".format
        self.assertEqual(self.change(table(1), table(2), path="a.csv")["change"]["differences"], ["cpu: M1, now M2"])

    def test_a_receipt_with_the_same_results_has_no_table(self):
        self.assertNotIn("change", self.change(run(1, parse=10), run(1, parse=10) | {"note": "reworded"}))


class Harnesses(Comparing):
    def test_equal_labels_are_told_apart_by_their_parameters(self):
        def jmh(*scores):
            return [{"jmhVersion": "1.37", "benchmark": "a.B.sort", "mode": "thrpt", "params": {"size": size},
                     "primaryMetric": {"score": score, "scoreUnit": "ops/s", "rawData": [timed(score)]}} for size, score in scores]
        self.assertEqual(self.trends(jmh(("10", 900), ("20", 400)), jmh(("20", 100), ("10", 901))),
                         {"a.B.sort size=10": "same", "a.B.sort size=20": "regressed"})

    def test_go(self):
        def output(ns):
            return "goos: linux\n" + "".join(f"BenchmarkSort-8 1000 {time} ns/op\n" for time in timed(ns)) + "PASS\n"
        [result] = self.results(output(2000), output(2600), path="bench.txt").values()
        self.assertEqual((result["trend"], result["unit"], result["samples_after"]), ("regressed", "s", 7))
        self.assertAlmostEqual(result["after"], 2.6e-6)

    def test_google_benchmark_without_repetitions(self):
        def output(time, unit):
            return {"context": {"mhz_per_cpu": 3000}, "benchmarks": [
                {"name": "BM_sort", "run_type": "iteration", "iterations": 100, "real_time": time, "cpu_time": time, "time_unit": unit}]}
        self.assertEqual(self.trends(output(900.5, "ns"), output(2.75, "us")), {"BM_sort real_time": "regressed", "BM_sort cpu_time": "regressed"})

    def test_asv_without_samples(self):
        def output(*results):
            return {"commit_hash": "a" * 40, "result_columns": ["result"],
                    "results": dict(zip(("s.time_sort", "s.peakmem_sort", "s.track_hits"), ([[result]] for result in results)))}
        self.assertEqual(self.trends(output(0.125, 1000, 5.5), output(0.525, 400, 15.5)),
                         {"s.time_sort": "regressed", "s.peakmem_sort": "better", "s.track_hits": "changed"})

    def test_the_batches_of_criterion_are_no_results(self):
        def sample(step):
            return {"sampling_mode": "Linear", "iters": [step * i for i in range(1, 11)], "times": [step * i * 10.5 for i in range(1, 11)]}
        receipt = self.change(sample(10), sample(50))
        self.assertEqual((findings(receipt, "change"), receipt.get("change")), ([], None))

    def test_mlperf(self):
        summary = (FIXTURES / "formats/mlperf/mlperf_log_summary.txt").read_text()
        trends = self.trends(summary, summary.replace("500.00", "100.00"), path="mlperf_log_summary.txt")
        self.assertEqual([name for name, trend in trends.items() if trend != "same"], ["loadgen_summary.qps_wo_loadgen_overhead"])


class Ancestors(GitScenario):
    def ancestor(self, old_paths, new_path):
        self.commit("Measure", {path: run(day, parse=10) for day, path in enumerate(old_paths, 1)})
        self.write(new_path, run(9, parse=30))
        receipt = self.check("--changed", "main")[new_path]
        self.git("clean", "-qfd")
        self.commit("Clear", dict.fromkeys(old_paths))
        return receipt["change"]["base_path"], [f["severity"] for f in findings(receipt, "change/regression")]

    def test_a_new_run_follows_the_latest_of_its_series(self):
        for *old, new in [("runs/2024-01-05/r.json", "runs/2024-02-05/r.json", "runs/2024-03-05/r.json"),
                          ("20240105-120000-m2.json", "20240305-120000-epyc.json", "20240205-130000-m2.json", "20240405-090000-m2.json"),
                          ("run-9.json", "run-10.json", "run-11.json"),
                          ("ff12ab3-py.json", "0a9c8d7-py.json", "7777abc-py.json"),
                          ("v1.9.0/r.json", "v1.10.0/r.json", "v1.11.0/r.json"),
                          ("0001_x.json", "0002_x.json", "0003_x.json")]:
            with self.subTest(new):
                self.assertEqual(self.ancestor(old, new), (old[-1], ["warning"]))

    def test_a_like_file_of_another_name_is_only_a_guide(self):
        self.assertEqual(self.ancestor(["size-1024.json"], "size-4096.json"), ("size-1024.json", []))
        self.assertEqual(self.ancestor(["small/r.json"], "large/r.json"), ("", []))

    def test_a_new_run_may_leave_cases_out(self):
        self.commit("Measure", {"2024-03-01.json": run(1, parse=10, sort=50)})
        self.write("2024-03-02.json", run(2, parse=10.1))
        self.assertEqual(findings(self.check("--changed", "main")["2024-03-02.json"], "change"), [])

    def test_renames_are_followed(self):
        self.commit("Measure", {"a/one.json": run(1, parse=10), "a/two.json": run(1, sort=50), "a/three.json": run(1, hash=5)})
        self.git("mv", "a/three.json", "moved.json")
        shutil.rmtree(self.dir / "a")
        self.write("b/x.json", run(2, sort=50.1))
        self.write("b/y.json", run(2, parse=10.1))
        self.assertEqual({path: (r["change"]["descent"], r["change"]["base_path"]) for path, r in self.check("--changed", "main").items()},
                         {"b/x.json": ("renamed", "a/two.json"), "b/y.json": ("renamed", "a/one.json"), "moved.json": ("renamed", "a/three.json")})


class Formats(GitScenario):
    def setUp(self):
        super().setUp()
        cases = {f"case{i}": 10 for i in range(20)}
        self.commit("Measure", {"a.json": run(1, **cases, **{"<b>|x": 10}), "b.json": run(1, sort=50, load=8)})
        self.write("a.json", run(2, **cases, **{"<b>|x": 30}))
        self.write("b.json", run(2, sort=250))

    def report(self, format, *words):
        return self.run_tool("check", "--changed", "main", "--format", format, *words).stdout

    def test_the_table_leads_the_job_summary(self):
        lines = self.report("markdown").splitlines()
        self.assertEqual(lines[4:11], [
            "23 results: 2 regressed, 1 removed, 20 same.", "",
            "| Trend | Result | Before | After | Change | Better | Test | Receipt |", "|---|---|--:|--:|--:|---|---|---|",
            "| **regressed** | sort: median_ms | 50 | 250 | +400.0% | lower | p\\<0.001, n=7+7 | b.json |",
            "| **regressed** | \\<b\\>\\|x: median_ms | 10 | 30 | +200.0% | lower | p\\<0.001, n=7+7 | a.json |",
            "| **removed** | load: median_ms | 8 |  |  | lower |  | b.json |"])
        self.assertIn("<details><summary>11 more results</summary>", lines)

    def test_text_and_html(self):
        self.assertRegex(self.report("text"), r"regressed +sort: median_ms +50 +250 +\+400.0% +lower(.|\n)*and 11 more")
        self.assertEqual(self.report("text", "--full").count("\n  same "), 20)
        self.assertIn('<tr class="regressed"><td>regressed</td><td>&lt;b&gt;|x: median_ms</td>', self.report("html"))

    def test_shards_merge_to_the_same_table(self):
        for shard in (1, 2):
            (self.outside / f"{shard}.json").write_text(self.report("json", "--shard", f"{shard}/2"))
        merged = self.run_tool("merge", self.outside / "1.json", self.outside / "2.json", "--format", "json").stdout
        self.assertEqual(json.loads(merged)["receipts"], json.loads(self.report("json"))["receipts"])
