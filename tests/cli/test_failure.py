"""Failure counts, statuses, flags, gates and plans."""
from signals import STEADY, RuleScenario, timed
from support import findings


def rows(*statuses: str) -> list[dict]:
    return [{"name": f"case{i}", "status": status} for i, status in enumerate(statuses)]


class Disclosed(RuleScenario):
    def test_each_way_of_saying_so_makes_the_receipt_incomplete(self):
        for mark in ({"status": "failed"}, {"status": "TIMEOUT"}, {"outcome": "wrong_output"}, {"ok": False},
                     {"status": "error: no such device"}, {"exit_code": 139}, {"timed_out": True}, {"status": 503},
                     {"error": "out of memory"}, {"error": {"message": "boom"}}, {"skipped": "no GPU"}):
            with self.subTest(mark=mark):
                receipt = self.audit({"results": [timed(STEADY, name="a"), {"name": "b", **mark}]})
                self.assertEqual(receipt["verdict"], "incomplete")
                self.assertEqual([f["severity"] for f in findings(receipt, "failure/")],
                                 ["note" if "skipped" in mark else "warning"])
                self.assertIn("b", receipt["failures"][0])

    def test_a_failure_that_is_counted_listed_and_marked_is_one_failure(self):
        receipt = self.audit({"failed": 1, "failures": ["case1"], "results": rows("ok", "failed")})
        self.assertEqual(len(receipt["failures"]), 1)
        self.assertEqual(self.status(receipt, "failure/count", "/failed"), ["verified"])

    def test_a_bare_count_discloses(self):
        self.assertIn("3 failures", self.one({"requests": 50, "errors": 3}, "failure/disclosed")["message"])

    def test_words_that_only_look_like_failures(self):
        self.silent("failure/", {"max_abs_error": 2, "scoreError": 3.5, "page_faults": 900, "timeout_seconds": 30},
                    {"timeout": 30, "error": 2, "skip": 10, "max_failures": 3, "fail_fast": True},
                    {"error_rate": 0.2, "bit_errors": 17, "errors": [0.1, 0.02], "cas_failures": 9},
                    {"error": "+/- 0.3", "failures": [], "status": "no errors"}, {"error": "none"},
                    {"expected_failures": ["a"], "two_pass": False, "config": {"on_error": "abort", "errors": 5}},
                    {"rows": [{"status": "xfail"}, {"exit_code": 1, "expected_exit_code": 1},
                              {"status": "failed", "expected": "failed"}]},
                    {"errors": [{"name": "l2", "value": 1e-9}]}, {"server": {"exit_code": -15}},
                    {"rows": [{"name": "error_path", "result": "recovered from the error in time"}]})


class Gravity(RuleScenario):
    def lost(self, count, of, **mark):
        return {"results": [{"name": f"c{i}", **(mark if i < count else {"ok": True})} for i in range(of)]}

    def test_few_explained_losses_are_a_note(self):
        for receipt in (self.lost(1, 10, error="input is too long"), self.lost(4, 10, error="sparse input is unsupported"),
                        self.lost(12, 200, error="input is too long"), self.lost(3, 10, status="timeout"),
                        self.lost(5, 10, skipped="needs a GPU"), {"completed": 399, "failed": 1}):
            self.one(receipt, "failure/disclosed", "note")
            self.assertEqual(self.audit(receipt)["verdict"], "incomplete")

    def test_unexplained_crashed_or_many_are_a_warning(self):
        for receipt in (self.lost(1, 10, ok=False), self.lost(1, 10, error="died with SIGSEGV"),
                        self.lost(4, 10, error="input is too long"),
                        self.lost(3, 3, skipped="needs a GPU"), {"completed": 198, "failed": 102}):
            self.one(receipt, "failure/disclosed")


class Verdicts(RuleScenario):
    def test_a_verdict_is_a_measurement(self):
        answers = [{"task_id": f"t{i}", "passed": i > 0, "latency_ms": 2.5 + i, "error": None if i else "AssertionError"}
                   for i in range(4)]
        for receipt in ({"score": 0.75, "details": answers}, timed(STEADY, passed=False),
                        timed(STEADY, failure_reasons=["The median is above its target."]),
                        {"rows": [{"status": "PASS", "total_ms": 4}, {"status": "FAIL", "total_ms": 5}]},
                        {"passed": 5, "failed": 3}, {"success": False, "message": "Out of steps.", "cost": 0.93},
                        {"rows": [{"name": "a", "p50_ms": 120.5, "budget_ms": 100, "passed": False}]},
                        {"passed": False, "gates": [{"abs_error": 0.9, "atol": 0.1, "passed": False}]}):
            self.silent("failure/", receipt)
            self.silent("suspicious/", receipt)
            self.assertEqual(self.audit(receipt)["failures"], [])

    def test_a_pass_claimed_over_a_failed_gate(self):
        self.one({"passed": True, "gates": {"speed": True, "memory": False}}, "failure/gate", pointer="/gates/memory")
        self.one({"status": "pass", "checks": [{"name": "x", "passed": False}]}, "failure/gate")
        self.silent("failure/gate", {"passed": True, "checks": [{"name": "x", "passed": False, "required": False}]})

    def test_a_timing_of_a_wrong_output(self):
        good = {"name": "a", "verified": True, "median_ms": 4.1}
        for row in ({"outputs_equal": False, "speedup": 2.1}, {"verified": False, "median_ms": 0.0},
                    {"status": "mismatch", "median_ms": 4.2}, {"passed": False, "max_error": 0.4, "median_ms": 4.2}):
            self.one({"results": [good, {"name": "b", **row}]}, "failure/gate")
        self.silent("failure/", {"results": [good, {"name": "naive", "correct": False, "median_ms": 1.5}]},
                    {"results": [{**good, "verified": False}]},
                    {"rows": [{"predicted": "A", "correct": False, "latency_ms": 812.4}]})


