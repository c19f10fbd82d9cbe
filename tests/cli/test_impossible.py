"""Results that add up and still cannot be true."""
from signals import RuleScenario
from support import findings


def sweep(op: str, time_of) -> dict:
    return {"rows": [{"op": op, "m": n, "n": n, "k": n, "time_ms": time_of(n)} for n in (512, 1024, 4096, 16384)]}


class Ceilings(RuleScenario):
    def test_a_rate_above_its_peak(self):
        for receipt in ({"bandwidth_gb_s": 1141.3, "peak_bandwidth_gb_s": 720}, {"bw_utilization_pct": 126.4},
                        {"device": {"peak_tflops": 19.5}, "rows": [{"gflops": 31000.5}]}):
            self.one(receipt, "suspicious/over-peak")
        self.silent("suspicious/", {"bandwidth_gb_s": 730.1, "peak_bandwidth_gb_s": 720},
                    {"gflops": 900.5, "peak_bandwidth_gb_s": 720}, {"cpu_utilization_pct": 380.5},
                    {"tflops": 250.5, "peak_fp32_tflops": 19.5, "peak_fp16_tflops": 312})

    def test_more_than_any_device_does(self):
        for receipt in ({"m": 16384, "n": 16384, "k": 16384, "time_ms": 0.03}, {"bytes": 2**32, "time_us": 4.5},
                        {"tflops": 293000.5}, {"decode_tps": {"min": 10800.5, "max": 13100.5}}):
            self.one(receipt, "suspicious/beyond-hardware")
        self.silent("suspicious/beyond-hardware", {"m": 16384, "n": 16384, "k": 16384, "time_ms": 11.5},
                    {"tflops": 293000.5, "num_gpus": 512}, {"decode_tps": 10800.5, "batch_size": 256},
                    {"decode_tps": [160.5, 13100.5]}, {"prefill_tps": 40000.5})
        self.silent("suspicious/beyond-hardware", {"prefill_flops": 696 * 10**15})
        self.one({"prefill_flops": 6.96e17}, "suspicious/beyond-hardware")

    def test_work_as_rows_state_it(self):
        for row in ({"op": "matmul", "matrix_size": 16384, "time_ms": 0.021}, {"op": "gemm", "shape": [8192] * 3, "time_ms": 0.004},
                    {"op": "memcpy", "size_mb": 4096, "time_us": 3.2}):
            self.one({"rows": [row]}, "suspicious/beyond-hardware")
            self.silent("suspicious/beyond-hardware", {"rows": [{**row, "op": "query"}]})
        self.silent("suspicious/beyond-hardware", {"op": "sparse_matmul", "size": 16384, "time_ms": 0.021},
                    {"op": "matmul", "size": 1 << 20, "time_ms": 0.5}, {"op": "matmul", "n": 16384, "time_ms": 0.021})
        self.one({"matmul": {str(n): {"mean_ms": 0.02 + n * 1e-7} for n in (256, 1024, 4096, 8192)}}, "suspicious/flat-times")

    def test_flat_times_are_one_finding(self):
        receipt = self.audit(sweep("matmul", lambda n: 0.027 + n * 1e-7))
        self.assertEqual([f["rule"] for f in findings(receipt, "suspicious/", "warning")], ["suspicious/flat-times"])
        self.silent("suspicious/flat-times", sweep("matmul", lambda n: 0.02 + n**3 * 3e-12), sweep("view", lambda n: 0.002),
                    {"rows": [{"size": 10**i, "time_ms": 0.02} for i in range(1, 6)]})

    def test_more_than_all(self):
        self.one({"accuracy": 131.5}, "suspicious/impossible-rate")


class Rows(RuleScenario):
    def test_a_repeated_task(self):
        rows = [{"task_id": f"t{i}", "passed": True} for i in (0, 1, 2, 3, 4, 5, 2)]
        self.one({"rows": rows}, "suspicious/repeated-task", pointer="/rows/6/task_id")
        self.one({"rows": [{"id": row["task_id"], "correct": True} for row in rows]}, "suspicious/repeated-task")
        self.silent("suspicious/", {"rows": rows[:6]}, {"rows": rows[:6] * 3},
                    {"rows": [{**row, "attempt": i // 6} for i, row in enumerate(rows)]})

    def test_identical_results_under_two_names(self):
        figures = {"mean_ms": 41.83, "p95_ms": 47.21, "max_ms": 52.64, "qps": 23.91}
        self.one({"rows": [{"name": n, **figures} for n in "ab"]}, "suspicious/identical-results", pointer="/rows/1")
        self.silent("suspicious/", {"rows": [{"name": "a", **figures}, {"name": "b", **figures, "qps": 23.92}]},
                    {"rows": [{"name": n, "mean_ms": 1.2, "p95_ms": 1.5, "max_ms": 2.0} for n in "ab"]},
                    {"rows": [{"name": n, **figures, "mean_cost": cost} for n, cost in (("a", 0.5), ("b", 0.7))]},
                    {"rows": [{"name": n, **figures, "io_tb": io} for n, io in (("a", 0.5), ("b", 0.7))]},
                    {"best_within_ms": {"2000": figures, "5000": figures}})


class Statistics(RuleScenario):
    def test_a_tail_of_three(self):
        self.one({"samples_ms": [14.2, 15.1, 15.8], "p50_ms": 15.1, "p99_ms": 15.8}, "suspicious/thin-tail", pointer="/p99_ms")
        self.one({"runs": 3, "p50_ms": 15.1, "p99_ms": 15.8}, "suspicious/thin-tail")
        self.silent("suspicious/thin-tail", {"runs": 3, "iterations": 500, "p50_ms": 15.1, "p99_ms": 15.8},
                    {"runs": 3, "p50_token_ms": 15.1, "p99_token_ms": 15.8}, {"samples_ms": [14.2, 15.1, 15.8, 14.9] * 5, "max_ms": 15.8, "p95_ms": 15.8})

    def test_a_mean_of_ratios(self):
        def suite(*speedups):
            return {"rows": [{"speedup": x} for x in speedups], "mean_speedup": sum(speedups) / len(speedups)}

        self.assertIn("geometric mean is 1.00x", self.one(suite(10.0, 0.1), "suspicious/mean-of-ratios")["message"])
        self.one(suite(1.9, 0.4), "suspicious/mean-of-ratios")
        self.silent("suspicious/", suite(1.5, 2.5, 1.8), {**suite(10.0, 0.1), "geomean_speedup": 1.0})
