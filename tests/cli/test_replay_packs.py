"""Fields that packs bind to kernels."""
import json
import math

import numpy as np
from support import Scenario, findings


def statuses(receipt: dict) -> dict[str, str]:
    return {check["pointer"]: check["status"] for check in receipt["checks"] if check["rule"] == "replay/value"}


def rk4_gradient_error(steps: int) -> float:
    z = -0.08 / steps
    growth, slope = (sum(z**k / math.factorial(k) for k in range(terms)) for terms in (5, 4))
    return abs(growth ** (steps - 1) * slope - math.exp(-0.08))


def decay_receipt(errors: dict[int, float]) -> dict:
    rows = [{"case_id": f"rk4-flat-n{n}-scan", "execution_path": "ordinary", "maximum_rate_gradient_abs_error": e} for n, e in errors.items()]
    return {"measurements": rows}


def suite(**sections: dict) -> dict:
    return {"machine": {}, "binarytrees": {}, "dsp": {"other": {}}, "ml": {"other": {}}, **sections}


def train(fault: str = "") -> tuple[float, float]:
    """The small perceptron in float32, written independently of the kernel: its last loss and its checksum."""
    state, arrays = (42 << 16) + 0x330E, []
    for shape, width in (((64, 128), 1), ((64, 64), 1), ((128, 256), 0.1), ((256, 64), 0.1)):
        draws = [state := (state * 0x5DEECE66D + 11) % 2**48 for _ in range(math.prod(shape))]
        arrays.append(((np.array(draws) / 2**48 - 0.5) * width).astype(np.float32).reshape(shape))
    x, target, w1, w2 = arrays
    rate = 0.001001 if fault == "rate larger by 0.1%" else 0.001
    for _ in range(99 if fault == "one step fewer" else 100):
        hidden = np.maximum(x @ w1, 0)
        miss = hidden @ w2 - target
        error = miss if fault == "factor 2 dropped" else 2 * miss
        new_w2 = w2 - rate * (hidden.T @ error)
        back = error @ (new_w2 if fault == "updated w2 used" else w2).T
        if fault != "w1 never updated":
            w1 = w1 - rate * (x.T @ (back if fault == "mask dropped" else back * (hidden > 0)))
        w2 = new_w2
    return float(np.sum(miss.astype(float) ** 2)), 1000 * float((np.maximum(x @ w1, 0) @ w2)[0, 0])


