"""The packs for harnesses that write JSON. NumPy and SciPy give the expected statistics."""
import json
import math

import numpy as np
from planting import PackScenario, alarms, changed, flags, statuses
from scipy import stats
from support import findings

SAMPLES = [float(x) for x in np.random.default_rng(5).lognormal(3, 0.02, 11)] + [31.415926535897932]
MEAN, MEDIAN, DEVIATION = float(np.mean(SAMPLES)), float(np.median(SAMPLES)), float(np.std(SAMPLES, ddof=1))
MARGIN = float(stats.t.ppf(0.9995, len(SAMPLES) - 1) * stats.sem(SAMPLES))


def quantile(fraction: float, method: str = "linear", values: list[float] = SAMPLES) -> float:
    return float(np.quantile(values, fraction, method=method))


def google_rows(name: str, times: list[float], family: int = 0) -> list[dict]:
    common = {"family_index": family, "run_name": name, "repetitions": len(times), "threads": 1, "time_unit": "ns"}
    rows = [common | {"name": name, "run_type": "iteration", "repetition_index": i, "iterations": 900, "real_time": t,
                      "cpu_time": t * 0.9} for i, t in enumerate(times)]
    spread = np.std(times, ddof=1)
    for statistic, value in dict(mean=np.mean(times), median=np.median(times), stddev=spread, cv=spread / np.mean(times)).items():
        rows.append(common | {"name": f"{name}_{statistic}", "run_type": "aggregate", "aggregate_name": statistic,
                              "iterations": len(times), "real_time": value, "cpu_time": value * (1 if statistic == "cv" else 0.9)})
    return rows


def google(rows: list[dict]) -> dict:
    return {"context": {"mhz_per_cpu": 3000}, "benchmarks": rows}


def jmh(metric: dict, values: list[float], secondary: dict) -> list[dict]:
    mean, margin = np.mean(values), stats.t.ppf(0.9995, len(values) - 1) * stats.sem(values)
    metric = metric | {"score": mean, "scoreError": margin, "scoreConfidence": [mean - margin, mean + margin], "scoreUnit": "us/op",
                       "scorePercentiles": {f"{p:.1f}": quantile(p / 100, "weibull", values) for p in (0, 50, 90, 100)}}
    return [{"benchmark": "demo.Sort.quick", "mode": "sample" if "rawDataHistogram" in metric else "avgt", "forks": 2,
             "measurementIterations": len(next(iter(metric.values()))[0]), "primaryMetric": metric, "secondaryMetrics": secondary}]


def dotnet(version: str, q1: float, q3: float) -> dict:
    low, high = q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1)
    statistics = {
        "OriginalValues": SAMPLES, "N": 12, "Min": min(SAMPLES), "Max": max(SAMPLES), "Mean": MEAN, "Median": MEDIAN, "Q1": q1,
        "Q3": q3, "InterquartileRange": q3 - q1, "LowerFence": low, "UpperFence": high,
        "AllOutliers": [x for x in SAMPLES if not low <= x <= high], "StandardDeviation": DEVIATION, "Variance": DEVIATION**2,
        "StandardError": stats.sem(SAMPLES), "Skewness": stats.moment(SAMPLES, 3) / DEVIATION**3,
        "Kurtosis": stats.moment(SAMPLES, 4) / DEVIATION**4, "Percentiles": {"P67": quantile(0.67)},
        "ConfidenceInterval": {"Level": 12, "Margin": MARGIN, "Lower": MEAN - MARGIN, "Upper": MEAN + MARGIN}}
    measurements = [{"IterationMode": "Workload", "IterationStage": stage, "Operations": 4, "Nanoseconds": 4 * x}
                    for stage in ("Actual", "Result") for x in SAMPLES]
    return {"HostEnvironmentInfo": {"BenchmarkDotNetVersion": version},
            "Benchmarks": [{"DisplayInfo": "Sort.Quick", "Statistics": statistics, "Measurements": measurements}]}


