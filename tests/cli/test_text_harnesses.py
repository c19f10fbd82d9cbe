"""Go, Catch2 and MLPerf LoadGen output, through their readers and packs."""
import hashlib
import json

from support import FIXTURES, Scenario, findings

FORMATS = FIXTURES / "formats"
SUMMARY = "mlperf_log_summary.txt"
DETAIL = "mlperf_log_detail.txt"


def edited(name: str, *pairs: tuple[str, str]) -> str:
    text = (FORMATS / name).read_text()
    for old, new in pairs:
        assert old in text, old
        text = text.replace(old, new)
    return text


def rules(receipt: dict, severity: str) -> set[str]:
    return {finding["rule"] for finding in findings(receipt, severity=severity)}


class Go(Scenario):
    def audit(self, *pairs):
        self.write("bench.out", edited("go-bench.txt", *pairs))
        return self.check(".", "--ignore", "suspicious/few-samples")["bench.out"]

    def test_rates_of_repeated_runs_are_verified(self):
        receipt = self.audit()
        self.assertEqual((receipt["format"], receipt["verdict"]), ("go-bench", "consistent"))
        self.assertEqual(receipt["claims"], {"verified": 2, "refuted": 0, "unverifiable": 4})

    def test_a_rate_that_does_not_fit_its_time_warns(self):
        self.assertEqual([f["line"] for f in findings(self.audit(("512.00", "530.00")), "derived/rate", "warning")], [4, 6])

    def test_packages_that_share_a_name_are_kept_apart(self):
        other = "pkg: example.org/other\nBenchmarkEncode/4k-4 10 8000 ns/op 1.00 MB/s\nPASS\n"
        self.assertEqual(self.audit(("6.021s\n", "6.021s\n" + other))["verdict"], "consistent")

    def test_a_result_split_by_program_output_is_read(self):
        self.assertEqual(self.audit(("\t  150000\t      8000", "\tcache is cold\n  150000\t 8000"))["claims"]["verified"], 2)

    def test_failed_and_unfinished_runs_are_incomplete(self):
        ending = "PASS\nok  \texample.org/codec\t6.021s\n"
        for other in ("BenchmarkSeek-4 \t--- FAIL: BenchmarkSeek-4\n    a_test.go:9: lost\nFAIL\nFAIL\texample.org/codec\t1s\n",
                      "FAIL\texample.org/codec [build failed]\nFAIL\n", "BenchmarkSeek-4 \tpanic: x\nexit status 2\nFAIL\n", ""):
            with self.subTest(other):
                receipt = self.audit((ending, other))
                self.assertEqual(receipt["verdict"], "incomplete")
                self.assertEqual(len(findings(receipt, "failure/harness", "warning")), 1)
        self.assertEqual(self.audit((ending, "BenchmarkSeek-4 \t 100\t 61"))["verdict"], "unreadable")

    def test_results_are_read_through_text_without_a_line_break(self):
        glued = ("BenchmarkEncode/4k-4   \t  150000\t      8000", "coldBenchmarkEncode/4k-4   \tcoldcold15000000\t      8000")
        self.assertEqual(self.audit(glued)["claims"]["verified"], 2)
        self.assertTrue(findings(self.audit(glued, ("512.00", "530.00")), "derived/rate", "warning"))

    def test_what_a_passing_benchmark_logs_or_prints_is_no_failure(self):
        for text in ("--- BENCH: BenchmarkDecode-4\n    a_test.go:9: --- FAIL: quoted\n        signal: 12 dB\n        FAIL\n",
                     "signal: 12 dB\n"):
            self.assertEqual(self.audit(("PASS\n", text + "PASS\n"))["verdict"], "consistent")
        self.assertEqual(self.audit(("PASS\n", "signal: killed\ngoos: linux\nPASS\n"))["verdict"], "incomplete")

    def test_a_stream_of_events_gives_the_result_of_its_text(self):
        for pairs, verdict in [((), "consistent"), ((("512.00", "530.00"),), "suspicious"),
                               ((("PASS\n", '--- FAIL: BenchmarkSeek/"a"\nFAIL\n'),), "incomplete")]:
            # Go sends a benchmark's name before it has the result.
            pieces = edited("go-bench.txt", *pairs).replace(" \t ", " \t\0 ", 1).replace("\n", "\n\0").split("\0")
            events = [{"Action": "start"}, *({"Action": "output", "Output": piece} for piece in pieces)]
            self.write("events.json", "".join(json.dumps(event) + "\n" for event in events))
            receipt = self.check(".", "--ignore", "suspicious/few-samples")["events.json"]
            self.assertEqual((receipt["format"], receipt["verdict"]), ("go-bench", verdict))
            self.assertEqual([f["line"] for f in findings(receipt, "derived/rate")], [6, 8] * (verdict == "suspicious"))

    def test_a_skip_is_a_note(self):
        receipt = self.audit(("PASS\n", "--- SKIP: BenchmarkGpu\nPASS\n"))
        self.assertEqual(receipt["verdict"], "consistent")
        self.assertIn("BenchmarkGpu", findings(receipt, "failure/harness", "note")[0]["message"])