class Counts(RuleScenario):
    def test_zero_failures_beside_a_failed_row_is_refuted(self):
        for status in ("failed", "timeout", "error"):
            found = self.one({"failures": 0, "results": rows("ok", status)}, "failure/count", "error", "/failures")
            self.assertEqual((found["stated"], found["computed"]), (0, 1))
            self.assertIn("/results/1/status", found["related"])

    def test_a_summary_block_counts_the_rows_beside_it(self):
        summary = {"total": 3, "passed": 2, "failed": 1}
        receipt = self.audit({"summary": summary, "cases": rows("ok", "failed", "ok")})
        self.assertEqual(self.status(receipt, "failure/", "/summary/passed"), ["verified"])
        for key in ("passed", "failed"):
            wrong = {"summary": {**summary, key: summary[key] + 1}, "cases": rows("ok", "failed", "ok")}
            self.one(wrong, "failure/count", "error", f"/summary/{key}")

    def test_a_count_against_its_list(self):
        self.one({"failure_count": 0, "failures": ["a"]}, "failure/count", "error")
        self.one({"failed": 2, "failures": []}, "failure/count", "error")
        self.one({"failed": 1, "failures": ["a", "b"]}, "failure/count", "error")

    def test_a_count_against_exit_codes(self):
        self.one({"failures": 0, "exit_codes": [0, 2, 0]}, "failure/count", "error")

    def test_honest_ways_of_counting(self):
        self.silent("failure/count",
                    {"failed": 1, "timeouts": 1, "errors": 0, "results": rows("failed", "timeout", "ok")},
                    {"failed": 2, "timeouts": 1, "results": rows("failed", "timeout", "ok")},
                    {"failed": 0, "skipped": 1, "passed": 1, "results": rows("skipped", "ok")},
                    {"completed": 2, "failed": 1, "results": rows("failed", "ok")},
                    {"errors": 400, "error_list": [f"error {i}" for i in range(10)]},
                    {"failed": 1, "failures": [{"case": "a", "round": 0}, {"case": "a", "round": 1}]},
                    {"failed": 0, "runs": [{"warmup": True, "ok": False}, {"warmup": False, "ok": True}]})

    def test_rows_that_may_be_only_some_of_the_cases_are_no_proof(self):
        self.one({"failed": 2, "results": rows("ok", "ok")}, "failure/count", "warning")
        self.one({"success": 60, "errors": 0, "results": rows("ok", "ok")}, "failure/count", "warning")

    def test_a_retried_failure_is_no_proof(self):
        self.silent("failure/count", {"failed": 0, "attempts": [{"status": "failed"}, {"status": "ok"}]})


class Flags(RuleScenario):
    def test_all_passed_beside_a_failure_is_refuted(self):
        self.one({"all_passed": True, "results": rows("ok", "failed")}, "failure/complete-flag", "error")
        self.silent("failure/", {"all_passed": True, "results": rows("ok", "ok")})

    def test_complete_may_mean_only_that_the_run_ended(self):
        self.one({"complete": True, "failures": ["a"]}, "failure/complete-flag", "warning")

    def test_other_rows_show_what_complete_means(self):
        receipt = {"failures": [{"op": "a", "error": "crashed"}, {"op": "b", "error": "crashed"}],
                   "summaries": [{"op": "a", "complete": False}, {"op": "b", "complete": False},
                                 {"op": "c", "complete": True}]}
        self.assertEqual(self.status(self.audit(receipt), "failure/", "/summaries/1/complete"), ["verified"])
        receipt["summaries"][1]["complete"] = True
        self.one(receipt, "failure/complete-flag", "error", "/summaries/1/complete")

    def test_an_unfinished_run_is_incomplete(self):
        receipt = self.audit(timed(STEADY, complete=False))
        self.assertEqual(receipt["verdict"], "incomplete")
        self.assertEqual(len(findings(receipt, "failure/incomplete", "warning")), 1)

    def test_failed_gates(self):
        for receipt, pointer in (({"gates": {"latency": True, "memory": False}}, "/gates/memory"),
                                 ({"accuracy_ok": False}, "/accuracy_ok"), ({"passed": False}, "/passed"),
                                 ({"checks": [{"name": "x", "status": "FAIL"}]}, "/checks/0/status"),
                                 ({"perf_gate": "failed"}, "/perf_gate")):
            self.one(receipt, "failure/gate", "note", pointer)
        self.silent("failure/", {"gates": {"pass": True, "enabled": False, "has_errors": False}})


