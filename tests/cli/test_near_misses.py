"""Pairs of receipts that are one step apart: the first deserves a warning, and the second does not."""
import random
import statistics

from signals import STEADY, RuleScenario, timed
from support import findings

PRECISE = [41.839201, 42.110458, 41.502977, 41.977316, 41.720843]
WIDE = [8.1, 15.3, 11.2, 19.4, 9.5]
RISING = [10.0, 10.9, 12.1, 13.4, 14.6]


def beside_a_result(**row: object) -> dict:
    return {"results": [timed(STEADY, name="a"), {"name": "b", **row}]}


class Pairs(RuleScenario):
    def only_first(self, rule, warns, *quiet):
        self.one(warns, rule)
        self.silent(rule, *quiet)


class Failures(Pairs):
    def test_an_agent_that_did_not_solve_its_task_has_run(self):
        def attempts(**fields):
            return {"runs": [{"success": time > 9, "time_s": time, **fields} for time in (10.5, 11.5, 2.0)], "mean_time_s": 8.0}
        self.only_first("failure/counted-in-statistic", attempts(), attempts(num_turns=4))
        crashed = attempts(num_turns=4)
        crashed["runs"][2]["error"] = "connection reset"
        self.one(crashed, "failure/counted-in-statistic")

    def test_errors_that_are_no_cases(self):
        self.only_first("failure/disclosed", {"errors": 6}, {"errors": 6, "warnings": 2})
        self.one({"requests": 20, "errors": 6, "warnings": 2}, "failure/disclosed")
        self.only_first("failure/disclosed", *(timed(STEADY, top=[{key: "read", "calls": 90, "errors": 40}]) for key in ("endpoint", "syscall")))

    def test_a_score_that_is_not_from_the_run(self):
        self.only_first("failure/has-result", *(beside_a_result(status="crashed", style_score=4.5, speed_score=score) for score in (7.5, 0, None)))
        self.one(beside_a_result(status="crashed", speedup=4.5, speed_score=0), "failure/has-result")

    def test_a_task_that_was_not_solved(self):
        task = {"prompt": "Sort the list.", "success": False}
        self.only_first("failure/disclosed", beside_a_result(success=False), beside_a_result(**task),
                        beside_a_result(prompt="Sort the list.", passed=False, run={"exit_code": 1}))
        self.one(beside_a_result(**task, error="connection reset"), "failure/disclosed")
        self.only_first("failure/incomplete", beside_a_result(completed=False, time_ms=4.1),
                        beside_a_result(prompt="Sort the list.", completed=False, time_ms=4.1))

    def test_a_suite_that_counts_its_passes_has_run(self):
        self.only_first("failure/disclosed", beside_a_result(status="failed"), beside_a_result(status="failed", passed=7))

    def test_the_steps_of_an_agent(self):
        steps = [{"tool": "grep", "exit_code": 1}, {"tool": "cat", "exit_code": 0}]
        self.only_first("failure/disclosed", timed(STEADY, runs=steps), timed(STEADY, tool_calls=steps))

    def test_a_whole_run_that_gave_nothing(self):
        self.only_first("failure/disclosed", {"status": "failed"}, {"ok": False}, {"timeline_status": "incomplete"},
                        {"status": "failed", "reason": "the input is too long"}, {"status": "failed", "sort": timed(STEADY)})

    def test_an_accident_of_a_probe(self):
        parts = {"numpy": {"ok": True}, "torch": {"ok": False, "error": "No module named 'torch'"}}
        self.only_first("failure/disclosed", {"results": parts}, {"modules": parts})

    def test_a_list_of_wrong_answers(self):
        def run(**entry):
            return {"score": 0.8, "num_samples": 5, "num_failed": 1, "failed_samples": [{"index": 3, **entry}]}
        self.only_first("failure/disclosed", run(), run(response="Paris"))
        self.one(run(response="", error="connection reset"), "failure/disclosed")

    def test_a_list_of_errors_far_from_any_result(self):
        errors = {"errors": [{"tool": "sh", "error": "python: command not found"}]}
        self.only_first("failure/disclosed", errors, {"tables": errors})
        self.one({"results": {"sort": errors}}, "failure/disclosed")

    def test_a_few_cases_lost_without_a_reason(self):
        self.only_first("failure/disclosed", {"requests": 100, "errors": 5}, {"requests": 100, "errors": 4})

    def test_the_events_of_a_log_are_no_cases(self):
        event = {"type": "job", "job": "lint", "session": "s1", "log": "lint.txt", "status": "failed"}
        self.only_first("failure/disclosed", [{**event, "status": "ok", "time_ms": 4.1}, event], [{"type": "end", "time_ms": 4.1}, event])

    def test_the_failed_calls_of_a_task(self):
        self.only_first("failure/disclosed", beside_a_result(median_ms=4.1, errors=2), beside_a_result(median_ms=4.1, failed_calls=2))

    def test_an_answer_that_imports_what_is_not_there(self):
        task = {"task_id": "t1", "passed": False, "error": "ImportError: cannot import name 'list'"}
        self.only_first("failure/disclosed", beside_a_result(**task), beside_a_result(**task, tokens_per_s=25.7))

    def test_a_failed_run_that_took_as_long_as_the_rest(self):
        def runs(last):
            return {"times": [4.0, 4.25, last], "exit_codes": [0, 0, 1], "mean": statistics.mean([4.0, 4.25, last])}
        self.only_first("failure/counted-in-statistic", runs(3.75), runs(4.05))

    def test_an_incomplete_row_without_figures(self):
        self.only_first("failure/incomplete", beside_a_result(complete=False, score=0.4), beside_a_result(complete=False, score=None))

    def test_a_kind_of_error_beside_a_result_is_a_parameter(self):
        self.only_first("failure/disclosed", beside_a_result(error_type="panic"),
                        beside_a_result(error_type="panic", median_ms=4.25))

    def test_the_kind_of_a_measured_error(self):
        self.only_first("failure/disclosed", beside_a_result(error_kind="max_abs"), beside_a_result(error_kind="max_abs", error_value=2.5e-7))

    def test_a_run_that_says_why_it_failed(self):
        self.only_first("failure/disclosed", {"fail_reason": "died with SIGSEGV"}, {"fail_reason": "No module named 'torch'"},
                        {"fail_reason": "correctness failed at size 64"}, {"status": "skipped", "reason": "needs two devices"})

    def test_an_answer_that_fails_when_it_is_tried(self):
        row = {"error": "no such column: rent"}
        self.only_first("failure/disclosed", beside_a_result(**row, predicted_sql=""), beside_a_result(**row, predicted_sql="SELECT rent"))

    def test_a_reason_that_says_all_is_well(self):
        self.only_first("failure/disclosed", beside_a_result(failure_reason="refused"), beside_a_result(failure_reason="matched"))

    def test_a_failed_case_may_describe_itself(self):
        self.only_first("failure/has-result", beside_a_result(ok=False, mean_latency=0.7), beside_a_result(ok=False, mean_entropy=0.7))

    def test_missed_objectives_are_no_lost_cases(self):
        self.only_first("failure/disclosed", {"failed_runs": 5}, {"failed_slos": 5}, {"passing": 40, "failing": 12})

    def test_a_partial_score_and_the_time_of_a_test(self):
        self.only_first("failure/has-result", beside_a_result(status="errored", score=0.9),
                        beside_a_result(status="partial", score=0.9), beside_a_result(status="errored", time=0.9))

    def test_the_description_of_one_failure_is_no_list(self):
        parts = {"input": "a long text", "cause": "overflow"}
        self.only_first("failure/disclosed", timed(STEADY, failures=parts), timed(STEADY, failure_case=parts))

    def test_the_log_of_one_command(self):
        self.only_first("failure/disclosed", {"status": "failed"}, {"exit_code": 2, "wall_s": 0.81}, {"status": "partial"})

    def test_a_row_is_lost_if_it_lacks_the_figures_of_the_others(self):
        def rows(**last):
            return {"timings": [{"exit_code": 0, "wall_ms": 16.5, "cpu_ms": 12.25}, {"exit_code": 1, **last}]}
        self.only_first("failure/disclosed", rows(wall_ms=0.4), rows(wall_ms=16.1, cpu_ms=12.5),
                        timed(STEADY, tools={"nvcc": {"returncode": 1}}))

    def test_a_task_that_met_a_rate_limit_was_never_tried(self):
        def tasks(error):
            return {"score": 0.75, "details": [{"task_id": f"t{i}", "passed": i > 0, "error": None if i else error} for i in range(4)]}
        self.only_first("failure/disclosed", tasks("429: too many requests"), tasks("TypeError: bad operand"))

    def test_an_accident_is_named_among_other_losses(self):
        rows = [{"name": "a", "error": "input is too long"}, {"name": "b", "error": "NameError: x"},
                *(timed(STEADY, name=f"c{i}") for i in range(8))]
        self.assertIn("another is b: NameError", self.one({"results": rows}, "failure/disclosed")["message"])
        self.one({"results": [rows[0], *rows[2:]]}, "failure/disclosed", "note")

    def test_a_mean_of_runs_that_all_end_alike(self):
        runs = {"times_s": [4.0, 4.2, 0.2], "mean_s": 2.8}
        self.only_first("failure/counted-in-statistic", {**runs, "exit_codes": [0, 0, 1]}, {**runs, "exit_codes": [1, 1, 1]})

    def test_a_nameless_request_that_was_cut_off(self):
        self.only_first("failure/incomplete", {"rows": [{"name": "sort", "completed": False, "time_ms": 4.1}]},
                        {"rows": [{"ttft_s": 1.64, "completed": False}]})

    def test_a_flag_that_names_a_fault_is_false_when_all_is_well(self):
        self.only_first("failure/gate", {"passed": True, "checks": {"fresh": False}},
                        {"passed": True, "checks": {"stale": False}})

    def test_a_wrong_reply_takes_its_time(self):
        self.only_first("failure/gate", beside_a_result(correct=False, median_ms=812.4),
                        beside_a_result(correct=False, latency_ms=812.4))

    def one_of_ten(self, **row):
        return {"results": [{"name": "a", **row}] + [{"name": f"c{i}", "status": "ok"} for i in range(9)]}

    def test_a_status_may_be_its_own_reason(self):
        self.only_first("failure/disclosed", self.one_of_ten(status="run_failed"), self.one_of_ten(status="Restoration_Failed"))

    def test_the_type_of_a_job_is_no_reason(self):
        self.only_first("failure/disclosed", self.one_of_ten(ok=False, job_type="bulk load"),
                        self.one_of_ten(ok=False, failure_type="bulk load"))

    def test_an_answer_may_be_invalid(self):
        self.only_first("failure/disclosed", self.one_of_ten(status="invalid"), self.one_of_ten(status="invalid", gold="B"))

    def test_a_solution_that_passed_no_test_was_run(self):
        self.only_first("failure/disclosed", self.one_of_ten(success=False), self.one_of_ten(success=False, tests_passed=0))

    def test_a_figure_that_is_disowned_with_a_reason(self):
        row = {"median_ms": 4.1, "reason": "the reply was empty"}
        self.only_first("failure/has-result", beside_a_result(ok=False, **row), beside_a_result(valid=False, **row))
        self.one(beside_a_result(valid=False, median_ms=4.1), "failure/has-result")

    def test_the_time_until_a_process_failed(self):
        self.only_first("failure/has-result", beside_a_result(exit_code=1, median_ms=4.1), beside_a_result(exit_code=1, solve_ms=4.1))

    def test_a_mean_of_its_own_samples_covers_no_cases(self):
        suite = {"results": [{"name": "a", "ok": True}, {"name": "b", "ok": False}], "mean_ms": 10.09}
        self.only_first("suspicious/survivor-aggregate", suite, {**suite, "samples_ms": STEADY})