class Catch2(Scenario):
    def audit(self, *pairs):
        self.write("bench.xml", edited("catch2.xml", *pairs))
        return self.check(".")["bench.xml"]

    def test_statistics_are_unverifiable_and_case_counts_verified(self):
        receipt = self.audit()
        self.assertEqual(receipt["verdict"], "consistent")
        self.assertEqual({check["pointer"]: check["status"] for check in receipt["checks"]}, {
            "/BenchmarkResults/0/mean/value": "unverifiable", "/BenchmarkResults/0/standardDeviation/value": "unverifiable",
            "/Catch/OverallResultsCases/successes": "verified", "/Catch/OverallResultsCases/failures": "verified"})

    def test_impossible_values(self):
        self.assertEqual(findings(self.audit(("8120.5", "7120.5")), "stats/interval", "warning")[0]["line"], 6)
        self.assertEqual(rules(self.audit(('highMild="2"', 'highMild="50"')), "error"), {"count/samples"})
        self.assertEqual(rules(self.audit(('highMild="2"', 'highMild="49"')), "error"), set())
        self.assertEqual(rules(self.audit(('success="true"', 'success="false"')), "error"), {"failure/count"})

    def test_a_benchmark_that_threw_is_incomplete_despite_overall_success(self):
        receipt = self.audit(("<mean ", '<failed message="no input"/><other '))
        self.assertEqual(receipt["verdict"], "incomplete")
        self.assertIn("no input", findings(receipt, "failure/harness")[0]["message"])

    def test_cut_off(self):
        self.assertIn("cut off", findings(self.audit(("</Catch2TestRun>", "")), "input/unreadable")[0]["message"])