class Bindings(Scenario):
    def audit(self, receipt, *flags):
        self.write("r.json", receipt)
        return self.check("r.json", *flags)["r.json"]

    def test_gradient_errors(self):
        errors = {n: rk4_gradient_error(n) for n in (2, 4, 8)}
        self.assertEqual(list(statuses(self.audit(decay_receipt(errors))).values()), ["verified"] * 3)
        receipt = self.audit(decay_receipt({**errors, 8: errors[8] * 0.9999}))
        (finding,) = findings(receipt, "replay/value", "error")
        self.assertEqual(finding["pointer"], "/measurements/2/maximum_rate_gradient_abs_error")
        self.assertIn("/measurements/2/case_id", finding["related"])
        self.assertEqual(set(statuses(self.audit(decay_receipt(errors), "--no-replay")).values()), {"unverifiable"})

    def test_an_error_below_the_rounding_floor_is_not_confirmed(self):
        self.assertEqual(set(statuses(self.audit(decay_receipt({256: 1.1e-15}))).values()), {"unverifiable"})

    def test_constants_that_nothing_confirms_give_one_warning(self):
        receipt = self.audit(decay_receipt({n: 3 * rk4_gradient_error(n) for n in (2, 4, 8)}))
        self.assertEqual([(f["rule"], f["severity"]) for f in findings(receipt, "replay/")], [("replay/workload-misfit", "warning")])
        self.assertEqual(set(statuses(receipt).values()), {"unverifiable"})

    def test_each_wrong_gradient_is_refuted(self):
        honest = train()
        block = json.loads(self.run_tool("replay", "mlp_sgd", "--precision", "fp32").stdout)["replay"]
        for name, skip in {"x": 0, "target": 8192, "w1": 12288, "w2": 45056}.items():
            block["inputs"][name].update(seed=42, skip=skip)
        faults = ["", "rate larger by 0.1%", "one step fewer", "updated w2 used", "mask dropped", "factor 2 dropped", "w1 never updated"]
        for index, fault in enumerate(faults):
            loss, checksum = train(fault)
            rows = {"small/safec_cpu": {":last_loss": honest[0]}, "rocm/safec": {"small plain": {"last_loss": loss, "checksum": checksum}}}
            self.write(f"{index}.json", suite(ml=rows, replay={**block, "claims": [{"output": "loss", "value": loss}]}))
        receipts = self.check(".")
        for index, fault in enumerate(faults):
            found = statuses(receipts[f"{index}.json"])
            self.assertEqual(found.pop("/ml/small~1safec_cpu/:last_loss"), "verified")
            self.assertEqual(list(found.values()), ["refuted" if fault else "verified"] * 3, fault)

    def test_a_converged_float32_run_is_not_refuted(self):
        words = "mlp_sgd batch=16 inputs=32 hidden=64 outputs=8 steps=400 rate=0.06 --precision fp32".split()
        block = json.loads(self.run_tool("replay", *words, "--save", ".", exit=0).stdout)["replay"]
        x, target, w1, w2 = (np.load(self.dir / "inputs" / f"{name}.npy").astype(np.float32) for name in block["inputs"])
        for _ in range(400):
            hidden = np.maximum(x @ w1, 0)
            error = 2 * (hidden @ w2 - target)
            dw2 = hidden.T @ error
            w1, w2 = w1 - 0.06 * (x.T @ ((error @ w2.T) * (hidden > 0))), w2 - 0.06 * dw2
        block["claims"] = [{"output": "loss", "value": float(np.sum(error**2) / 4)}, {"output": "dw2", "values": dw2.tolist()}]
        receipt = self.audit({"replay": block})
        self.assertEqual(findings(receipt, "replay/", "error"), [])
        self.assertEqual(len(findings(receipt, "replay/unconfirmed")), 1)

    def test_a_16_bit_checksum_must_be_a_16_bit_number(self):
        for checksum, status in ((200 * 1043 / 2**18, "unverifiable"), (200 * 1043.5 / 2**18, "refuted")):
            rows = {"small/safec_cpu": {":last_loss": train()[0]}, "rocm/safec": {"big fp16": {"checksum": checksum}}}
            self.assertEqual(statuses(self.audit(suite(ml=rows)))["/ml/rocm~1safec/big fp16/checksum"], status)

    def test_back_ends_are_compared_but_agreement_verifies_nothing(self):
        for loss, strays in ((0.25001, []), (0.26, ["/ml_nn_gpu/safec_rocm/cnn/last_loss"])):
            losses = {"safec_cpu": 0.25002, "safec_cpu_mkl": 0.25003, "safec_rocm": loss, "pytorch_cpu": 0.9}
            receipt = self.audit(suite(ml_nn_gpu={name: {"cnn": {"last_loss": value}} for name, value in losses.items()}))
            self.assertEqual([f["pointer"] for f in findings(receipt, "replay/back-ends", "warning")], strays)
            self.assertEqual(set(statuses(receipt).values()), {"unverifiable"})

    def test_a_pack_can_give_a_formula(self):
        self.write("pack.toml", """name = "roots"
[match]
has = ["$.roots"]
[[replay]]
each       = "$.roots[*]"
field      = "checksum"
formula    = "y = sqrt(arange(n)) * (negated and -1 or 1)"
parameters = "{n = n, negated = false}"
precision  = "fp32"
output     = "y"
statistic  = "sum"
""")
        rows = [{"n": n, "checksum": factor * np.sqrt(np.arange(n)).sum()} for n, factor in ((10, 1), (20, 1), (20, 1.001))]
        receipt = self.audit({"roots": rows}, "--rules", "pack.toml")
        self.assertEqual(list(statuses(receipt).values()), ["verified", "verified", "refuted"])

    def test_timings_without_results_have_nothing_to_confirm(self):
        receipt = self.audit({"rows": [{"kernel": "k"}], "metal_summary": [], "breakeven": {}})
        self.assertEqual(len(findings(receipt, "replay/nothing-to-confirm", "note")), 1)

    def test_a_users_pack(self):
        pack = '[[replay]]\neach = "$.runs[*]"\nfield = "answer"\nkernel = "fib"\nparameters = { n = "{n}" }\noutput = "value"\n'
        runs = {"runs": [{"n": 10, "answer": 55}, {"n": 11, "answer": 90}, {"n": -1, "answer": 1}, {"n": 5, "answer": "five"}]}
        found = statuses(self.audit(runs, "--rules", self.write("pack.toml", pack)))
        self.assertEqual(list(found.values()), ["verified", "refuted", "unverifiable", "unverifiable"])
        self.write("pack.toml", pack + "absolute = 2\nplausibility_only = true\n")
        self.assertEqual(set(statuses(self.audit(runs, "--rules", "pack.toml")).values()), {"unverifiable"})
        self.write("pack.toml", pack.replace('"fib"', '"fibb"'))
        self.assertRegex(self.run_tool("check", "r.json", "--rules", "pack.toml", exit=2).stderr, r"pack.toml:4.*`fib`")

    def test_a_problem_is_computed_once_for_all_receipts_and_threads(self):
        for index in range(12):
            self.write(f"{index}.json", decay_receipt({n: rk4_gradient_error(n) for n in (2, 4)}))
        self.assertEqual(self.run_tool("check", ".", "--verbose").stderr.count("replaying ode_decay"), 2)