class Values(Pairs):
    def test_runs_of_a_model_that_did_unlike_work(self):
        def runs(tokens, key="time_s"):
            return {"runs": [{"run": i, key: time, "usage": {"completion_tokens": n}} for i, (time, n) in enumerate(zip(WIDE, tokens))],
                    f"mean_{key}": statistics.mean(WIDE)}
        unlike = [410, 770, 560, 980, 415]
        self.only_first("suspicious/noise", runs([500, 498, 500, 503, 500]), runs(unlike))
        self.one(runs(unlike, "tokens_per_s"), "suspicious/noise")

    def test_statistics_over_the_tasks_of_an_evaluation(self):
        times = {"time_s": {"mean": 41.3, "stddev": 19.2}}
        self.only_first("suspicious/noise", times, {**times, "pass_rate": 0.75}, {**times, "relevance": {"pass_rate": 0.75}})
        self.one({**times, "pass_rate": 0.75, "runs": 4}, "suspicious/noise")

    def test_the_requests_of_a_load_test(self):
        times = {"mean_ms": 41.3, "min_ms": 2.1, "max_ms": 950.4}
        self.only_first("suspicious/noise", {**times, "run_count": 8}, {**times, "request_count": 8})

    def test_a_sweep_for_each_stage(self):
        rates = [[160.4, 290.1, 410.7], [150.2, 281.9, 395.3]]
        self.only_first("suspicious/noise", *({"qps": rates, "mean_qps": [287.07, 275.8], "threads": [threads] * 2} for threads in ([8, 8, 8], [8, 16, 32])))

    def test_a_curve_of_means(self):
        def methods(**fields):
            draw = random.Random(1)
            curves = {name: [draw.uniform(9, 9.5) * growth ** step for step in range(12)] for name, growth in zip("abcd", (1.08, 1, 1, 1))}
            return {"methods": {name: {"time_mean": times, "mean_iter_time": statistics.mean(times), **fields} for name, times in curves.items()}}
        self.only_first("suspicious/drift", methods(), methods(loss_mean=[0.9 ** step for step in range(12)]))

    def test_a_mark_is_no_name(self):
        for label, shown in (("sort", "sort"), (":)", "results[0]")):
            self.assertIn(shown, self.one({"results": [timed(WIDE, label=label)]}, "suspicious/noise")["message"])

    def test_an_event_that_never_came(self):
        self.only_first("input/non-finite", '{"time_to_first_token_ms": Infinity}', '{"time_to_impact_ms": Infinity}')
        self.one('{"time_to_impact_ms": NaN}', "input/non-finite")

    def test_only_a_result_must_be_finite(self):
        self.only_first("input/non-finite", {"speedup": float("inf")}, {"condition_number": float("inf")})
        self.only_first("input/non-finite", {"accuracy": float("nan")}, {"centrality": float("nan")})

    def test_averages_of_runs_are_not_bound_by_their_number(self):
        figures = {"n": 3, "min_mb": 395.5, "max_mb": 536.1, "mean_mb": 396.2}
        self.one(figures, "suspicious/impossible-summary", "error")
        self.silent("suspicious/impossible-summary", {**figures, "raw": [{"pid": i} for i in range(3)]}, {**figures, "iterations": 900})

    def test_extremes_that_are_sums_over_workers(self):
        figures = {"min": 75719, "max": 107556, "mean": 99460.2, "stddev": 38.7}
        self.one({**figures, "n": 900}, "suspicious/impossible-summary", "error")
        self.silent("suspicious/impossible-summary", {**figures, "n": 172800})

    def test_a_limit_or_a_known_failure_is_not_over_its_tolerance(self):
        figures = {"max_error": 0.02, "tol": 0.001}
        self.only_first("suspicious/over-tolerance", {"run": figures}, {"plan": figures}, {"run": {**figures, "correct": False}})

    def test_a_penalty_may_be_zero(self):
        self.only_first("suspicious/degenerate-loss", {"final_loss": 0.0}, {"regularization_loss": 0.0})

    def test_a_file_that_the_work_was_to_edit(self):
        old, new = "ab" * 32, "cd" * 32
        self.only_first("manifest/changed-during-run", {"sha256_before": old, "sha256_after": new},
                        {"before_sha256": old, "after_sha256": new})

    def test_rows_that_each_pin_a_part_of_one_file(self):
        def modules(*entries):
            return {"modules": [{"file": "a.wgsl", "entry": entry, "sha256": digit * 64} for entry, digit in zip(entries, "ab")]}
        self.one(modules("main", "main"), "manifest/conflict", "error")
        self.silent("manifest/conflict", modules("main", "main_vec4"))

    def test_a_cell_that_lists_several_digests(self):
        self.one({"input_path": "a.txt", "input_sha256": "ab" * 32 + ",x"}, "manifest/malformed", "error")
        self.silent("manifest/", {"input_path": "a.txt,b.txt", "input_sha256": "ab" * 32 + "," + "cd" * 32})

    def test_a_record_with_a_verdict_on_its_tolerance(self):
        errors = {"max_abs_error": 0.008, "max_rel_error": 0.008, "atol": 0.005}
        self.only_first("suspicious/over-tolerance", {**errors, "correct": True}, {**errors, "rtol": 0.001, "correct": True},
                        {**errors, "within_atol": False})

    def test_the_requests_of_a_batch_share_a_time(self):
        def rows(key):
            return {"rows": [{key: text, "latency_ms": 185.84249936617337} for text in ("one", "two")]}
        self.only_first("suspicious/copied-timings", rows("name"), rows("prompt"))

    def test_bare_values_are_no_times(self):
        self.only_first("suspicious/zero-variance", {"recall": {"samples": [0.23859] * 3, "mean": 0.23859}},
                        {"recall": {"values": [0.23859] * 3, "mean": 0.23859}})

    def test_a_slow_arm_that_is_run_less_often(self):
        self.only_first("suspicious/unequal-arms", {"old_repetitions": 5, "new_repetitions": 60},
                        {"old_repetitions": 6, "new_repetitions": 60})

    def test_a_check_that_quotes_the_error_it_expected(self):
        self.only_first("failure/gate", {"passed": True, "checks": [{"id": "long", "passed": False}]},
                        {"passed": True, "checks": [{"id": "long", "passed": True, "error": "it is too long"}]})

    def test_a_far_tail_is_that_of_a_distribution(self):
        figures = {"min_ms": 9.6, "median_ms": 14.0, "max_ms": 61.0}
        self.only_first("suspicious/noise", figures, {**figures, "p90_ms": 21.0}, {**figures, "p99_ms": 33.4},
                        {**figures, "problems_solved": 6})

    def test_very_many_samples_give_a_firm_mean(self):
        figures = {"mean_ms": 10.0, "stddev_ms": 4.5}
        self.only_first("suspicious/noise", {**figures, "n": 30}, {**figures, "n": 40}, {**figures, "n": 900_000})

    def test_statistics_of_many_inputs(self):
        figures = {"mean_ms": 10.0, "stddev_ms": 6.5}
        self.only_first("suspicious/noise", {**figures, "runs": 20}, {**figures, "count": 20}, {**figures, "runs": 20, "calls": 20})

    def test_the_tails_of_runs(self):
        def runs(key):
            return {"runs": [{"run": i, key: time} for i, time in enumerate(WIDE)], f"{key}_mean": statistics.mean(WIDE)}
        self.only_first("suspicious/noise", runs("time_ms"), runs("p99_ms"))

    def test_trials_with_outputs_of_their_own(self):
        def trials(outputs):
            return {"trials": [{"time_ms": time, "forecast": output} for time, output in zip(WIDE, outputs)], "mean_time_ms": statistics.mean(WIDE)}
        self.only_first("suspicious/noise", trials([0.25] * 5), trials([0.25, 0.71, 0.33, 0.58, 0.12]))

    def test_one_zero_among_many_samples(self):
        self.only_first("suspicious/clock-resolution", timed([0.0, *STEADY[1:]]), timed([0.0, *STEADY, *PRECISE]))

    def test_a_speedup_that_admits_a_loss(self):
        def compared(baseline, candidate):
            return {"baseline": timed(baseline), "candidate": timed(candidate), "speedup": statistics.median(baseline) / statistics.median(candidate)}
        slow, fast = [10.2, 9.6, 10.9, 10.0, 10.4], [9.9, 10.4, 9.3, 9.7, 9.8]
        self.only_first("suspicious/within-noise", compared(slow, fast), compared(fast, slow))

    def test_the_load_of_the_benchmark_itself(self):
        busy = {"cores": 4, "load_avg": 5.2}
        self.only_first("suspicious/heavy-load", {**busy, "time_ms": 4.1}, timed(STEADY, **busy), {"rows": [{**busy, "time_ms": 4.1}]}, {"after": busy})
        self.one({"rows": [{"cores": 4, "load_avg": 9.5, "time_ms": 4.1}]}, "suspicious/heavy-load")

    def test_a_throttled_queue(self):
        self.only_first("suspicious/cpu-scaling", {"machine": {"throttled": True}}, {"queue": {"throttled": True}})

    def test_the_versions_of_tasks(self):
        results = {"java": {"time_s": 1.25}}
        self.only_first("suspicious/absent-toolchain", {"versions": {"java": None, "go": "1.22"}, "results": results},
                        {"versions": {"java": None, "go": 3.0}, "results": results})

    def test_a_task_in_two_arms_or_two_events(self):
        tasks = [{"task_id": f"t{i}", "arm": "on", "correct": True} for i in range(11)]
        self.only_first("suspicious/repeated-task", [*tasks, tasks[0]], [*tasks, {**tasks[0], "arm": "off"}], [*tasks, tasks[0], {"type": "end"}])

    def test_equal_rows_among_very_many(self):
        def rows(count):
            others = [{"name": f"c{i}", "mean_ms": 1.5 + i, "p95_ms": 2.5 + i, "max_ms": 3.5 + i} for i in range(count)]
            return {"rows": [*({"name": name, "mean_ms": 41.83, "p95_ms": 47.21, "max_ms": 52.64} for name in "ab"), *others]}
        self.only_first("suspicious/identical-results", rows(5), rows(200))

    def test_numbers_that_count_from_zero(self):
        self.only_first("suspicious/noise", timed([1, 4, 9, 2, 7]), timed([0, 1, 2, 3, 4]))

    def test_a_sweep_is_no_drift(self):
        self.only_first("suspicious/drift", timed(RISING, order=[1, 2, 3, 4, 5]), timed(RISING, qubits=[4, 5, 6, 7, 8]))
        self.one(timed(RISING, seeds=[4, 5, 6, 7, 8]), "suspicious/drift")

    def test_items_and_spans_are_each_of_other_work(self):
        times = [2.0, 24.0, 9.1]
        self.only_first("suspicious/noise", {"runs": timed(times)}, {"per_query": timed(times)})
        self.write("profiler/zones.json", timed(times))
        self.assertEqual(findings(self.check(".")["profiler/zones.json"], "suspicious/noise"), [])

    def test_a_range_among_gates(self):
        self.only_first("suspicious/few-samples", {"run": {"samples_s": [0.025, 0.05]}, "speedup": 1.4},
                        {"gates": {"samples_s": [0.025, 0.05]}, "speedup": 1.4})

    def test_what_is_meant_to_be_few(self):
        self.only_first("suspicious/few-samples", {"warm": timed([4.2]), "speedup": 1.4}, {"cold": timed([4.2]), "speedup": 1.4},
                        {"runs": 1, "avg_time_score": 67.76}, {"volumes": [[96.57]], "max_volume": 96.57})

    def test_cold_runs_are_fewer_than_warm_ones(self):
        def arms(slow):
            return {slow: timed([20.1, 20.4, 20.2]), "warm": timed(STEADY * 3), "speedup": 20.2 / 10.09}
        self.only_first("suspicious/unequal-arms", arms("plain"), arms("cold"))

    def test_rows_with_readings_of_their_own_share_a_time(self):
        def rows(key):
            return {"results": [{"name": name, "js_ms": 41.83920117, key: own} for name, own in zip("ab", PRECISE)]}
        self.only_first("suspicious/copied-timings", rows("gflops"), rows("native_ms"))

    def test_a_slow_tail_that_leaves_the_averages_alone(self):
        figures = {"min_ms": 9.6, "median_ms": 10.0, "max_ms": 61.0, "stddev_ms": 4.1}
        self.only_first("suspicious/noise", {**figures, "mean_ms": 12.2}, {**figures, "mean_ms": 10.4})

    def test_one_of_many_short_series_rises_by_chance(self):
        others = [timed([x + i for x in STEADY], name=f"c{i}") for i in range(20)]
        self.only_first("suspicious/drift", timed(RISING), {"results": [timed(RISING, name="r"), *others]})

    def test_requests_drift_only_if_they_are_many_and_called_samples(self):
        waits = [round(4.1 * 1.2**i * (1 + i % 2 / 3), 2) for i in range(24)]
        self.only_first("suspicious/drift", {"requests": {"samples": waits, "median": statistics.median(waits)}},
                        {"requests": {"samples": waits[:8] + waits[16:]}},
                        {"requests": {"queue_ms": waits, "median_queue_ms": statistics.median(waits)}})

    def test_times_that_nothing_takes_for_repetitions(self):
        times = [8.1, 15.3, 24.2, 9.4]
        self.only_first("suspicious/noise", {"solve_ms": times, "median_solve_ms": 12.35}, {"solve_ms": times})

    def test_few_samples_matter_where_something_rests_on_them(self):
        rows = [timed(STEADY[i:i + 3], name=f"c{i}") for i in range(3)]
        self.only_first("suspicious/few-samples", {"rows": [*rows, timed([7.1, 7.3], name="short")]},
                        {"rows": [*rows, timed([7100.4], name="long")]}, {"rows": [timed([7.1, 7.3], name="alone")]})

    def test_noise_in_a_part_too_small_to_move_the_total(self):
        def runs(total, **parts):
            return {"runs": [{"run": i, "read_ms": time, **parts, "total_ms": total + i} for i, time in enumerate(WIDE)],
                    "mean_read_ms": 12.7}
        self.only_first("suspicious/noise", runs(100, parse_ms=40, write_ms=45), runs(1000, parse_ms=400, write_ms=585))
        self.one(runs(1000), "suspicious/noise")

    def test_a_part_that_never_ran(self):
        def runs(times):
            return {"runs": [{"run": i, "cache_s": 0.0, "wall_s": time} for i, time in enumerate(times)], "mean_cache_s": 0.0}
        self.only_first("suspicious/clock-resolution", runs(STEADY), runs(PRECISE))

    def test_samples_of_a_named_metric(self):
        row = {"samples": [2.0, 24.0, 9.1], "median": 9.1}
        self.only_first("suspicious/noise", {**row, "unit": "ms"}, {**row, "metric": "recall"})

    def test_one_repetition_of_many_samples(self):
        self.only_first("suspicious/few-samples", {"runs": 1, "min_ms": 4.2, "mean_ms": 4.2, "max_ms": 4.2},
                        {"runs": 1, "min_ms": 4.1, "mean_ms": 4.2, "max_ms": 4.4})

    def test_a_plan_has_no_samples(self):
        self.only_first("suspicious/few-samples", {"repeats": 1, "wall_s": 31.27, "speedup": 1.4},
                        {"repeats": 1, "wall_s": 30, "speedup": 1.4}, {"repeats": 1, "wall_s": 31.27})

    def test_medians_may_settle_on_one_tick(self):
        def rounds(key):
            return {"rounds": [{"round": i, key: 12.375} for i in range(5)], "max_" + key: 12.375}
        self.only_first("suspicious/zero-variance", rounds("time_ms"), rounds("median_ms"), rounds("best_ms"))

    def test_a_slight_difference_claims_something_only_as_a_gain(self):
        arms = {"baseline": timed([10.15, 9.6, 10.9]), "candidate": timed([10.0, 10.5, 9.3])}
        self.only_first("suspicious/within-noise", {**arms, "speedup": 1.015}, {**arms, "ratio": 1.015})


