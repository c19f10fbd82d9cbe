"""Runs hyperfine, Google Benchmark and pytest-benchmark, and audits what they write."""
import json
import os
import re
import subprocess
import sys

from planting import PackScenario, alarms, flags, statuses

GOOGLE_PROGRAM = """
#include <benchmark/benchmark.h>
void count(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(state.iterations());
  state.SetItemsProcessed(state.iterations());
}
void broken(benchmark::State& state) { state.SkipWithError("no input"); }
BENCHMARK(count)->Iterations(20000)->Repetitions(4);
BENCHMARK(broken);
BENCHMARK_MAIN();
"""


class RealHarnesses(PackScenario):
    def written_by(self, *command):
        run = subprocess.run(command, cwd=self.dir, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        receipt = self.check("out.json")["out.json"]
        self.assertEqual(alarms(receipt), [])
        return receipt, json.loads((self.dir / "out.json").read_text())

    def test_hyperfine(self):
        hyperfine = ("hyperfine", "-N", "--runs", "4", "--export-json", "out.json")
        _, document = self.written_by(*hyperfine, "true")
        self.assert_guarded(document, "hyperfine", ["/results/0/mean", "/results/0/median", "/results/0/stddev"])
        receipt, _ = self.written_by(*hyperfine, "--ignore-failure", "false")
        self.assertEqual(receipt["verdict"], "incomplete")

    def test_google_benchmark(self):
        self.write("bench.cpp", GOOGLE_PROGRAM)
        subprocess.run([os.environ.get("CXX", "c++"), "bench.cpp", "-o", "bench", "-lbenchmark", "-pthread"], cwd=self.dir, check=True)
        receipt, document = self.written_by("./bench", "--benchmark_out=out.json")
        self.assertEqual((receipt["verdict"], receipt["failures"]), ("incomplete", ["broken failed: no input"]))
        self.assert_guarded(document, "google-benchmark", ["/benchmarks/4/real_time", "/benchmarks/5/items_per_second"])
        self.assert_google_csv_is_guarded()

    def google_csv(self, *flags):
        subprocess.run(["./bench", "--benchmark_out=out.csv", "--benchmark_out_format=csv", *flags], cwd=self.dir,
                       capture_output=True, check=True)
        receipt = self.check("out.csv")["out.csv"]
        self.assertEqual((alarms(receipt), receipt["failures"]), ([], ["broken failed: no input"]))
        return receipt

    def assert_google_csv_is_guarded(self):
        self.google_csv("--benchmark_filter=broken")
        self.google_csv("--benchmark_report_aggregates_only")
        receipt = self.google_csv()
        honest = (self.dir / "out.csv").read_text()
        for row, statistic in enumerate(("mean", "median", "stddev"), 4):
            self.assertEqual(statuses(receipt, f"/{row}/real_time"), {"verified"})
            forged = re.sub(rf'(?<=_{statistic}",4,)[^,]+', lambda time: f"{2 * float(time[0]) + 0.125:.6g}", honest)
            self.assertTrue(flags(self.audit(forged, name="forged.csv"), f"/{row}/real_time"))

    def test_pytest_benchmark(self):
        self.write("test_sum.py", "def test_sum(benchmark):\n    benchmark.pedantic(sum, (range(999),), rounds=9, iterations=7)\n")
        _, document = self.written_by(sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "--benchmark-json=out.json")
        self.assert_guarded(document, "pytest-benchmark", [f"/benchmarks/0/stats/{key}" for key in ("mean", "q1", "ops", "rounds")])
