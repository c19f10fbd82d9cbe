"""Formulas against PyTorch, whose autograd is the independent reference for gradients."""
import itertools
import os

import torch
from tensor_files import BlockScenario, safetensors
from torch_kernels import KERNELS, evaluate

TYPES = {"fp64": torch.float64, "fp32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}
CODES = {torch.float64: "F64", torch.float32: "F32", torch.float16: "F16", torch.bfloat16: "BF16", torch.int64: "I64"}
# As (size, scale, mean). Data around a mean makes sums long and errors shared; a large scale saturates.
DATA = [(13, 1, 0), (70, 1, 0), (33, 0.05, 0), (33, 2.5, 0), (70, 0.3, 0.5)]
if "BENCHAUDIT_THOROUGH" in os.environ:
    DATA = list(itertools.product((13, 33, 70, 257), (0.05, 0.3, 1, 2.5), (0,))) + [(n, 0.3, 0.5) for n in (13, 70, 257, 600)]
torch.set_num_threads(1)


class AgainstTorch(BlockScenario):
    def save(self, name, precision, fault, size, scale, mean):
        formula, shapes, run = KERNELS[name][0](size)
        torch.manual_seed(size + int(os.environ.get("BENCHAUDIT_THOROUGH", 0)))
        kind = TYPES[precision]
        inputs = {key: (torch.randn(shape) * scale + mean).to(kind) if isinstance(shape, tuple) else shape for key, shape in shapes.items()}
        if shape := run("", **inputs).shape:
            inputs["dy"] = (torch.randn(shape) + mean).to(kind)
        outputs = evaluate(run, inputs, kind, fault)
        if not all(t.isfinite().all() for t in outputs.values()):
            self.assertEqual(precision, "fp16", "only its range is that small")
            return
        case = f"{name}-{precision}-{fault}-{size}-{scale}-{mean}"
        tensors = {key: (CODES[t.dtype], t.shape, t.detach().flatten().contiguous().view(torch.uint8).numpy().tobytes())
                   for key, t in {**inputs, **outputs}.items()}
        file = self.pin(case + ".safetensors", safetensors(**tensors))
        claims = [{"output": key, **file} for key in outputs]
        self.write(case + ".json", {"replay": {"formula": formula, "precision": precision, "inputs": dict.fromkeys(inputs, file), "claims": claims}})

    def statuses(self):
        """The statuses of each receipt's claims, with its messages."""
        for path, receipt in self.check(".", "--select", "replay").items():
            messages = [f["message"] for f in receipt["findings"] if f["severity"] != "note"]
            yield path, {check["status"] for check in receipt["checks"]}, messages

    def test_every_honest_kernel_is_verified(self):
        self.assertGreaterEqual(len(KERNELS), 20)
        for name, precision, data in itertools.product(KERNELS, TYPES, DATA):
            self.save(name, precision, "", *data)
        results = list(self.statuses())
        self.assertGreater(len(results), 0.95 * len(KERNELS) * len(TYPES) * len(DATA))
        wrong = [f"{path}: {messages}" for path, found, messages in results if found != {"verified"}]
        self.assertFalse(wrong, "\n" + "\n".join(wrong))

    def test_every_fault_is_refuted(self):
        for name, (_, faults) in KERNELS.items():
            for fault, data in itertools.product((*faults, "scale"), DATA):
                self.save(name, "fp32", fault, *data)
            # In 16 bits, a fault has to be larger than the rounding that hides it.
            for fault, precision in itertools.product(faults, ("fp16", "bf16")):
                self.save(name, precision, fault, 13, 1, 0)
        results = list(self.statuses())
        self.assertGreater(len(results), 2 * len(KERNELS) * len(DATA))
        missed = [f"{path}: {found}" for path, found, _ in results if "refuted" not in found]
        self.assertFalse(missed, "\n" + "\n".join(missed))