class Conditions(Pairs):
    def test_a_case_that_is_called_load(self):
        self.only_first("suspicious/heavy-load", {"cores": 4, "load_1m": 9.5}, {"cores": 4, "bulk_load_1m": 9.5})

    def test_a_list_of_processors_counts_them(self):
        self.only_first("suspicious/heavy-load", {"cpu_affinity": [0, 1], "loadavg": 9.5}, {"cpu_affinity": list(range(96)), "loadavg": 9.5})

    def test_events_may_share_a_reading_of_the_clock(self):
        def rows(time):
            return {"rows": [{"name": name, "time": time} for name in "ab"]}
        self.only_first("suspicious/copied-timings", rows(41.83920117), rows(15620370794582))

    def test_a_case_that_is_called_system(self):
        reply = {"reply": "sh: cc: command not found"}
        self.only_first("suspicious/version-error", {"host_system": reply}, {"q4_design_system": reply})

    def test_marks_out_of_a_total_are_text(self):
        for cell, expected in (("34 apples", 1), ("34/36", 0)):
            self.write("a.csv", f"name,total,median_ms\na,{cell},1.5\nb,{cell},2.5\n")
            self.assertEqual(len(findings(self.check("a.csv")["a.csv"], "input/ambiguous")), expected)

    def test_tests_run_with_assertions(self):
        self.only_first("suspicious/debug-build", {"run": {"build_type": "Debug"}}, {"validation": {"build_type": "Debug"}})

    def test_a_precise_rate_shows_that_it_is_a_mean_of_runs(self):
        self.only_first("suspicious/impossible-rate", {"n": 20, "pass_rate": 0.871234}, {"n": 20, "pass_rate": 0.883333})

    def test_a_rate_that_its_passes_give(self):
        def run(passes):
            return {"runs": 5, "scored": 150, "pass": passes, "pass_pct": 94}
        self.only_first("suspicious/impossible-rate", run(131), run(141))

    def test_a_ratio_that_is_swept_is_no_effect(self):
        def rows(*of_control):
            return [{"name": name, "ratio": ratio} for name, ratios in (("control", of_control), ("parse", (0.8, 0.9))) for ratio in ratios]
        self.only_first("suspicious/control-moved", rows(0.81, 0.9), rows(0.8, 0.9))

    def test_a_span_and_the_span_around_it(self):
        def spans(*names):
            return {"results": [timed(PRECISE, name=name) for name in names]}
        self.only_first("suspicious/copied-timings", spans("insert", "delete"), spans("insert", "db.insert"))
