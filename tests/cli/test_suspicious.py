"""Runs whose arithmetic is right but whose conclusion is in doubt."""
import random
import statistics

from signals import STEADY, RuleScenario, timed
from support import findings

PRECISE = [41.839201, 42.110458, 41.502977, 41.977316, 41.720843]


def arms(baseline: list[float], candidate: list[float]) -> dict:
    speedup = statistics.median(baseline) / statistics.median(candidate)
    return {"baseline": timed(baseline), "candidate": timed(candidate), "speedup": speedup}


class QuietRuns(RuleScenario):
    def test_a_small_honest_receipt_is_consistent(self):
        for samples in (STEADY, [10, 10, 11, 10, 11], [1.01, 1.02, 1.03, 1.04, 1.05]):
            receipt = self.audit(timed(samples))
            self.assertEqual(receipt["verdict"], "consistent")
            self.assertEqual({f["severity"] for f in receipt["findings"]}, {"note"})

    def test_a_well_described_run_has_no_finding(self):
        receipt = self.audit(timed(STEADY, machine={"cpu": "Ryzen 5"}, commit="1a2b3c4", limitations="Linux only."))
        self.assertEqual(findings(receipt, "suspicious/") + findings(receipt, "limitation/"), [])

    def test_many_random_quiet_cases(self):
        chance = random.Random(1)
        cases = [timed([round(chance.gauss(20, 0.3), chance.choice((2, 6))) for _ in range(chance.randint(5, 40))],
                       name=f"case{i}") for i in range(400)]
        self.silent("suspicious/", {"results": cases})


class Noise(RuleScenario):
    def test_one_finding_at_the_worst_case(self):
        cases = [timed([8.1, 15.2, 11.3], name="mild"), timed([2.0, 24.0, 9.1], name="wild"), timed(STEADY, name="calm")]
        found = self.one({"results": cases}, "suspicious/noise", pointer="/results/1/samples_ms")
        self.assertEqual(found["count"], 2)
        self.assertRegex(found["message"], "wild.* 12x")
        self.assertIn("/results/0/samples_ms", found["related"])

    def test_the_threshold_is_a_setting(self):
        receipt = timed([10.0, 11.0, 9.0, 10.6, 9.4])
        self.silent("suspicious/", receipt)
        self.write("benchaudit.toml", "[thresholds]\nnoise_deviation = 0.05\nlarge_noise = 0.05\n")
        self.one(receipt, "suspicious/noise")

    def test_statistics_without_samples(self):
        self.one({"mean_ms": 10.0, "stddev_ms": 2.5}, "suspicious/noise")
        self.one({"median_ms": 4.0, "ci_low": 2.0, "ci_high": 9.0}, "suspicious/wide-interval")
        self.silent("suspicious/", {"mean_ms": 10.0, "stddev_ms": 0.9}, {"median_ms": 4.0, "ci_low": 3.9, "ci_high": 4.2})

    def test_each_shape_gets_its_own_cause(self):
        for rule, samples in (("outlier", [10.1, 9.9, 31.0, 10.0, 10.2]), ("warm-up", [25.3, 10.1, 9.9, 10.0, 10.2]),
                              ("drift", [10.0, 10.4, 10.3, 11.4, 12.5, 13.4, 14.6, 14.5]), ("few-samples", [4.2, 4.3]),
                              ("clock-resolution", [1.0, 2.0, 1.0, 1.0, 2.0]), ("zero-variance", [12.375] * 3),
                              ("clock-resolution", [0.0, 0.0, 0.0])):
            warnings = findings(self.audit(timed(samples, mean_ms=statistics.fmean(samples))), "suspicious/", "warning")
            self.assertEqual([f["rule"] for f in warnings], ["suspicious/" + rule])

    def test_noise_that_is_mild_or_misses_the_median_is_a_note(self):
        self.one(timed([10.2, 12.9, 9.6, 11.8, 9.9, 12.4, 10.4]), "suspicious/noise", "note")
        self.one(timed([10.1, 9.9, 31.0, 10.0, 10.2]), "suspicious/outlier", "note")
        self.one(timed([25.3, 10.1, 9.9, 10.0, 10.2]), "suspicious/warm-up", "note")

    def test_noise_needs_evidence_of_repetition(self):
        spread = [40.1, 92.5, 61.3, 150.2, 38.7, 120.9, 75.4, 55.8, 133.6, 20.4, 70.2]

        def table(key, tag=lambda i: i):
            return {"rows": [{key: tag(i), "time_ms": x} for i, x in enumerate(spread)], "median_time_ms": 70.2}

        self.one(table("round"), "suspicious/noise")
        self.silent("suspicious/", table("query_id"), table("stage", "s{}".format), table("threads"),
                    {"latency": {"samples_ms": spread, "p50_ms": 70.2}},
                    {"time": [0.25 * i for i in range(1, 41)], "max_time": 10.0},
                    {"samples_ms": [[4.1, 0.2, 4.3], [4.0, 0.3, 4.2]], "max_ms": 4.3}, {"flux": {"mean": 8.4, "std": 5.9}})

    def test_a_stated_clock_resolution(self):
        self.one(timed(STEADY, timer_resolution_ms=4), "suspicious/clock-resolution")
        self.silent("suspicious/", timed(STEADY, timer_resolution_ns=40))

    def test_what_is_no_repeated_timing_is_not_judged(self):
        self.silent("suspicious/", {"tokens": {"samples": [10, 900, 45], "median": 45}},
                    {"peak_rss_bytes": {"samples": [4096] * 5, "median": 4096}},
                    {"requests": 500, "latency_ms": {"mean": 10.0, "stddev": 7.5}},
                    {"results": [timed([10.0, 10.2, 10.6, 11.1, 11.9]), timed([5.0, 5.2, 5.5, 5.8, 6.1])]})


