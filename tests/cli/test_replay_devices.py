"""The OpenCL path, on PoCL."""
import json
import os
import unittest

import numpy as np
from formula_cases import CASES, INPUTS
from tensor_files import BlockScenario

POCL = "portable computing language"


@unittest.skipIf("BENCHAUDIT_SANITIZER" in os.environ, "PoCL's compiler keeps its memory until the process ends")
class Devices(BlockScenario):
    def hardware(self, *flags, **variables):
        run = self.run_tool("check", "receipt.json", "--format", "json", *flags, env={**os.environ, **variables})
        report = json.loads(run.stdout)
        (self.receipt,) = report["receipts"]
        return report["replay_hardware"]

    def test_every_function_with_its_gradients_and_tolerances_is_as_on_the_cpu(self):
        outputs = {f"y{n}": text for n, text in enumerate(CASES)}
        lines = [f"{name} = {text}" for name, text in outputs.items()] + ["loss = " + " + ".join(f"sum(sin({name}))" for name in outputs)]
        self.write("f.lua", "\n".join(lines))
        np.savez(self.dir / "t.npz", **INPUTS)
        for folder, device in {"cpu": "cpu", "opencl": POCL}.items():
            self.run_tool("replay", "f.lua", *(f"{name}=t.npz" for name in INPUTS), "--precision", "fp32", "--device", device, "--save", folder, exit=0)
        files = sorted((self.dir / "cpu").glob("*/*.npy"))
        self.assertEqual(len(files), 2 * (len(CASES) + 5))
        for file in files:
            other = np.load(self.dir / "opencl" / file.relative_to(self.dir / "cpu"))
            np.testing.assert_allclose(other, np.load(file), rtol=1e-9 if file.parent.name == "outputs" else 1e-5, atol=1e-12, err_msg=str(file))

    def product(self, factor=1):
        a = np.random.default_rng(1).standard_normal((3, 70, 90)).astype("f4")
        return self.block("y = tanh(matmul(a, swapaxes(a, 1, 2)) / 90)", dict(a=a), dict(y=factor * np.tanh(a @ a.swapaxes(1, 2) / 90)), "fp32")

    def test_the_verdict_is_the_same_and_the_report_names_the_device(self):
        self.assertEqual(self.audit([self.product(), self.product(1.02)], "--device", POCL), ["verified", "refuted"])
        self.assertIn(POCL, self.hardware("--device", POCL).lower())
        self.assertNotIn("OpenCL", self.hardware())

    def test_the_cpu_takes_over_with_a_note(self):
        self.audit(self.product())
        self.write("vendors/README", "")
        causes = [
            ("no such device", {}, "no OpenCL device has `no such device`"),
            (POCL, {"OCL_ICD_VENDORS": str(self.dir / "vendors")}, "found: none"),
            (POCL, {"POCL_EXTRA_BUILD_FLAGS": "-Dlong=1"}, "when compiling the primitives"),
        ]
        for device, variables, message in causes:
            self.assertNotIn("OpenCL", self.hardware("--device", device, **variables))
            self.assertIn(message, self.only("replay/device", "note")["message"])
            self.assertEqual(self.receipt["claims"]["refuted"] + self.receipt["claims"]["unverifiable"], 0)
