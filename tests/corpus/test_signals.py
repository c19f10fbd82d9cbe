"""What the failure, limitation and suspicious rules say of the five featured receipts."""
import unittest

from support import PROJECT, Scenario, findings

FEATURED = PROJECT.parent / "shared" / "receipts" / "featured"


def setUpModule() -> None:
    if not FEATURED.is_dir():
        raise unittest.SkipTest("the corpus is absent")


class Featured(Scenario):
    def audit(self, name):
        receipt = self.check(name, "--no-replay", cwd=FEATURED, exit=0)[name]
        self.assertEqual(findings(receipt, severity="error"), [])
        return receipt

    def test_language_suite(self):
        receipt = self.audit("language-suite.json")
        [version] = findings(receipt, "suspicious/version-error", "warning")
        self.assertEqual(version["pointer"], "/machine/mlx")
        [absent] = findings(receipt, "suspicious/absent-toolchain", "warning")
        self.assertLessEqual({"/machine/go", "/machine/zig"}, {absent["pointer"], *absent["related"]})
        [loss] = findings(receipt, "suspicious/outlying-loss", "warning")
        self.assertRegex(loss["message"], "1942.*1868")

    def test_ode_gradients(self):
        [noise] = findings(self.audit("ode-gradients.json"), "suspicious/noise", "warning")
        self.assertRegex(noise["message"], "dopri5-flat-n8-unroll .* 12x")

    def test_gpu_primitives(self):
        receipt = self.audit("gpu-primitives.json")
        [wide] = findings(receipt, "suspicious/wide-interval", "warning")
        self.assertIn("5.9x wide", wide["message"])
        self.assertEqual(len(findings(receipt, "suspicious/home-folder", "note")), 1)

    def test_evaluator_overhead(self):
        receipt = self.audit("evaluator-overhead.json")
        [control] = findings(receipt, "suspicious/control-moved", "note")
        self.assertIn("from 0.73x to 1.44x", control["message"])
        self.assertIn(receipt["limitations"][0], control["message"])

    def test_tile_kernels(self):
        receipt = self.audit("tile-kernels.json")
        self.assertEqual((receipt["verdict"], len(receipt["failures"])), ("incomplete", 6))

    def test_each_report_fits_in_eighty_lines(self):
        paths = sorted(FEATURED.glob("*.json"))
        self.assertEqual(len(paths), 5)
        for path in paths:
            report = self.run_tool("check", path.name, "--no-replay", cwd=FEATURED).stdout
            self.assertLess(len(report.splitlines()), 80, report)
