"""A derived value that is verified when right is reported when wrong, by a little or by a lot."""
import copy

from support import Scenario, findings


def arms(old: float, new: float) -> dict:
    return {"jvm": {"mean_s": old, "p95_s": 1.25 * old}, "wasm": {"mean_s": new, "p95_s": 1.5 * new},
            "speedup_mean": round(old / new, 2)}


def phases(load: float, run: float, save: float) -> dict:
    return {"load_ms": load, "run_ms": run, "save_ms": save, "total_ms": round(load + run + save, 2)}


TIMES = [(8.1234, 0.6517), (19.5521, 0.9113), (44.0812, 2.7309)]
SCALING = {"1": 90.21, "2": 48.77, "4": 27.35, "8": 19.02}

# The rule, the way to the claim, and an honest receipt.
LAYOUTS = {
    "a few rows with several pairs": ("speedup", (0, "speedup"), [
        {"scan_s": a, "tree_s": b, "build_s": 3.5 * b + a, "speedup": round(a / b, 1), "heap_mb": heap}
        for (a, b), heap in zip(TIMES, (10.5, 12.5, 12.5))]),
    "columns without units": ("speedup", (1, "speedup"), [
        {"ship": a, "boat": b, "raft": a + 2.5, "speedup": round(a / b, 4)} for a, b in TIMES]),
    "like statistics in rows": ("speedup", (2, "speedup_mean"), [arms(*pair) for pair in TIMES]),
    "like statistics alone": ("speedup", ("speedup_p95",), {
        "cold": {"p50_ms": 31.2, "p95_ms": 48.6}, "warm": {"p50_ms": 4.1, "p95_ms": 7.2}, "speedup_p95": 6.75}),
    "the pair that shares a word": ("speedup", ("load_speedup",), {
        "yaml_load_ms": 45.12, "toml_load_ms": 18.40, "shell_ms": 3.25, "load_speedup": 2.45}),
    "the first row as baseline": ("speedup", ("4", "speedup"), {
        key: {"median_s": time, "speedup": round(90.21 / time, 2)} for key, time in SCALING.items()}),
    "rows that the key names": ("ratio", ("disk_over_memory",), {
        "stores": [{"store": "memory", "median_s": 0.412}, {"store": "cloud", "median_s": 9.15},
                   {"store": "disk", "median_s": 1.377}], "disk_over_memory": 3.342}),
    "a reduction of a count": ("change", ("queryReductionPercent",), {
        "eager": {"users": 50, "sqlQueries": 400}, "lazy": {"users": 50, "sqlQueries": 130}, "queryReductionPercent": 67.5}),
    "a reduction of a size": ("change", ("heap_reduction_factor",), {
        "dom_heap_peak_mb": 48.25, "sax_heap_peak_mb": 12.50, "heap_reduction_factor": 3.86}),
    "frames": ("rate", ("blur", "fps"), {"blur": {"mean_ms": 41.25, "median_ms": 40.02, "fps": 24.24}}),
    "an amount in the settings": ("rate", ("run", "linesPerSecond"), {
        "input": {"lines": 84000}, "run": {"seconds": 3.512, "linesPerSecond": 23918}}),
    "a small count above the rows": ("rate", ("modes", 1, "pages_per_s"), {
        "pages": 3, "modes": [{"mean_s": b, "pages_per_s": round(3 / b, 4)} for _, b in TIMES]}),
    "the time of one phase": ("rate", ("upload_files_per_s",), {
        "files": 640, "upload_s": 2.513, "verify_s": 7.125, "upload_files_per_s": 254.7}),
    "workers beside it": ("efficiency", ("efficiency",), {"threads": 8, "speedup": 6.12, "efficiency": 0.765}),
    "three parts": ("total", (1, "total_ms"), [phases(12.51, 30.07, 4.12), phases(11.93, 28.44, 5.31)]),
    "a count that rows single out": ("mean", ("b", "flushMeanMs"), {
        "a": {"shards": 4, "writes": 250, "flushTotalMs": 81.33, "flushMeanMs": 0.3253},
        "b": {"shards": 4, "writes": 500, "flushTotalMs": 94.15, "flushMeanMs": 0.1883}}),
    "a count that is named": ("mean", ("mean_ms",), {"count": 40, "total_ms": 101.2, "mean_ms": 2.53}),
}

