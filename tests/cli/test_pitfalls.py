"""Faults that benchmark tooling is known to have let through, each from end to end."""
import hashlib

from repositories import GitScenario, sha256, status
from signals import STEADY, RuleScenario, timed
from support import findings


def messages(receipt: dict, rule: str = "", severity: str | None = None) -> str:
    return "\n".join(f["message"] for f in findings(receipt, rule, severity))


class Numbers(RuleScenario):
    def test_a_lower_median_is_a_named_convention_and_any_other_value_an_error(self):
        receipt = self.audit({"samples": [10, 20], "median": 10})
        self.assertEqual(findings(receipt, severity="error"), [])
        self.assertIn("lower", messages(receipt, "stats/", "note"))
        self.one({"samples": [10, 20], "median": 12}, "stats/median", "error")

    def test_iterations_are_not_repetitions(self):
        self.silent("count/", {"iterations": 5436, "data": [1.2]})
        self.one({"repetitions": 5, "samples": [1, 2, 3]}, "count/", "error")

    def test_aggregate_rows_are_not_samples(self):
        def row(time, **fields):
            return {"name": "sort", "run_name": "sort", "repetitions": 3, "threads": 1, "iterations": 900,
                    "real_time": time, "cpu_time": time, "time_unit": "ns", **fields}
        runs = [row(time, run_type="iteration", repetition_index=i) for i, time in enumerate((10.1, 10.2, 10.6))]
        mean = row(10.3, name="sort_mean", run_type="aggregate", aggregate_name="mean", aggregate_unit="time", iterations=3)
        context = {"num_cpus": 2, "mhz_per_cpu": 3000, "cpu_scaling_enabled": False, "library_build_type": "release"}
        receipt = self.audit({"context": context, "benchmarks": [*runs, mean]})
        self.assertEqual(findings(receipt, severity="error"), [])
        self.assertEqual(status(receipt, "/benchmarks/3/real_time"), "verified")

    def test_a_non_finite_token_is_named_and_the_rest_is_read(self):
        receipt = self.audit('{"a": {"mean": -nan},\n "b": {"samples": [1.5, 2.5, 3.5], "median": 2.5}}')
        self.assertEqual([f["line"] for f in findings(receipt, severity="warning") if "-nan" in f["message"]][:1], [1])
        self.assertEqual(status(receipt, "/b/median"), "verified")

    def test_a_minimum_that_was_never_lowered_is_an_error(self):
        self.one({"min": 9.2e15, "max": 0}, "stats/", "error")

    def test_units_are_converted_and_an_unknown_one_is_not_zero(self):
        self.assertEqual(status(self.audit({"samples_us": [1500], "median_ms": 1.5}), "/median_ms"), "verified")
        receipt = self.audit({"samples_jiffies": [150], "median_ms": 1.5})
        self.assertEqual(findings(receipt, severity="error"), [])
        self.assertNotEqual(status(receipt, "/median_ms"), "verified")

    def test_a_speedup_that_its_operands_do_not_give(self):
        found = self.one({"baseline": 10, "candidate": 8, "speedup": 1.5}, "derived/", "error")
        self.assertEqual(found["computed"], 1.25)

    def test_a_false_gate_is_shown_whatever_the_limitations_say(self):
        self.one(timed(STEADY, passed=True, gates={"pass": False}, limitations="The gate failed."), "failure/gate")


class Completeness(RuleScenario):
    def test_a_mean_over_failed_runs_shows_that_of_the_others(self):
        receipt = self.audit({"times": [2, 2, 0.02], "exit_codes": [0, 0, 1], "mean": 1.34})
        self.assertEqual(findings(receipt, severity="error"), [])
        self.assertEqual([f["computed"] for f in findings(receipt, "failure/counted-in-statistic", "warning")], [2])

    def test_no_samples_is_not_zero_time(self):
        receipt = self.audit({"samples": [], "median": 0})
        self.assertEqual((receipt["verdict"], receipt["claims"]["verified"]), ("incomplete", 0))

    def test_a_case_that_vanished_is_an_error_unless_it_is_listed_as_failed(self):
        receipt = {"cases": ["a", "b"], "results": {"a": 1}, "failures": []}
        self.assertIn("`b`", self.one(receipt, "failure/missing-case", "error")["message"])
        self.assertEqual(self.audit({**receipt, "failures": ["b"]})["verdict"], "incomplete")

    def test_a_walk_reports_files_that_were_cut_off(self):
        self.write("cut.json", '{"samples":[1,2,')
        self.write("empty.json", "")
        verdicts = {path: receipt["verdict"] for path, receipt in self.check(".", exit=1).items()}
        self.assertEqual(verdicts, {"cut.json": "unreadable", "empty.json": "unreadable"})