class Results(RuleScenario):
    def test_a_failed_case_with_a_result(self):
        self.one({"results": [{"name": "a", "status": "crashed", "median_ms": 4.1}]}, "failure/has-result",
                 pointer="/results/0/median_ms")
        self.one({"failures": ["a"], "results": {"a": {"ops_per_sec": 90.5}}}, "failure/has-result")
        self.silent("failure/has-result", {"results": [{"name": "a", "status": "timeout", "elapsed_s": 30.0}]},
                    {"results": [{"name": "a", "status": "failed", "median_ms": None}]},
                    {"failures": [{"name": "a", "round": 2}], "results": [{"name": "a", "median_ms": 4.1}]})

    def test_failed_rows_in_a_mean(self):
        runs = [{"ms": 8.0, "ok": True}, {"ms": 8.2, "ok": True}, {"ms": 0.3, "ok": False}]
        found = self.one({"runs": runs, "mean_ms": 5.5}, "failure/counted-in-statistic")
        self.assertAlmostEqual(found["computed"], 8.1)
        self.silent("failure/counted-in-statistic", {"runs": runs, "mean_ms": 8.1})


class Plans(RuleScenario):
    def test_a_complete_plan_is_verified(self):
        receipt = self.audit({"cases": ["a", "b"], "results": [{"case": "b", "ms": 1.5}, {"case": "a", "ms": 2.5}]})
        self.assertEqual(self.status(receipt, "failure/missing-case", "/cases"), ["verified"])

    def test_a_lost_case_is_refuted(self):
        self.one({"config": {"cases": ["a", "b"]}, "results": [{"case": "a"}], "failures": []},
                 "failure/missing-case", "error", "/config/cases/1")

    def test_an_excuse_makes_it_a_warning(self):
        for excuse in ({"filter": "a"}, {"failed": 1}, {"notes": "b needs a GPU"}, {"complete": False}):
            self.one({"cases": ["a", "b"], "results": {"a": 1.5}, **excuse}, "failure/missing-case")

    def test_lists_that_are_no_plan(self):
        self.silent("failure/missing-case", {"cases": ["a", "b"], "results": {"mean": 1.5, "a": 2.5}},
                    {"cases": ["a", "b"], "results": {"a": 1.5}, "errors": ["b: timed out"]},
                    {"cases": ["a", "b"], "cpu_results": {"a": 1.5}, "gpu_results": {"b": 1.5}})


class Searches(RuleScenario):
    """Candidates that a search or a sweep rejects are its measurements."""

    def losses(self, lost, fine):
        return {"rows": [{"id": f"a{i}", **row} for i, row in enumerate(lost + [{"status": "ok", "time_ms": 1.5}] * fine)]}

    def test_an_infinite_time_is_withheld(self):
        rejected = {"correct": False, "median_us": float("inf"), "speedup": 0.0}
        for rule in ("input/non-finite", "failure/"):
            self.silent(rule, {"candidate": rejected})
        self.one({"candidate": {**rejected, "correct": True}}, "input/non-finite")
        self.one({"candidate": {**rejected, "median_us": 3.5}}, "failure/gate")

    def test_the_reason_decides(self):
        for reason, severity in (("outputs differ from reference", "note"), ("noise 0.3 > 0.2", "note"),
                                 ("SKIPPED: it may crash", "note"), ("connection was refused", "warning")):
            with self.subTest(reason):
                self.one(self.losses([{"error": reason}] * 12, 12), "failure/disclosed", severity)
        self.one(self.losses([{"error": "outputs differ from reference"}] * 12, 0), "failure/disclosed")

    def test_a_row_and_its_part_are_one_loss(self):
        row = {"status": "failed", "metrics": {"failure_reason": "outputs differ from reference"}}
        self.assertIn("12 failures", self.one(self.losses([row] * 12, 12), "failure/disclosed", "note")["message"])

    def test_running_out_of_memory_explains_itself(self):
        self.one(self.losses([{"status": "oom"}], 20), "failure/disclosed", "note")
        self.one(self.losses([{"status": "oom"}] * 12, 20), "failure/disclosed")

    def test_the_steps_of_a_validation_are_checks(self):
        self.silent("failure/", {"time_ms": 1.5, "validation": {"status": "failed", "commands": [{"command": "make", "exit_code": 1}]}})

    def test_the_baseline_of_a_failed_case_has_run(self):
        case = {"name": "fused", "error": "could not be built"}
        self.silent("failure/has-result", {"rows": [{**case, "baseline": {"median_ms": 2.5}}]})
        self.one({"rows": [{**case, "patched": {"median_ms": 2.5}}]}, "failure/has-result")

    def test_partial_is_a_status_or_a_grade(self):
        self.one(self.losses([{"status": "partial"}] * 3, 3), "failure/disclosed")
        self.silent("failure/", {"rows": [{"name": "a", "outcome": grade} for grade in ("complete", "partial")]})