class Conclusions(RuleScenario):
    def test_a_speedup_inside_the_noise(self):
        found = self.one(arms([10.2, 9.6, 10.9, 10.0, 10.4], [9.9, 10.5, 9.3, 9.7, 10.1]), "suspicious/within-noise",
                         pointer="/speedup")
        self.assertIn("p = 0.40", found["message"])  # scipy.stats.mannwhitneyu(method="asymptotic") gives 0.4034.
        self.assertRegex(found["message"], r"about \d+ samples a side")
        self.silent("suspicious/", arms([10.2, 9.6, 10.9], [5.1, 5.0, 5.3]))

    def test_statistics_inside_the_noise(self):
        def receipt(deviation):
            return {"baseline": {"mean_ms": 10.3, "stddev_ms": deviation, "n": 5},
                    "candidate": {"mean_ms": 10.0, "stddev_ms": deviation, "n": 5}, "speedup": 1.03}
        self.one(receipt(0.6), "suspicious/within-noise")
        self.silent("suspicious/", receipt(0.05))

    def test_controls_that_moved(self):
        def table(control):
            return {"rows": [{"name": "control", "before_ms": control, "after_ms": 10.0},
                             {"name": "parse", "before_ms": 21.6, "after_ms": 20.0}]}
        self.assertIn("1.09x", self.one(table(10.9), "suspicious/control-moved")["message"])
        self.one({"speedup": 1.05, "control_speedup": 1.06}, "suspicious/control-moved")
        self.silent("suspicious/", table(10.1), {"speedup": 1.5, "control_speedup": 1.03})

    def test_unequal_arms(self):
        for key, first, second in (("repetitions", 30, 5), ("dtype", "fp64", "fp16"), ("threads", 1, 8)):
            self.one({"baseline": {key: first}, "candidate": {key: second}}, "suspicious/unequal-arms")
            self.one({f"old_{key}": first, f"new_{key}": second}, "suspicious/unequal-arms")
            self.silent("suspicious/", {"baseline": {key: first}, "candidate": {key: first}})
        self.one(arms(STEADY * 2, [5.1, 5.0, 5.3]), "suspicious/unequal-arms")

    def test_an_aggregate_over_survivors(self):
        results = [{"name": "a", "speedup": 2.0}, {"name": "b", "status": "failed"}]
        self.one({"results": results, "summary": {"geomean_speedup": 2.0}}, "suspicious/survivor-aggregate")
        self.silent("suspicious/", {"results": results[:1], "geomean_speedup": 2.0},
                    {"runs": [{"ms": x, "ok": True} for x in STEADY] + [{"ok": False}], "median_ms": 10.09})


