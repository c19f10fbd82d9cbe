"""Receipts that look wrong and are not. None may draw an error, or a warning about its arithmetic."""
from planting import alarms
from support import Scenario, findings

HONEST = {
    "ids that read as percentiles": {"max_ms": 19.3, "samples": [{"query": "q10", "ms": 19.3}, {"query": "q11", "ms": 6.1},
                                                                 {"query": "q12", "ms": 6.4}]},
    "samples that were not kept": {"sample_count": 2098, "mean_ms": 0.48, "samples": []},
    "a percentile extrapolated by Python": {"n": 20, "min_ms": 114.3, "p99_ms": 525.4, "max_ms": 446.2},
    "a median rounded to tens": {"min_ms": 231.4, "median_ms": 230, "max_ms": 231.4},
    "the edge of a bucket": {"min_ms": 28.2, "p50_ms": 30.1, "p99_ms": 50, "max_ms": 31.7},
    "wrong answers that are not counted": {"total": 100, "passed": 81, "errors": 0},
    "two outcomes with other names": {"total": 100, "passed": 81, "failed": 12, "partial": 4, "blank": 3, "seed": 42},
    "errors by kind": {"total": 300, "success": 280, "errors": {"slow": 12, "refused": 8}, "skipped": 0},
    "each error message once": {"total_requests": 90, "successful_requests": 53, "errors": ["reset", "HTTP 503"]},
    "a count of errors beside their kinds": {"error_count": 37, "errors": ["refused", "HTTP 503", "reset"]},
    "failures by reason": {"failed": 37, "failures": [{"reason": "slow", "count": 30}, {"reason": "503", "count": 7}]},
    "a time limit": {"total_requests": 100, "successful_requests": 100, "failed_requests": 0, "request_timeout": 30},
    "requests for each worker": {"requests": 100, "concurrency": 8, "successful_requests": 795, "failed_requests": 5},
    "errors that were retried": {"total_requests": 1000, "success": 1000, "errors": 7, "max_retries": 3},
    "a low score without an error": {"total": 2, "passed": 1, "failed": 1,
                                     "results": [{"score": 0.9, "error": None}, {"score": 0.3, "error": None}]},
    "a wrong answer from a call that worked": {"total": 2, "successful": 2, "failed": 0,
                                               "results": [{"passed": False}, {"passed": True}]},
    "a status that is not known": {"total": 2, "passed": 1, "failed": 1,
                                   "results": [{"status": "ok"}, {"status": "regression"}]},
    "a skip with its reason": {"failed": 0, "results": [{"status": "ok"}, {"status": "skipped", "error": "no GPU"}]},
    "a skip that has not passed": {"passed": 1, "failed": 0, "skipped": 1,
                                   "results": [{"passed": True}, {"passed": False, "skipped": True}]},
    "the first few samples": {"mean_ms": 12.13, "min_ms": 10.21, "max_ms": 13.28,
                              "latencies_ms": [11.8, 12.33, 10.61, 12.72, 12.42]},
    "some of many requests": {"num_requests": 50, "mean_ms": 12.53, "max_ms": 13.28, "min_ms": 10.61,
                              "latencies_ms": [11.8, 12.33, 10.61]},
    "a cold run kept apart": {"runs": 3, "cold_ms": 31.2, "warm_times_ms": [11.8, 11.3]},
    "fewer devices used than listed": {"num_gpus": 1, "gpus": ["first", "second"]},
    "steps without their warm-ups": {"num_steps": 5, "warmup_steps": 2, "steps": [{"ms": 1.2}, {"ms": 1.5}, {"ms": 1.1}]},
    "training that stopped early": {"num_epochs": 4, "early_stopped": True, "epochs": [{"loss": 0.9}] * 3},
    "the whole loop over its length": {"times_ms": [11.5, 13.0, 10.8, 11.4], "total_ms": 47.6, "avg_ms": 11.9},
    "a zero for a failed run": {"times_ms": [12.36, 11.49, 11.05, 0], "mean_ms": 11.63, "min_ms": 11.05},
    "a median without the cold run": {"times_ms": [40.2, 11.71, 12.83, 11.72, 12.19], "median_ms": 11.955},
    "errors counted by message": {"total_requests": 90, "successful_requests": 53, "errors": [{"text": "x", "count": 37}]},
    "a variation in percent": {"times_ms": [11.66, 11.38, 12.06], "variance_pct": 2.9},
    "the share saved": {"original_bytes": 1000000, "compressed_bytes": 312000, "compression_ratio": 68.8},
    "the time asked for and the time taken": {"duration_s": 5, "duration_ms": 6210.4},
    "arms in other units": {"baseline": {"value": 1200, "unit": "us"}, "candidate": {"value": 0.8, "unit": "ms"},
                            "speedup": 1.5},
}

# Each is one step from an honest receipt above.
WRONG = {
    "stats/order": {"min_ms": 114.3, "median_ms": 420.5, "p99_ms": 525.4, "max_ms": 446.2},
    "count/total": {"total": 100, "passed": 81, "failed": 12, "seed": 42},
    "failure/count": {"failed": 0, "results": [{"status": "failed"}, {"status": "regression"}]},
    "stats/mean": {"times_ms": [11.5, 13.0, 10.8, 11.4], "total_ms": 46.7, "avg_ms": 11.9},
    "count/samples": {"runs": 3, "warm_times_ms": [11.8, 11.3]},
    "derived/ratio": {"original_bytes": 1000000, "compressed_bytes": 312000, "compression_ratio": 58.8},
}


class HonestReceipts(Scenario):
    def audit(self, content):
        self.write("r.json", content)
        return self.check("r.json")["r.json"]

    def test_none_draws_an_alarm(self):
        for name, content in HONEST.items():
            with self.subTest(name):
                report = self.audit(content)
                self.assertEqual(alarms(report) + findings(report, "failure/count"), [])

    def test_without_the_excuse_it_is_an_error(self):
        for rule, content in WRONG.items():
            with self.subTest(rule):
                self.assertEqual([f["rule"] for f in findings(self.audit(content), severity="error")], [rule])

    def test_an_unknown_status_is_no_success(self):
        report = self.audit({"passed": 2, "failed": 0, "results": [{"status": "ok"}, {"status": "regression"}]})
        self.assertEqual({c["status"] for c in report["checks"] if c["rule"] == "failure/count"}, {"unverifiable"})