class Manifests(RuleScenario):
    def pinned(self, content, digest, name="out.log", stored_as=None):
        self.write(stored_as or name, content)
        return self.audit({"artifacts": [{"path": name, "sha256": digest}]})

    def test_changed_line_endings_are_a_mismatch_with_a_proven_cause(self):
        for stored, hashed in (("a\r\n", "a\n"), ("a\n", "a\r\n")):
            receipt = self.pinned(stored, sha256(hashed))
            self.assertIn("CRLF", messages(receipt, "manifest/", "error"))
            self.assertNotIn("regenerat", self.run_tool("check", "run.json").stdout.lower().replace("not regenerat", ""))

    def test_a_checksum_list_with_crlf_is_read(self):
        self.write("out.log", "a\n")
        self.write("SHA256SUMS", sha256("a\n") + "  out.log\r\n")
        self.assertEqual(self.check("SHA256SUMS", exit=0)["SHA256SUMS"]["claims"]["verified"], 1)

    def test_an_lfs_pointer_is_unverified_if_its_id_fits_and_refuted_if_not(self):
        pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:" + sha256("1\n") + "\nsize 2\n"
        receipt = self.pinned(pointer, sha256("1\n"))
        self.assertEqual(status(receipt, "/artifacts/0/sha256"), "unverifiable")
        self.assertIn("fetch", messages(receipt, "manifest/"))
        self.assertEqual(status(self.pinned(pointer, sha256("2\n")), "/artifacts/0/sha256"), "refuted")

    def test_a_name_in_another_unicode_form_is_found_with_a_note(self):
        receipt = self.pinned("a\n", sha256("a\n"), name="cafe\u0301.log", stored_as="caf\u00e9.log")
        self.assertEqual(status(receipt, "/artifacts/0/sha256"), "verified")
        self.assertEqual({f["severity"] for f in findings(receipt, "manifest/")}, {"note"})

    def test_an_exact_name_wins_and_two_normalised_matches_are_an_error(self):
        self.write("\u00e9e\u0301.log", "b\n")
        receipt = self.pinned("a\n", sha256("a\n"), name="e\u0301\u00e9.log")
        self.assertEqual(status(receipt, "/artifacts/0/sha256"), "verified")
        receipt = self.pinned("a\n", sha256("a\n"), name="\u00e9\u00e9.log", stored_as="e\u0301\u00e9.log")
        self.assertEqual(receipt["verdict"], "refuted")

    def test_a_blob_id_under_the_name_sha256_is_recognised(self):
        receipt = self.pinned("a\n", hashlib.sha1(b"blob 2\0a\n").hexdigest())
        self.assertIn("blob", messages(receipt, "manifest/malformed"))


class Provenance(GitScenario):
    KERNEL = "/source_sha256/src~1k.cpp"

    def setUp(self):
        super().setUp()
        self.first = self.commit("Add the kernel", {"src/k.cpp": "one\n"})

    def record(self, content="one\n", **fields):
        pins = {"source_sha256": {"src/k.cpp": sha256(content)}} if content else {}
        self.commit("Measure", {"results/run.json": timed(STEADY, **pins, **fields)})
        return self.receipt()

    def receipt(self, *words):
        return self.check("results/run.json", *words)["results/run.json"]

    def test_a_source_that_moved_on_is_stale_but_valid(self):
        self.record(commit=self.first)
        self.commit("Tune", {"src/k.cpp": "two\n"})
        receipt = self.receipt()
        self.assertEqual(status(receipt, self.KERNEL), "verified")
        self.assertEqual([f["severity"] for f in findings(receipt, "provenance/stale")], ["note"])
        self.run_tool("check", "results", exit=0)

    def test_without_commit_or_digest_the_report_says_so(self):
        self.assertIn("no commit", messages(self.record(None)))

    def test_a_commit_lost_to_a_squash_leaves_the_content_verified(self):
        receipt = self.record(commit="c" * 39 + "1")
        self.assertEqual((status(receipt, self.KERNEL), status(receipt, "/commit")), ("verified", "unverifiable"))
        receipt = self.record("other\n", commit="c" * 39 + "1")
        self.assertNotEqual(status(receipt, self.KERNEL), "verified")
        self.assertNotEqual(receipt["verdict"], "consistent")

    def test_a_shallow_clone_cannot_tell(self):
        self.record(commit=self.first)
        self.commit("Later")
        self.git("clone", "-q", "--depth", "1", self.dir.as_uri(), self.outside / "shallow")
        self.dir = self.outside / "shallow"
        receipt = self.receipt()
        self.assertEqual(status(receipt, "/commit"), "unverifiable")
        self.assertIn("shallow", messages(receipt, "provenance/"))
        self.assertEqual(findings(receipt, severity="error"), [])

    def test_a_dirty_tree_warns_and_a_false_claim_of_a_clean_one_is_an_error(self):
        for fields in ({"commit": self.first, "dirty": True}, {"commit": self.first[:7] + "-dirty"}):
            self.assertEqual(len(findings(self.record(**fields), "provenance/dirty", "warning")), 1)
        self.assertEqual(self.record("other\n", commit=self.first, dirty=False)["verdict"], "refuted")
        self.assertEqual(findings(self.record("other\n", commit=self.first), severity="error"), [])


class ChecksThatCannotFail(RuleScenario):
    def test_a_debug_library_says_nothing_of_the_measured_code(self):
        found = self.one({"context": {"library_build_type": "debug"}}, "suspicious/debug-build")
        self.assertRegex(found["message"], "library .* may still be optimised")

    def test_nothing_to_verify_is_no_success(self):
        self.write("README.md", "No results yet.\n")
        self.run_tool("check", ".", exit=2)
        self.write("SHA256SUMS", "")
        self.assertNotEqual(self.run_tool("check", "SHA256SUMS").returncode, 0)

    def test_the_exit_code_follows_the_findings_in_the_report(self):
        self.write("run.json", {**timed(STEADY), "median_ms": 9.5})
        self.assertIn("1 error", self.run_tool("check", "run.json", exit=1).stdout)

    def test_a_tolerance_that_zeros_would_meet(self):
        self.one({"reference": [4e-6], "output": [0], "atol": 1e-2}, "suspicious/vacuous-tolerance", pointer="/atol")

    def test_a_nan_reference_is_inconclusive_and_a_nan_output_fails(self):
        nan = float("nan")
        receipt = self.audit({"reference": [nan], "output": [nan], "atol": 1e-6})
        self.assertIn("inconclusive", messages(receipt, "suspicious/vacuous-tolerance"))
        self.assertEqual(findings(receipt, "suspicious/over-tolerance"), [])
        self.one({"reference": [1.5], "output": [nan], "atol": 1e-6}, "suspicious/over-tolerance", pointer="/output/0")