class Copies(RuleScenario):
    def test_identical_timings_in_two_cases(self):
        self.one({"results": [timed(PRECISE, name="a"), timed(PRECISE, name="b")]}, "suspicious/copied-timings")
        self.one(arms(PRECISE, PRECISE), "suspicious/copied-timings")
        self.one({"results": {"a": {"time_ms": 41.83920117}, "b": {"time_ms": 41.83920117}}}, "suspicious/copied-timings")

    def test_a_few_digits_agree_by_chance(self):
        self.silent("suspicious/", {"results": {"a": {"time_us": 1550888}, "b": {"time_us": 1550888}}})

    def test_honest_repeats(self):
        coarse = [10.1, 10.2, 10.1]
        self.silent("suspicious/", {"results": [timed(coarse, name="a"), timed(coarse, name="b")]},
                    {"results": [{"name": n, "time_ms": 41.83920117} for n in ("sort", "sort_median")]},
                    {"results": [{"name": n, "baseline": timed(PRECISE)} for n in "ab"]},
                    {"results": [{"name": n, "peak_rss_mib": {"samples": PRECISE, "max": max(PRECISE)}} for n in "ab"]},
                    {"wall_ms": {"samples": PRECISE, "max": max(PRECISE)}, "cpu_ms": {"samples": PRECISE, "max": max(PRECISE)}})

    def test_a_multiple_of_another_series(self):
        found = self.one(arms(PRECISE, [round(x / 1.7, 6) for x in PRECISE]), "suspicious/scaled-series")
        self.assertIn("0.588235 times", found["message"])
        self.silent("suspicious/", arms(PRECISE, [round(x / 1.7 + 0.01 * (i % 2), 6) for i, x in enumerate(PRECISE)]))

    def reuse(self):
        return {path: [f["severity"] for f in findings(receipt, "suspicious/reused-timings")]
                for path, receipt in self.check(".").items()}

    def test_timings_reused_in_another_receipt(self):
        for key, first, second in (("name", "sort", "hash"), ("date", "2025-01-05", "2025-02-05"), ("cpu", "M1", "M2")):
            self.write("run-1.json", timed(PRECISE, **{key: first}))
            self.write("run-2.json", {key: second, "samples_s": [x / 1000 for x in PRECISE], "max_s": max(PRECISE) / 1000})
            self.assertEqual(self.reuse(), {"run-1.json": [], "run-2.json": ["warning"]})

    def test_a_derived_file_has_its_own_date(self):
        self.write("run.json", timed(PRECISE, date="2025-01-05"))
        self.write("table.json", timed(PRECISE, date="2025-01-06"))
        self.assertEqual(self.reuse(), {"run.json": [], "table.json": ["note"]})

    def test_one_figure_may_be_a_number_of_ticks(self):
        for more, expected in (({}, []), ({"max_ms": 1.3309717178344727}, ["warning"])):
            for name in "ab":
                self.write(f"{name}.json", {"name": name, "median_ms": 0.9599924087524414, "min_ms": 0.5, **more})
            self.assertEqual(self.reuse(), {"a.json": [], "b.json": expected})

    def test_a_partial_rerun_carries_rows_over(self):
        def run(cpu, shifts):
            return {"cpu": cpu, "results": [timed([x + shift for x in PRECISE[i:] + PRECISE[:i]], name=f"c{i}") for i, shift in enumerate(shifts)]}
        self.write("a.json", run("M1", (1.5, 7.25, 13.5)))
        for shifts, severity in (((1.5, 7.25, 19.5), "warning"), ((1.5, 9.25, 19.5), "note")):
            self.write("b.json", run("M2", shifts))
            self.assertEqual(self.reuse(), {"a.json": [], "b.json": [severity]})

    def test_a_summary_of_a_run_has_its_own_date(self):
        self.write("a.json", timed(PRECISE, date="2025-01-05"))
        self.write("b.json", {"date": "2025-01-06", "arms": {"fast": timed(PRECISE)}})
        self.assertNotIn("warning", self.reuse()["b.json"])

    def test_one_run_saved_twice(self):
        for path in ("x/base/run.json", "x/new/run.json", "z.json"):
            self.write(path, timed(PRECISE, name="sort"))
        self.write("zz.json", {"name": "hash", "baseline": timed(PRECISE)})
        self.assertEqual(self.reuse(), {"x/base/run.json": [], "x/new/run.json": [], "z.json": ["note"], "zz.json": []})