class Mlperf(Scenario):
    def audit(self, summary=(), detail=()):
        self.write(SUMMARY, edited(f"mlperf/{SUMMARY}", *summary))
        self.write(DETAIL, edited(f"mlperf/{DETAIL}", *detail))
        report = self.check(".")
        return report[SUMMARY], report[DETAIL]

    def test_honest_logs_agree(self):
        summary, detail = self.audit()
        self.assertEqual((summary["verdict"], detail["verdict"]), ("consistent", "consistent"))
        self.assertEqual(summary["claims"], {"verified": 16, "refuted": 0, "unverifiable": 0})

    def test_each_edit_of_the_summary_is_refuted(self):
        for old, new in [("1950000", "1950001"), ("(ns) : 2300000", "(ns) : 2200000"), ("500.00", "500.02"), ("1024", "64"),
                         ("duration satisfied : Yes", "duration satisfied : NO"), ("SingleStream", "Server")]:
            with self.subTest(new):
                self.assertIn("derived/loadgen-detail", rules(self.audit([(old, new)])[0], "error"))

    def test_an_invalid_run_is_incomplete_and_hiding_it_is_an_error(self):
        invalid = [('"VALID"', '"INVALID"'), ('duration_met", "value": true', 'duration_met", "value": false')]
        unmet = ("duration satisfied : Yes", "duration satisfied : NO")
        self.assertEqual([r["verdict"] for r in self.audit([("VALID", "INVALID"), unmet], invalid)], ["incomplete"] * 2)
        self.assertEqual(self.audit([], invalid)[0]["verdict"], "refuted")
        self.assertEqual([rules(r, "error") for r in self.audit([unmet], invalid[1:])], [{"failure/complete-flag"}] * 2)

    def test_latencies_out_of_order(self):
        both = [("1950000", "2400000")]
        self.assertEqual([rules(receipt, "error") for receipt in self.audit(both, both)], [{"stats/order"}] * 2)

    def with_records(self, *records):
        lines = "".join(f":::MLLOG {json.dumps({'key': key, 'value': value, 'metadata': {}})}\n" for key, value in records)
        return [(':::MLLOG {"key": "result_validity"', lines + ':::MLLOG {"key": "result_validity"')]

    def test_a_submission_run_is_judged_by_its_performance_phase(self):
        for rate, status in ((1e6, set()), (20645.2, {"derived/rate"})):
            phases = self.with_records(("generated_samples_per_query", 64), ("generated_samples_per_query", 3100),
                                       ("result_samples_per_second", rate))
            self.assertEqual(rules(self.audit([], phases)[1], "error"), status)

    def test_a_headline_whose_rank_is_rounded(self):
        headline = [("(ns) : 2300000", "(ns) : 2300500")]
        for target, expected in ((0.9004, "consistent"), (0.9, "refuted")):
            summary, _ = self.audit(headline, self.with_records(("effective_target_latency_percentile", target)))
            self.assertEqual(summary["verdict"], expected)

    def test_an_invalid_run_with_an_empty_reason(self):
        _, detail = self.audit([], [*self.with_records(("result_invalid_reason", "")), ('"VALID"', '"INVALID"')])
        self.assertEqual(detail["failures"], ["LoadGen judged the run INVALID: a condition is not met"])

    def test_an_aborted_run(self):
        self.write(SUMMARY, "")
        self.write(DETAIL, "".join(edited(f"mlperf/{DETAIL}").splitlines(keepends=True)[:4]))
        self.assertEqual({path: r["verdict"] for path, r in self.check(".").items()}, {SUMMARY: "unreadable", DETAIL: "incomplete"})

    def test_a_summary_beside_a_free_text_detail_log_is_partly_unverifiable(self):
        self.write(SUMMARY, edited(f"mlperf/{SUMMARY}"))
        self.write(DETAIL, '"pid": 7, "tid": 7, "ts": 512ns : version : .5a1\n')
        report = self.check(".", exit=0)
        self.assertEqual(list(report), [SUMMARY])
        self.assertEqual(report[SUMMARY]["claims"]["verified"], 2)

    def test_offline_and_server_rates(self):
        def detail(**values):
            records = {"loadgen_version": '"4.0"', "result_validity": '"VALID"', **values}
            self.write(DETAIL, "".join(f':::MLLOG {{"key": "{k}", "value": {v}, "metadata": {{}}}}\n' for k, v in records.items()))
            return self.check(".")[DETAIL]["verdict"]

        offline = {"generated_samples_per_query": 3000, "result_max_latency_ns": 7_000_000_000}
        self.assertEqual(detail(**offline, result_samples_per_second=428.571), "consistent")
        self.assertEqual(detail(**offline, result_samples_per_second=428.671), "refuted")
        server = {"generated_query_count": 50001, "result_query_count": 50001, "generated_query_duration": 500_020_000_000}
        self.assertEqual(detail(**server, result_scheduled_samples_per_sec=100.001), "consistent")
        self.assertEqual(detail(**server, result_scheduled_samples_per_sec=100.201), "refuted")

    def test_the_accuracy_digest(self):
        log = "[\n" + ",\n".join(f'{{ "seq_id" : {i}, "qsl_idx" : {i}, "data" : "0A" }}' for i in range(300)) + "\n]\n"
        self.write("accuracy.txt", f"accuracy=76.1%\nhash={hashlib.sha256(log.encode()).hexdigest()}\n")
        for content, status in [(log, "verified"), (log.replace("0A", "0B", 1), "refuted"),
                                (log[:4096] + "\n\n...\n\n" + log[-4096:], "unverifiable")]:
            self.write("mlperf_log_accuracy.json", content)
            report = self.check(".")
            self.assertEqual(list(report), ["accuracy.txt"])
            self.assertEqual([check["status"] for check in report["accuracy.txt"]["checks"]], [status])
        self.check("mlperf_log_accuracy.json", exit=0)
