"""The readers on real files."""
import unittest

from support import PROJECT, Scenario, findings

RECEIPTS = PROJECT.parent / "shared" / "receipts"


def setUpModule() -> None:
    if not RECEIPTS.is_dir():
        raise unittest.SkipTest("the corpus of real receipts is absent")


class Formats(Scenario):
    def test_a_pasted_receipt_has_the_claims_of_the_clean_file(self):
        (pasted,) = self.check("pasted", cwd=RECEIPTS).values()
        (clean,) = self.check("featured/gpu-primitives.json", cwd=RECEIPTS).values()
        self.assertGreater(clean["claims"]["verified"], 0)
        self.assertEqual([(c["rule"], c["pointer"], c["status"]) for c in pasted["checks"]],
                         [(c["rule"], c["pointer"], c["status"]) for c in clean["checks"]])
        self.assertTrue(findings(pasted, "input/repaired", "note"))

    def test_only_failed_runs_of_text_harnesses_are_flagged(self):
        report = self.check("go-bench", "catch2", "mlperf", cwd=RECEIPTS / "harness")
        self.assertEqual({receipt["format"] for receipt in report.values()},
                         {"go-bench", "catch2", "mlperf-summary", "mlperf-detail", "mlperf-accuracy", "empty"})
        for path, receipt in report.items():
            with self.subTest(path):
                failed = any(word in path for word in ("failed", "aborted", "invalid"))
                self.assertEqual(receipt["verdict"] in ("incomplete", "unreadable"), failed)
                self.assertEqual(receipt["claims"]["refuted"], 0)