class Impossible(RuleScenario):
    RULE = "suspicious/impossible-summary"

    def test_a_mean_too_close_to_an_extreme(self):
        found = self.one({"n": 5, "min": 10.0, "max": 20.0, "mean": 11.0}, self.RULE, "error", "/mean")
        self.assertEqual(found["computed"], 12)
        self.silent(self.RULE, {"n": 5, "min": 10.0, "max": 20.0, "mean": 12.0}, {"n": 5, "min": 10, "max": 20, "mean": 11})

    def test_a_deviation_too_large_or_too_small(self):
        self.one({"min": 10.0, "max": 11.0, "mean": 10.5, "stddev": 3.0}, self.RULE, "error", "/stddev")
        self.one({"count": 5, "min": 10.0, "max": 20.0, "mean": 15.0, "stddev": 0.1}, self.RULE, "error", "/stddev")

    def test_a_doubtful_count_is_no_proof(self):
        figures = {"min": 10.0, "max": 20.0, "mean": 11.5}
        for receipt in ({"runs": 5, **figures}, {"n": 5, "iterations": 100, **figures}, {"n": 5, "trimmed": True, **figures}):
            self.assertEqual(findings(self.audit(receipt), self.RULE, "error"), [])

    def test_real_samples_are_never_impossible(self):
        chance = random.Random(2)
        blocks = []
        for _ in range(3000):
            base, digits = 10 ** chance.uniform(-1, 3), chance.choice((0, 1, 3, 12))
            spread = chance.choice((lambda: chance.random(), lambda: chance.random() < 0.2, lambda: chance.paretovariate(1)))
            values = [base * (1 + spread()) for _ in range(chance.choice((2, 3, 5, 30)))]
            deviation = chance.choice((statistics.stdev, statistics.pstdev))(values)
            figures = {"min": min(values), "max": max(values), "mean": statistics.fmean(values), "stddev": deviation}
            blocks.append({"n": len(values), **{k: round(v, digits or None) for k, v in figures.items()}})
        self.assertEqual(findings(self.audit({"results": blocks}), self.RULE), [])

    def test_a_pass_rate(self):
        self.one({"n": 20, "pass_rate": 0.87}, "suspicious/impossible-rate")
        self.one({"total_tasks": 7, "accuracy": 90.0}, "suspicious/impossible-rate")
        self.silent("suspicious/", {"n": 20, "pass_rate": 0.85}, {"n": 7, "accuracy": 85.7},
                    {"tasks": 20, "seeds": 5, "pass_rate": 0.87}, {"n": 20, "min_pass_rate": 0.87})


class Environment(RuleScenario):
    def test_a_debug_build(self):
        for fact in ({"build_type": "Debug"}, {"cxxflags": "-g -O0"}, {"debug_assertions": True},
                     {"executable": "target/debug/bench"}):
            self.one({"environment": fact}, "suspicious/debug-build")
        self.silent("suspicious/", {"build_type": "RelWithDebInfo", "cflags": "-O0 -O2", "logging": {"debug": True}},
                    {"rows": [{"profile": "debug"}, {"profile": "release"}]})

    def test_cpu_scaling(self):
        self.one({"cpu_scaling_enabled": True}, "suspicious/cpu-scaling")
        self.one({"cpu_governor": "powersave"}, "suspicious/cpu-scaling")
        self.one(timed(STEADY, cpu_governor="powersave"), "suspicious/cpu-scaling", "note")
        self.silent("suspicious/", {"cpu_scaling_enabled": False, "cpu_governor": "performance", "no_turbo": True})

    def test_load_against_cores(self):
        self.one({"num_cpus": 4, "load_avg": [7.2, 6.8, 6.1]}, "suspicious/heavy-load")
        self.silent("suspicious/", {"num_cpus": 64, "load_avg": [7.2, 6.8, 6.1]}, {"cores": 1, "loadavg": 1.1})

    def test_error_text_for_a_version(self):
        self.one({"cc_version": "sh: cc: command not found"}, "suspicious/version-error")
        self.one({"machine": {"jax": "ModuleNotFoundError: No module named 'jax'"}}, "suspicious/version-error")
        self.silent("suspicious/", {"machine": {"cc": "gcc 12.2 -Werror", "probe_error": "fatal: no GPU"}})

    def test_results_for_an_absent_toolchain(self):
        tools = {"toolchains": {"java": None, "node": "20.1"}}
        self.one({**tools, "results": {"java": {"time_s": 1.2}}}, "suspicious/absent-toolchain", pointer="/toolchains/java")
        self.one({**tools, "results": [{"language": "Java", "time_s": 1.2}]}, "suspicious/absent-toolchain")
        self.silent("suspicious/", {**tools, "results": {"node": {"time_s": 1.2}, "java": {"time_s": None}}})

    def test_no_machine_or_commit(self):
        found = self.one(timed(STEADY, cpu="M2"), "suspicious/unrecorded-environment", "note")
        self.assertEqual(found["message"], "no commit is recorded")

    def test_a_home_folder(self):
        for path in ("/home/kim/in.bin", "lib:/Users/kim/x", "C:\\Users\\kim\\x", "cc -I/home/kim/include"):
            self.one({"input": path}, "suspicious/home-folder", "note", "/input")
        nobody = {"a": "/home/runner/work", "b": "https://example.org/home/news", "c": "/home/<name>/x"}
        self.assertEqual(findings(self.audit(nobody), "suspicious/"), [])