HONEST = {
    "a total with untimed work": [phases(12.51, 30.07, 4.12) | {"total_ms": 51.3}, phases(11.93, 28.44, 5.31) | {"total_ms": 49.9}],
    "a total with a little overhead": [phases(12.51, 30.07, 4.12), phases(11.93, 28.44, 5.31) | {"total_ms": 45.8}],
    "concurrent requests": {"requests": 400, "total_s": 2.05, "mean_ms": 40.7},
    "an amount for each client": {"load": {"requests": 500, "clients": 8}, "run": {"seconds": 2.50, "requests_per_s": 1600.0}},
    "frames in batches": {"batch": 8, "net": {"mean_ms": 40.0, "fps": 200.0}},
    "one serial row": {"one": {"mean_ms": 8.12345, "rps": 123.1004}, "many": {"mean_ms": 9.51234, "rps": 812.7731}},
    "another efficiency": {"threads": 8, "speedup": 6.12, "cache_efficiency": 0.31},
    "efficiency against two workers": [{"nodes": n, "speedup": s, "efficiency": round(2 * s / n, 3)}
                                       for n, s in ((2, 1.0), (4, 1.87), (8, 3.41))],
    "a median of ratios": {"cold": {"median_ms": 31.2}, "warm": {"median_ms": 4.1}, "median_speedup": 8.21},
    "a case called delta": {name: {"mean": 1.5 + i, "max": 2.5 + i} for i, name in
                            enumerate(("plain", "runs", "packed", "words", "split", "delta"))},
}


def scaled(receipt: object, way: tuple, factor: float) -> object:
    owner = changed = copy.deepcopy(receipt)
    for step in way[:-1]:
        owner = owner[step]
    owner[way[-1]] = round(owner[way[-1]] * factor, 4)
    return changed


class DerivedValues(Scenario):
    def audit(self, receipts):
        """Each apart from the others, which would be its like files."""
        names = [f"{index}/{index}.json" for index in range(len(receipts))]
        for name, receipt in zip(names, receipts):
            self.write(name, receipt)
        report = self.check(*names)
        return [report[name] for name in names]

    def test_a_wrong_value_does_not_unbind_itself(self):
        for name, (kind, way, receipt) in LAYOUTS.items():
            with self.subTest(name):
                claim = ("derived/" + kind, "".join(f"/{step}" for step in way))
                honest, *faulty = self.audit([receipt, *(scaled(receipt, way, factor) for factor in (1.15, 10))])
                self.assertEqual(findings(honest, "derived/"), [])
                self.assertIn(claim, [(c["rule"], c["pointer"]) for c in honest["checks"] if c["status"] == "verified"])
                for report in faulty:
                    self.assertEqual([(f["rule"], f["pointer"]) for f in findings(report, "derived/")], [claim])

    def test_honest_values_that_follow_another_formula_pass(self):
        for name, report in zip(HONEST, self.audit(list(HONEST.values()))):
            with self.subTest(name):
                self.assertEqual(findings(report, "derived/"), [])

    def test_a_wrong_total_lists_its_parts(self):
        _, way, receipt = LAYOUTS["three parts"]
        [found] = findings(self.audit([scaled(receipt, way, 2)])[0], "derived/")
        self.assertEqual(found["message"],
                         "`total_ms` is 91.36, but load_ms + run_ms + save_ms = 11.93 + 28.44 + 5.31 = 45.68; "
                         "this holds for 1 of 2 like values")
        self.assertEqual(found["related"], ["/1/load_ms", "/1/run_ms", "/1/save_ms"])
