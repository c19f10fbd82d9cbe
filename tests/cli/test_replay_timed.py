"""A replay block against the run that is timed beside it."""
import json
import subprocess
import sys

import numpy as np
from support import FIXTURES, findings
from tensor_files import BlockScenario

A = np.random.default_rng(1).standard_normal((64, 64)).astype("f4")


class Timed(BlockScenario):
    def products(self):
        """The same product by a kernel and by a formula."""
        inputs, outputs = dict(a=A, b=A), dict(y=A @ A)
        return [self.block("", inputs, outputs, "fp32", kernel="gemm"), self.block("y = matmul(a, b)", inputs, outputs, "fp32")]

    def test_another_size_or_precision(self):
        others = {"/m": dict(m=4096, n=4096, k=4096), "/config/shape/1": dict(config=dict(shape=[64, 100])), "/dtype": dict(dtype="torch.bfloat16")}
        for block in self.products():
            for pointer, beside in others.items():
                self.audit(block, beside=beside)
                self.assertEqual(self.only("replay/other-workload", "warning")["pointer"], pointer)

    def test_the_same_problem_is_quiet(self):
        for block in self.products():
            for beside in (dict(m=64, n=64, k=64, dtype="float32"), dict(n=100, median_ms=1.5), dict(elements=4096), dict(gpu=dict(size=80))):
                self.audit(block, beside=beside)
                self.assertEqual(self.flagged(), [], beside)

    def test_a_setting_of_the_receipt_holds_for_rows_without_their_own(self):
        block = self.products()[0]
        self.write("r.json", {"m": 128, "rows": [{"m": 64, "replay": block}, {"replay": block}]})
        self.assertEqual([f["pointer"] for f in findings(self.check("r.json")["r.json"], "replay/other-workload")], ["/m"])

    def test_one_of_several_blocks_has_to_fit(self):
        small = self.block("y = matmul(a, a)", dict(a=A[:8, :8]), dict(y=A[:8, :8] @ A[:8, :8]), "fp32")
        self.audit([small, self.products()[0]], beside=dict(m=64))
        self.assertEqual(self.flagged(), [])

    def test_a_backward_pass_needs_a_gradient(self):
        by_kernel, by_formula = self.products()
        weighted = self.block("y = matmul(a, a)", dict(a=A, dy=A), dict(y=A @ A), "fp32")
        for block, beside in (({**by_kernel, "parameters": {"backward": True}}, {}), (by_formula, {"backward": True}), (weighted, {})):
            self.audit(block, beside=beside)
            self.assertIn("gradient", self.only("replay/other-workload", "warning")["message"])

    def test_a_misspelt_key_does_not_hide_the_block(self):
        for block in self.products():
            for right, wrong in {"kernel": "kernal", "formula": "formulae", "claims": "claim", "precision": "precison"}.items():
                if right in block:
                    self.audit({wrong if key == right else key: value for key, value in block.items()})
                    self.assertIn(f"did you mean `{right}`?", self.only("replay/invalid-block", "error")["message"])

    def test_the_rate_follows_from_the_operations(self):
        rate = 2 * 64**3 / 0.01234e-3 / 1e9
        for block in self.products():
            for key, stated in (("gflops", round(rate, 2)), ("tflop_per_s", round(rate / 1000, 5))):
                self.assertEqual(self.audit(block, beside={"median_ms": 0.01234, key: stated}), ["verified"] * 2)
            for stated in (2 * rate, rate / 2, 1.2 * rate):
                self.audit(block, beside={"median_ms": 0.01234, "gflops": stated})
                self.assertAlmostEqual(self.only("replay/flops", "warning")["computed"], rate)
            for beside in ({"peak_gflops": 999.0}, {"gflops": 100 * rate, "iterations": 100}, {"gflops": 1.03 * rate}):
                self.assertEqual(self.audit(block, beside={"median_ms": 0.01234, **beside}).count("verified"), 1)
                self.assertEqual(self.flagged(), [])


class Example(BlockScenario):
    def test_from_a_timed_run_to_a_passing_audit(self):
        source = (FIXTURES / "replay" / "benchmark.py").read_text()
        wrong = source.replace("gate + h * gate * (1 - gate)", "gate")
        for folder, text, errors in (("honest", source, []), ("faulty", wrong, ["replay/tensor"] * 3)):
            self.write(f"{folder}/benchmark.py", text)
            git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
            for command in ([*git, "init", "-q"], [*git, "add", "."], [*git, "commit", "-qm", "Add the kernel"], [sys.executable, "benchmark.py", "results"]):
                subprocess.run(command, cwd=self.dir / folder, check=True)
            (receipt,) = self.check("results", "--ignore", "suspicious", cwd=self.dir / folder).values()
            self.assertEqual([f["rule"] for f in receipt["findings"] if f["severity"] != "note"], errors, json.dumps(receipt["findings"]))
            families = {check["rule"].split("/")[0] for check in receipt["checks"] if check["status"] == "verified"}
            self.assertLessEqual({"stats", "manifest", "provenance", "replay"}, families)
