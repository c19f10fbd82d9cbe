"""The packs for the five summary shapes, on the small receipts in fixtures/packs/shapes."""
import json

from planting import PackScenario, alarms, changed, flags, statuses
from support import FIXTURES, findings


def shape(name: str) -> dict:
    return json.loads((FIXTURES / "packs" / "shapes" / f"{name}.json").read_text())


class ShapePacks(PackScenario):
    def assert_reports(self, document, rule, severity="error"):
        receipt = self.audit(document)
        self.assertTrue(findings(receipt, rule, severity), receipt["findings"])

    def test_gpu_primitives(self):
        document = shape("gpu-primitives")
        honest = self.assert_guarded(document, "gpu-primitives", [
            "/rows/0/elements", "/rows/4/elements_per_s", "/metal_summary/0/ci_lo", "/metal_summary/1/speedup_vs_cpu_1t",
            "/metal_summary/1/metal_wins_vs_mt", "/breakeven/scan/n_cases", "/breakeven/scan/largest_cpu_win_elements"])
        self.assertEqual(statuses(honest, "/source"), {"unverifiable"})
        self.assertTrue(flags(self.audit(changed(document, "/rows/1/median_s", 1.6e-5)), "/rows/1/median_s"))
        self.assert_reports(changed(document, "/breakeven/scan/smallest_metal_win_elements", None), "derived/winner")
        self.assert_reports(changed(document, "/rows", document["rows"][:-1]), "count/grid")

    def test_a_side_that_never_wins_has_a_null_size(self):
        document = shape("gpu-primitives")
        del document["rows"][3:], document["metal_summary"][1:]
        document["breakeven"]["scan"].update(smallest_metal_win_elements=None, n_cases=1,
                                             max_speedup_vs_mt=document["metal_summary"][0]["speedup_vs_cpu_mt"])
        self.assertEqual(statuses(self.audit(document), "/breakeven/scan/smallest_metal_win_elements"), {"verified"})

    def test_recased_kernel_keys_still_join(self):
        document = shape("gpu-primitives")
        document["breakeven"]["Scan"] = document["breakeven"].pop("scan")
        self.assertEqual(statuses(self.audit(document), "/breakeven/Scan/n_cases"), {"verified"})

    def test_ode_gradients(self):
        document = shape("ode-gradients")
        self.assertIn("ode-gradients", self.audit(document)["packs"])
        self.assertEqual(alarms(self.audit(document)), [])
        for pointer in ("/cases", "/workers", "/success", "/timeouts", "/errors", "/measurements/1/repetitions"):
            self.assertTrue(flags(self.audit(changed(document, pointer, 7)), pointer), pointer)
        self.assert_reports(changed(document, "/measurements", document["measurements"][:-1]), "count/grid")
        self.assert_reports(changed(document, "/measurements/1/worker_peak_rss_mib",
                                    document["measurements"][2]["worker_peak_rss_mib"]), "derived/restated")
        self.assert_reports(changed(document, "/measurements/0/top_level_scans",
                                    document["measurements"][2]["top_level_scans"]), "derived/implausible", "warning")

    def test_disclosed_timeouts_and_reordered_rows_are_no_errors(self):
        document = shape("ode-gradients") | {"cases": 3, "workers": 9, "timeouts": 3}
        document["measurements"].reverse()
        receipt = self.audit(document)
        self.assertEqual(findings(receipt, severity="error"), [])
        self.assertTrue(findings(receipt, "count/row-order", "note"))

    def test_evaluator_overhead(self):
        document = shape("evaluator-overhead")
        self.assert_guarded(document, "evaluator-overhead", [
            "/separate_process_records", "/separate_timing_records", "/separate_profile_records", "/paired_process_records",
            "/separate_timing/3/candidate/median_warm_seconds", "/paired_timing/1/warm_median_seconds/baseline",
            "/paired_timing/0/median_paired_latency_reduction"], bounds=("accounted_seconds", "total_calls"))
        profile = "/profiles/0/structured_profile"
        self.assert_reports(changed(document, f"{profile}/accounted_seconds", 0.0412), "derived/profile")
        self.assert_reports(changed(document, f"{profile}/top_self_time/1/primitive_calls", 401), "derived/profile")
        self.assert_reports(changed(document, "/separate_timing", document["separate_timing"][:-1]), "count/grid")

    def test_language_suite(self):
        document = shape("language-suite")
        throughput = "/ml/gpu~1a/throughput_samples_per_sec"
        self.assert_guarded(document, "language-suite", [
            "/attention/gpu/flash fp32 d32 s512 c1/tflops", "/conv/gpu/edge b=8 fp32/ms_per_image", throughput])
        slower = self.audit(changed(document, throughput, 700000.25))
        self.assertEqual(alarms(slower), [])
        self.assertTrue(flags(slower, throughput, "note"))

    def test_another_attention_workload_is_one_warning(self):
        document = shape("language-suite")
        for row in document["attention"]["gpu"].values():
            row["tflops"] *= 2
        self.assertEqual([f["severity"] for f in findings(self.audit(document), "derived/")], ["warning"])

    def test_tile_kernels(self):
        document = shape("tile-kernels")
        honest = self.assert_guarded(document, "tile-kernels", [
            "/ab/valid_visits", "/ab/summaries/0/complete_pairs", "/pre_workspace/valid_visits", "/large/valid_visits",
            "/pre_workspace/summaries/1/complete"])
        self.assertEqual(honest["verdict"], "incomplete")
        self.assertEqual(statuses(honest, "/native_entry_us/baseline"), {"unverifiable"})
        self.assert_reports(changed(document, "/large/valid_visits", 12), "count/total")
        self.assert_reports(changed(document, "/pre_workspace/failures/0/operation", "other"), "failure/missing-case")
        self.assert_reports(changed(document, "/large/summaries/0/latency_us/native_over_torch", 0.91), "derived/bound")
        self.assert_reports(changed(document, "/sha256/large~1norm-4x8-r1-native.ll", "0" * 64), "derived/implausible", "warning")
        del document["sha256"]["ab/00-norm-4x8-1-candidate.json"]
        self.assert_reports(document, "manifest/visit-files", "warning")

    def test_tile_kernels_against_sibling_reports(self):
        document = shape("tile-kernels")
        times = {("baseline", 0): 8.05, ("candidate", 0): 4.0001, ("baseline", 1): 8.25, ("candidate", 1): 4.0003}
        self.write("ab/report.json", {"results": [
            {"operation": "norm", "dimensions": [4, 8], "round": round, "variant": arm, "valid": True,
             "measurement": {"throughput_us": [time - 1, time, time + 1]}} for (arm, round), time in times.items()]})
        self.write("native/results.json", {"results": [{"variant": "baseline", "median_us": t} for t in (10.15, 10.35)]})
        document["ab"]["summaries"][0]["candidate"]["throughput_us"] = 4.0002
        receipt = self.audit(document)
        for pointer in ("/ab/summaries/0/paired_ratios", "/ab/summaries/0/candidate/throughput_us", "/native_entry_us/baseline"):
            self.assertEqual(statuses(receipt, pointer), {"verified"}, pointer)
        self.assert_reports(changed(document, "/native_entry_us/baseline", 9.25), "stats/median")
        self.assert_reports(changed(document, "/ab/summaries/0/paired_ratios/1", 2.1625), "derived/ratio")
