"""The BagIt conformance bags, and the digests of real receipts."""
import unittest

from support import PROJECT, Scenario, findings

RECEIPTS = PROJECT.parent / "shared" / "receipts"


def setUpModule() -> None:
    if not RECEIPTS.is_dir():
        raise unittest.SkipTest("the corpus is absent")


class Corpus(Scenario):
    def test_each_bag_has_the_verdict_of_its_folder(self):
        bags = sorted(RECEIPTS.glob("bagit/*/*/*"))
        self.assertTrue(bags)
        for bag in bags:
            with self.subTest(str(bag.relative_to(RECEIPTS))):
                self.run_tool("check", bag, "--root", bag, exit=int(bag.parent.name == "invalid"))

    def test_the_only_manifest_error_is_the_stale_sidecar(self):
        report = self.check("featured", "wild", "harness", "--select", "manifest", "--no-replay", cwd=RECEIPTS)
        refuted = [path.rsplit("/", 1)[-1] for path, receipt in report.items() if findings(receipt, "manifest/", "error")]
        self.assertEqual(refuted, ["receipt_fragment_fidelity_python.json.sha256"])
        [absent] = findings(report["featured/tile-kernels.json"], "manifest/")
        self.assertEqual((absent["severity"], absent["count"]), ("warning", 191))