def asv(results: dict) -> dict:
    columns = ["result", "params", "stats_ci_99_a", "stats_ci_99_b", "stats_q_25", "stats_repeat", "samples"]
    return {"commit_hash": "ab" * 20, "params": {}, "result_columns": columns, "results": results, "version": 2}


class JsonHarnesses(PackScenario):
    def assert_incomplete(self, document):
        receipt = self.audit(document)
        self.assertEqual((receipt["verdict"], alarms(receipt)), ("incomplete", []))
        self.assertTrue(receipt["failures"])

    def assert_names_flag(self, document, pointer, flag):
        receipt = self.audit(document)
        self.assertEqual((statuses(receipt, pointer), alarms(receipt)), ({"unverifiable"}, []))
        self.assertIn(flag, findings(receipt, "input/evidence-not-kept")[0]["message"])

    def test_google_benchmark(self):
        rows = google_rows("sort", SAMPLES[:3]) + google_rows("sort", SAMPLES[3:7], family=1)
        self.assert_guarded(google(rows), "google-benchmark",
                            [f"/benchmarks/{i}/{t}" for i in (3, 4, 5, 6, 11, 14) for t in ("real_time", "cpu_time")])
        self.assertTrue(findings(self.audit(google(rows[1:])), "count/samples", "error"))
        self.assert_names_flag(google(rows[3:7]), "/benchmarks/0/real_time", "--benchmark_report_aggregates_only")
        self.assert_incomplete(google([]))

    def test_merged_and_old_google_benchmark_files(self):
        merged = google_rows("sort", SAMPLES[:3]) + google_rows("sort", SAMPLES[3:7])
        old = [{k: row[k] for k in ("name", "iterations", "real_time", "cpu_time", "time_unit")} for row in merged[:6]]
        self.assert_guarded(google(merged), "google-benchmark", ["/benchmarks/3/real_time", "/benchmarks/11/real_time"])
        self.assert_guarded(google(old), "google-benchmark", ["/benchmarks/3/real_time", "/benchmarks/5/cpu_time"])

    def test_recased_keys_are_not_taken_for_counters(self):
        rows = [{key.title().replace("_", ""): value for key, value in row.items()} for row in google_rows("sort", SAMPLES[:3], family=2)]
        self.assert_guarded(google(rows), "google-benchmark", ["/benchmarks/3/RealTime"])

    def test_failed_repetitions_are_left_out_of_aggregates(self):
        rows = [row | {"repetitions": 4} for row in google_rows("sort", SAMPLES[:3])]
        for mark in ("error_occurred", "skipped"):
            self.assert_incomplete(google(rows[:3] + [rows[0] | {"repetition_index": 3, mark: True, "real_time": 0.0}] + rows[3:]))

    def test_hyperfine(self):
        times = [0.0, 0.0, 0.00012345678901234567]
        document = {"results": [{"command": "true", "mean": np.mean(times), "stddev": np.std(times, ddof=1), "median": 0.0,
                                 "user": 0.001, "system": 0.002, "min": 0.0, "max": times[2], "times": times, "exit_codes": [0] * 3}]}
        self.assert_guarded(document, "hyperfine", [f"/results/0/{key}" for key in ("mean", "stddev", "median", "min", "max")])
        self.assert_incomplete(changed(document, "/results/0/exit_codes/1", None))
        self.assertTrue(flags(self.audit(changed(document, "/results/0/exit_codes", [0])), "/results/0/exit_codes"))

    def test_pytest_benchmark(self):
        q1, q3 = quantile(0.25, "hazen"), quantile(0.75, "hazen")
        block = {"min": min(SAMPLES), "max": max(SAMPLES), "mean": MEAN, "stddev": DEVIATION, "rounds": 12, "median": MEDIAN,
                 "q1": q1, "q3": q3, "iqr": q3 - q1, "iqr_outliers": 1, "stddev_outliers": 1, "outliers": "1;1",
                 "ld15iqr": min(SAMPLES), "hd15iqr": max(SAMPLES), "ops": 1 / MEAN, "total": sum(SAMPLES)}
        document = {"machine_info": {"python_implementation": "CPython"}, "commit_info": {"id": "unversioned", "dirty": False},
                    "benchmarks": [{"name": "test_sort", "stats": block | {"data": SAMPLES}}]}
        self.assert_guarded(document, "pytest-benchmark", [f"/benchmarks/0/stats/{key}" for key in block])
        plain = changed(document, "/benchmarks/0/stats", block)
        self.assert_names_flag(plain, "/benchmarks/0/stats/median", "--benchmark-save-data")
        self.assertTrue(findings(self.audit(changed(plain, "/benchmarks/0/stats/median", 99.5)), "stats/order", "error"))
        self.assert_incomplete(changed(document, "/benchmarks", []))

    def test_jmh(self):
        secondary = {"·gc.count": {"score": 9.25, "rawData": [[4.25], [5.0]]},
                     "gc.churn.Eden": {"score": 6.5 / 12, "rawData": [[2.5], [4.0]]},
                     "misses": {"score": 7.5, "rawData": [[1.5], [7.5]]}}
        document = jmh({"rawData": [SAMPLES[:6], SAMPLES[6:]]}, SAMPLES, secondary)
        honest = self.assert_guarded(document, "jmh", [
            "/0/forks", "/0/measurementIterations", "/0/primaryMetric/scoreError", "/0/primaryMetric/scoreConfidence/0",
            "/0/primaryMetric/scorePercentiles/90.0", "/0/secondaryMetrics/·gc.count/score", "/0/secondaryMetrics/gc.churn.Eden/score"])
        self.assertEqual(statuses(honest, "/0/secondaryMetrics/misses/score"), {"unverifiable"})
        self.assert_names_flag(changed(document, "/0/primaryMetric/rawData", []), "/0/primaryMetric/score", "jmh.json.rawData")

    def test_jmh_histograms(self):
        values = [1.125] * 40 + [1.375] * 9 + [7.625] * 2
        histogram = [[[[1.125, 30], [7.625, 2]]], [[[1.125, 10], [1.375, 9]]]]
        secondary = {name: {"score": quantile(0.97, "weibull", values), "rawData": [[7.625], [1.375]]}
                     for name in ("quick·p0.97", "p0.97")}
        self.assert_guarded(jmh({"rawDataHistogram": histogram}, values, secondary), "jmh",
                            ["/0/primaryMetric/score", "/0/primaryMetric/scoreError", *(f"/0/secondaryMetrics/{n}/score" for n in secondary)])

    def test_jmh_has_no_interval_for_two_values(self):
        document = jmh({"rawData": [SAMPLES[:1], SAMPLES[1:2]]}, SAMPLES[:2], {})
        document[0]["primaryMetric"].update(scoreError="NaN", scoreConfidence=["NaN", "NaN"])
        self.assertEqual(alarms(self.audit(document)), [])

    def test_criterion(self):
        iterations = [10.0 * (i + 1) for i in range(12)]
        times = [n * x for n, x in zip(iterations, SAMPLES)]
        points = {"mean": MEAN, "median": MEDIAN, "std_dev": DEVIATION, "slope": np.dot(iterations, times) / np.dot(iterations, iterations),
                  "median_abs_dev": stats.median_abs_deviation(SAMPLES) * float(np.float32(1.4826))}
        document = {name: {"confidence_interval": {"lower_bound": x * 0.9, "upper_bound": x * 1.1}, "point_estimate": x}
                    for name, x in points.items()}
        self.assert_names_flag(document, "/mean/point_estimate", "sample.json")
        self.write("sample.json", [iterations, times])
        old = {name.title().replace("_", ""): block for name, block in document.items()}
        self.assert_guarded(old, "criterion", [f"/{name}/point_estimate" for name in old])
        sample = {"sampling_mode": "Linear", "iters": iterations, "times": times}
        self.assertEqual(alarms(self.audit(sample, name="sample.json")), [])
        self.assert_guarded(document, "criterion", [f"/{name}/point_estimate" for name in document])
        self.assertEqual(alarms(self.audit(document | {"slope": None})), [])
        self.write("tukey.json", [1.5, 2.5, 3.5, 4.5])
        self.assertTrue(findings(self.audit(document), "stats/outliers", "error"))
        self.assertTrue(flags(self.audit(changed(sample, "/iters/3", 45.0)), "/iters"))

    def test_benchmarkdotnet(self):
        document = dotnet("0.14.0", quantile(0.25), quantile(0.75))
        block = document["Benchmarks"][0]["Statistics"]
        self.assert_guarded(document, "benchmarkdotnet",
                            [f"/Benchmarks/0/Statistics/{key}" for key in block if not isinstance(block[key], dict)])
        self.assert_incomplete(changed(document, "/Benchmarks/0/Statistics", None))
        del block["OriginalValues"]
        self.assertEqual(statuses(self.audit(document), "/Benchmarks/0/Statistics/N"), {"verified"})
        del document["Benchmarks"][0]["Measurements"]
        self.assert_names_flag(document, "/Benchmarks/0/Statistics/Mean", "fulljson")

    def test_the_order_of_percentile_keys_means_nothing(self):
        block = {"N": 9, "Percentiles": {"P0": 1.25, "P100": 3.25, "P50": 2.25}}
        document = {"HostEnvironmentInfo": {}, "Benchmarks": [{"Statistics": block}]}
        self.assertEqual(alarms(self.audit(document)), [])
        self.assertTrue(findings(self.audit(changed(document, "/Benchmarks/0/Statistics/Percentiles/P50", 4.25)), "stats/order", "error"))

    def test_benchmarkdotnet_quartiles_follow_the_version(self):
        halves = np.median(sorted(SAMPLES)[:6]), np.median(sorted(SAMPLES)[6:])
        self.assertEqual(alarms(self.audit(dotnet("0.12.0", *halves))), [])
        self.assertTrue(flags(self.audit(dotnet("0.12.1", *halves)), "/Benchmarks/0/Statistics/Q1"))

    def test_google_counters_with_the_names_of_its_own_keys(self):
        rows = [row | {"skipped": 0.0, "error_occurred": 0.0} for row in google_rows("copy", SAMPLES)]
        self.assertTrue(flags(self.audit(changed(google(rows), "/benchmarks/12/real_time", 1.5)), "/benchmarks/12/real_time"))
        for name in ("iterations", "repetitions"):
            text = json.dumps(google(rows)).replace('"skipped"', f'"{name}"').replace(f'"{name}": 0.0', f'"{name}": 40.0')
            self.assertEqual(alarms(self.audit(text)), [])

    def test_google_statistics_of_the_users_own_may_be_negative(self):
        rows = google_rows("copy", SAMPLES)
        skew = rows[-1] | {"name": "copy_skew", "aggregate_name": "skew", "real_time": -0.25}
        self.assertEqual(alarms(self.audit(google([*rows, skew]))), [])
        self.assertTrue(findings(self.audit(google([rows[0] | {"real_time": -0.25}])), "stats/invalid-time"))

    def test_google_csv_with_six_digits_at_any_scale(self):
        rng = np.random.default_rng(7)
        lines = ['name,iterations,real_time,cpu_time,time_unit,label,error_occurred,error_message,"hits"']
        for case in range(150):
            scale, spread = 10 ** rng.uniform(-2, 9), 10 ** rng.uniform(-7, 0)
            values = scale * rng.lognormal(0, spread, (rng.integers(2, 6), 3))
            values[:, 2] = np.round(values[:, 2])
            rows = [("", 900, row) for row in values] + [
                ("_mean", len(values), values.mean(0)), ("_median", len(values), np.median(values, 0)),
                ("_stddev", len(values), values.std(0, ddof=1))]
            lines += [f'"sort/{case}{suffix}",{n},{row[0]:g},{row[1]:g},ns,,,,{row[2]:g}' for suffix, n, row in rows]
        receipt = self.audit("\n".join(lines) + "\n", name="r.csv")
        self.assertEqual((alarms(receipt), receipt["claims"]["verified"]), ([], 150 * 9))

    def test_jmh_group_with_a_method_of_its_own_name(self):
        histogram = {"rawDataHistogram": [[[[x, 1] for x in half]] for half in (SAMPLES[:6], SAMPLES[6:])]}
        for name, status in (("quick:p1.00", "unverifiable"), ("quick·p1.00", "refuted"), ("p1.00", "refuted")):
            receipt = self.audit(jmh(histogram, SAMPLES, {name: {"score": min(SAMPLES)}}))
            self.assertEqual(statuses(receipt, f"/0/secondaryMetrics/{name}/score"), {status})

    def test_pyperf_with_its_durations_extracted(self):
        run = {"metadata": {"duration": 3.25}, "values": [3.25]}
        self.assertEqual(alarms(self.audit({"version": "1.0", "metadata": {"loops": 10}, "benchmarks": [{"runs": [run]}]})), [])

    def test_pyperf(self):
        calibration = {"metadata": {"duration": 0.25}, "warmups": [[1, 0.1]]}
        run = {"metadata": {"duration": 3.25}, "warmups": [[10, 0.1]], "values": [0.101, 0.102, 0.099]}
        document = {"version": "1.0", "metadata": {"name": "sort", "loops": 10}, "benchmarks": [{"runs": [calibration, run]}]}
        duration = "/benchmarks/0/runs/1/metadata/duration"
        self.assertEqual(statuses(self.audit(document), duration), {"verified"})
        self.assertTrue(flags(self.audit(changed(document, duration, 1.25)), duration, "warning"))
        self.assert_incomplete(changed(document, "/benchmarks/0/runs", [calibration]))

    def test_asv(self):
        ordered = sorted(SAMPLES)
        rounded = [[float(f"{x:.5g}")] for x in (ordered[1], ordered[10], quantile(0.25))]
        document = asv({"time_sort": [[MEDIAN], [], *rounded, [12], [SAMPLES]], "peakmem_sort": [[4096], []]})
        self.assert_guarded(document, "asv", [f"/results/time_sort/{column}/0" for column in (0, 2, 3, 4, 5)])
        self.assert_names_flag(asv({"time_sort": [[MEDIAN], [], *rounded, [12]]}), "/results/time_sort/0/0", "--record-samples")
        for result in ([None, []], [[1.5, None], [["1", "2"]]], [[math.nan], []]):
            self.assert_incomplete(asv({"time_sort": result}))
        self.assertTrue(findings(self.audit(asv({"time_sort": [[1.5], [["1", "2"]]]})), "count/grid", "error"))

    def test_the_unbounded_interval_of_one_asv_sample_is_no_fault(self):
        receipt = self.audit(asv({"time_sort": [[1.25], [], [-math.inf], [math.inf], [1.25], [1], [[1.25]]]}))
        self.assertEqual(findings(receipt, "input/", "warning"), [])

    def test_asv_version_1(self):
        result = {"result": [MEDIAN], "samples": [SAMPLES], "stats": [{"std": np.std(SAMPLES), "n": 12, "q_75": quantile(0.75)}]}
        document = {"commit_hash": "ab" * 20, "params": {}, "requirements": {}, "version": 1, "results": {"a": result, "b": 0.5}}
        self.assert_guarded(document, "asv-v1", ["/results/a/result/0", "/results/a/stats/0/std", "/results/a/stats/0/n"])
        self.assert_incomplete(changed(document, "/results/b", None))

    def test_nanobench(self):
        result = {"epochs": 12, "median(elapsed)": MEDIAN, "totalTime": 7 * sum(SAMPLES),
                  "medianAbsolutePercentError(elapsed)": np.median([abs(x - MEDIAN) / x for x in SAMPLES])}
        document = {"results": [result | {"name": "sort", "measurements": [{"iterations": 7, "elapsed": x} for x in SAMPLES]}]}
        self.assert_guarded(document, "nanobench", [f"/results/0/{key}" for key in result])
        self.assert_names_flag({"results": [result]}, "/results/0/median(elapsed)", "measurements")
