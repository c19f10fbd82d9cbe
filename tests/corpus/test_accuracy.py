"""False alarms and recall on real receipts, through the corpus's own scoring program."""
import json
import subprocess
import sys
import unittest

from support import BINARY, PROJECT, Scenario, findings

SCORE = PROJECT.parent / "shared" / "tools" / "score"
RECEIPTS = PROJECT.parent / "shared" / "receipts"


def setUpModule() -> None:
    if not SCORE.exists():
        raise unittest.SkipTest("the corpus is absent")


class Accuracy(Scenario):
    def assert_recall(self, least, words):
        run = subprocess.run([sys.executable, SCORE, BINARY, *words.split()], capture_output=True, text=True, check=True)
        summary = json.loads(run.stdout.splitlines()[-1])
        self.assertEqual(summary["false_alarms"], 0, run.stdout)
        self.assertGreater(summary["planted"], 0)
        self.assertGreaterEqual(summary["caught"], least * summary["planted"], run.stdout)

    def test_shapes_with_packs(self):
        self.assert_recall(1, "--only featured --kinds stats,count,derived --most 5 -- --no-replay")
        self.assert_recall(1, "--only harness --most 2")

    def test_shapes_without_packs(self):
        self.assert_recall(0.95, "--only wild --most 5")
        self.assert_recall(0.8, "--only featured/gpu --kinds stats,derived --most 25 -- --no-packs")
        self.assert_recall(0.95, "--only featured/eval --kinds stats,derived --most 10 -- --no-packs")

    def test_untouched_receipts_draw_few_arithmetic_warnings(self):
        report = self.check("wild", "--select", "pattern,stats,count,derived", cwd=RECEIPTS)
        self.assertLessEqual(sum(len(findings(receipt, severity="warning")) for receipt in report.values()), 5)

    def test_conventions_alone_verify_every_block_of_samples(self):
        [receipt] = self.check("featured/ode-gradients.json", "--no-packs", cwd=RECEIPTS).values()
        verified = [check["pointer"].rsplit("/", 1)[-1] for check in receipt["checks"] if check["status"] == "verified"]
        self.assertEqual([verified.count(key) for key in ("median", "minimum", "maximum", "repetitions")], [400, 400, 400, 40])