class Numerics(RuleScenario):
    def test_degenerate_losses(self):
        for loss in (0.0, float("nan"), float("inf"), [2.3, 1.1, float("nan")]):
            self.one({"train_loss": loss}, "suspicious/degenerate-loss")
        self.silent("suspicious/", {"train_loss": 1e-9, "packet_loss": 0.0, "wins": 3, "losses": 0})

    def test_a_loss_far_from_its_workload(self):
        def suite(last):
            losses = {"small": [2.31, 2.30, 2.32, 2.31], "large": [40.1, 40.2, 40.0, last]}
            return {"rows": [{"model": model, "backend": f"b{i}", "loss": loss}
                             for model in losses for i, loss in enumerate(losses[model])]}
        self.one(suite(2.31), "suspicious/outlying-loss", pointer="/rows/7/loss")
        self.silent("suspicious/", suite(44.0), {"log": [{"step": i, "loss": x} for i, x in enumerate((9.0, 0.5, 0.4, 0.4))]})

    def test_an_error_above_its_tolerance(self):
        self.one({"max_abs_error": 0.02, "atol": 0.001}, "suspicious/over-tolerance", pointer="/max_abs_error")
        self.one({"config": {"tolerance": 1e-6}, "rows": [{"max_error": 1e-7}, {"max_error": 1e-3}]},
                 "suspicious/over-tolerance", pointer="/rows/1/max_error")
        self.silent("suspicious/", {"max_abs_error": 0.001, "atol": 0.001}, {"max_abs_error": 0.02, "atol": 0.001, "rtol": 0.01},
                    {"gradient_error": 0.02, "solver_tol": 1e-9})

    def test_a_tolerance_that_anything_meets(self):
        self.one({"rtol": 1.0}, "suspicious/vacuous-tolerance")
        self.silent("suspicious/", {"reference": [3.5, 1e-9], "output": [3.5001, 0.0], "atol": 0.001})


class NoConclusion(RuleScenario):
    def test_a_small_change_claims_nothing(self):
        compared = arms([10.2, 9.6, 10.9, 10.0], [9.9, 10.4, 9.3, 9.7])
        self.one(compared, "suspicious/within-noise")
        gain = round(100 * (compared.pop("speedup") - 1), 4)
        self.one({**compared, "improvement_pct": gain}, "suspicious/within-noise")
        self.silent("suspicious/within-noise", {**compared, "change_pct": gain})

    def test_a_rival_may_miss_the_tolerance(self):
        self.silent("suspicious/over-tolerance", {"tolerance": 1e-8, "residual": 9e-9, "baseline_residual": 6e-6})
        self.one({"tolerance": 1e-8, "error_vs_baseline": 6e-6}, "suspicious/over-tolerance")

    def test_a_column_of_standard_errors_is_no_timing(self):
        self.silent("suspicious/noise", {"rows": [{"seed": i, "sem": x} for i, x in enumerate((0.18, 0.33, 0.25, 0.45, 0.2))], "max_sem": 0.45})
