"""Replay blocks: claims, tolerances, tensor files and the budget."""
import json
import os
import resource
import subprocess
import sys
import unittest

import numpy as np
from support import FIXTURES, findings
from tensor_files import BlockScenario, npy

X, H = [1.0, 2.0, 4.0], [1.0, 0.5]
Y = [1.0, 2.5, 5.0]


def listed(values: list) -> dict:
    return {"generator": "values", "values": values}


def fir(*claims: dict, **members: object) -> dict:
    block = {"kernel": "fir", "precision": "fp32", "parameters": {"n": 3, "taps": 2}, "inputs": {"x": listed(X), "h": listed(H)}}
    return {**block, "claims": [{"output": "y", **claim} for claim in claims], **members}


class Claims(BlockScenario):
    def test_every_form_of_claim(self):
        right = [{"statistic": "sum", "value": 8.5}, {"statistic": "max_abs", "value": 5}, {"index": [1], "value": 2.5}, {"values": Y}]
        self.assertEqual(self.audit(fir(*right)), ["verified"] * 4)
        self.assertEqual(findings(self.receipt, "replay/"), [])
        self.assertEqual(self.audit(fir({"statistic": "sum", "value": 8.51})), ["refuted"])
        finding = self.only("replay/value", "error")
        self.assertEqual((finding["pointer"], finding["stated"], finding["computed"]), ("/replay/claims/0/value", 8.51, 8.5))
        self.assertIn("/replay/parameters/taps", finding["related"])

    def test_the_tolerance_follows_the_precision(self):
        for precision, status in {"fp64": "refuted", "fp32": "refuted", "fp16": "verified", "bf16": "verified"}.items():
            self.assertEqual(self.audit(fir({"values": [1.0, 2.505, 5.0]}, precision=precision)), [status], precision)
        self.assertEqual(self.audit(fir({"values": [1.0, 2.5000012, 5.0]})), ["verified"])

    def test_the_worst_element_is_named(self):
        self.audit(fir({"values": [1.01, 3.5, 5.0]}))
        self.assertIn("2 of 3 elements are outside the tolerance; the worst, `y[1]`,", self.only("replay/tensor", "error")["message"])

    def test_nan_output_fails_and_nan_reference_is_inconclusive(self):
        self.assertEqual(self.audit(fir({"values": [1.0, float("nan"), 5.0]}, {"index": [0], "value": float("nan")})), ["refuted"] * 2)
        block = fir({"values": [float("nan")] * 3})
        block["inputs"]["x"] = self.pin("x.npy", npy(np.full(3, np.nan)))
        self.assertEqual(self.audit(block), ["unverifiable"])
        block["inputs"].update(x=listed([1e300]), h=listed([1e300]))
        self.assertEqual(self.audit({**block, "precision": "fp64"}), ["unverifiable"])

    def test_a_tolerance_that_zeros_meet_is_flagged_and_not_applied(self):
        block = fir({"values": [0, 0, 0], "atol": 1e-2}, inputs={"x": listed([4e-6]), "h": listed(H)})
        self.assertEqual(self.audit(block), ["refuted"])
        (flag,) = findings(self.receipt, "replay/loose-tolerance", "warning")
        self.assertIn("zeros", flag["message"])
        self.assertEqual(flag["pointer"], "/replay/claims/0/atol")

    def test_a_narrow_tolerance_is_applied(self):
        self.assertEqual(self.audit(fir({"values": Y, "atol": 5e-5, "rtol": 5e-5})), ["verified"])
        self.assertEqual(findings(self.receipt, "replay/"), [])
        self.assertEqual(self.audit(fir({"values": [1.0, 2.5000012, 5.0], "atol": 1e-7})), ["refuted"])
        self.assertEqual(self.audit(fir({"values": Y, "rtol": 0.01})), ["verified"])
        self.only("replay/loose-tolerance", "warning")

    def test_weak_agreement_is_not_verification(self):
        cancelling = fir({"statistic": "sum", "value": 0.0}, inputs={"x": listed([1, -2, 1]), "h": listed([1, 0])})
        self.assertEqual(self.audit(cancelling), ["unverifiable"])
        self.assertIn("a zero would also pass", self.only("replay/unconfirmed", "warning")["message"])
        self.assertEqual(self.audit(fir({"statistic": "norm", "value": 6})), ["unverifiable"])

    def test_maximum_error(self):
        dump = self.pin("y.npy", npy(np.array([1, 2.5, 5 + 2**-14], np.float32)))
        self.assertEqual(self.audit(fir({**dump, "max_abs_error": 2**-14})), ["verified"] * 2)
        self.assertEqual(sorted(self.audit(fir({**dump, "max_abs_error": 1.5e-7}))), ["refuted", "verified"])
        self.assertEqual(self.audit(fir({"max_abs_error": 1.5e-7})), ["unverifiable"])
        self.assertEqual(self.audit(fir({"max_abs_error": 0.25})), ["refuted"])

    def test_blocks_are_found_anywhere_and_other_uses_of_the_key_are_left_alone(self):
        self.write("r.json", {"rows": [{"replay": [fir({"values": Y})] * 2}, {"replay": {"kernel": "linux"}}, {"replay": True}]})
        receipt = self.check("r.json")["r.json"]
        self.assertEqual([c["status"] for c in receipt["checks"] if c["rule"].startswith("replay/")], ["verified"] * 2)
        self.assertEqual(findings(receipt, "replay/"), [])

    def test_an_unstable_training_run_is_judged_by_its_own_sensitivity(self):
        def block(steps, rate):
            words = ["mlp_sgd", "batch=64", "inputs=16", "hidden=32", "outputs=8", f"steps={steps}", f"rate={rate}"]
            printed = json.loads(self.run_tool("replay", *words, "--precision", "fp32", exit=0).stdout)["replay"]
            checksum = printed["claims"][1]
            return {**printed, "claims": [{**checksum, "value": checksum["value"] * 1.01}]}

        self.assertEqual(self.audit(block(20, 0.001)), ["refuted"])
        self.assertEqual(self.audit(block(1000, 0.04)), ["unverifiable"])
        self.assertIn("plausibility only", self.only("replay/unconfirmed", "warning")["message"])

    def test_no_replay(self):
        self.assertEqual(self.audit(fir({"values": [9, 9, 9]}), "--no-replay"), ["unverifiable"])
        self.assertIn("--no-replay", self.receipt["checks"][0]["reason"])

    def test_mistakes_are_placed(self):
        mistakes = {
            "/replay/kernel": fir({"values": Y}, kernel="fri"),
            "/replay/precision": fir({"values": Y}, precision="fp8"),
            "/replay/parameters": fir({"values": Y}, parameters={"n": -3}),
            "/replay/inputs/z": fir({"values": Y}, inputs={"z": listed(X)}),
            "/replay/inputs/x": fir({"values": Y}, inputs={"x": {"file": "x.npy"}}),
            "/replay/claims": fir(),
            "/replay/claims/0": fir({"index": [3], "value": 1}),
            "/replay/claims/0/atoll": fir({"values": Y, "atoll": 1}),
            "/replay/claims/0/output": fir({"values": Y, "output": "z"}),
            "/replay/claims/0/values": fir({"values": Y[:2]}),
        }
        for pointer, block in mistakes.items():
            self.assertNotIn("verified", self.audit(block))
            self.assertEqual(self.only("replay/invalid-block", "error")["pointer"], pointer)
        self.assertEqual(self.audit(fir({"values": Y}, version=2)), ["unverifiable"])
        self.only("replay/invalid-block", "warning")


class Files(BlockScenario):
    def test_formats(self):
        y = np.array(Y)
        bf16 = (y.astype("<f4").view("<u4") >> 16).astype("<u2")
        dumps = [(npy(y.astype(code)), {}) for code in ("<f8", ">f8", "<f4", "<f2")]
        dumps += [(y.astype(code).tobytes(), {"dtype": name}) for name, code in {"fp64": "<f8", "fp16": "<f2"}.items()]
        dumps += [(y.astype("<f4").tobytes(), {}), (bf16.tobytes(), {"dtype": "bf16"}), (npy(bf16), {"dtype": "bf16"})]
        claims = [{**self.pin(f"{i}.bin", content), **extra} for i, (content, extra) in enumerate(dumps)]
        self.assertEqual(self.audit(fir(*claims)), ["verified"] * len(dumps))

    def test_inputs_in_either_order_of_memory(self):
        a, b = np.arange(6).reshape(2, 3), np.arange(12.0).reshape(3, 4)
        inputs = {"a": self.pin("a.npy", npy(a)), "b": self.pin("b.npy", npy(np.asfortranarray(b)))}
        block = fir({"values": (a @ b).tolist()}, kernel="gemm", parameters={"m": 2, "n": 4, "k": 3}, inputs=inputs)
        self.assertEqual(self.audit(block), ["verified"])
        inputs["b"] = self.pin("b.npy", npy(b.reshape(4, 3)))
        self.assertEqual(self.audit(block), ["unverifiable"])
        self.assertIn("the shape [4, 3], where [3, 4] is needed", self.only("replay/pinned-file", "error")["message"])

    def test_a_file_that_is_not_the_pinned_one_is_not_used(self):
        claim = self.pin("y.npy", npy(np.array(Y)))
        self.write("y.npy", npy(np.array(Y, np.float32)))
        self.assertEqual(self.audit(fir(claim)), ["unverifiable"])
        self.assertIn("SHA-256", self.only("replay/pinned-file", "error")["message"])
        self.assertEqual(self.audit(fir({**claim, "file": "absent.npy"})), ["unverifiable"])
        self.only("replay/pinned-file", "warning")
        self.assertEqual(self.audit(fir({**claim, "file": "../y.npy"})), ["unverifiable"])
        self.assertIn("leaves the audit root", self.only("replay/pinned-file", "error")["message"])

    def test_every_cut_of_a_file_is_refused(self):
        whole = npy(np.array(Y))
        claims = [self.pin(f"{n}.npy", whole[:n]) for n in range(len(whole))]
        self.assertEqual(set(self.audit(fir(*claims))), {"unverifiable"})

    def test_the_worked_example(self):
        for name, flags, refuted in (("honest", [], []), ("faulty", ["--faulty"], ["/replay/claims/1/file"])):
            subprocess.run([sys.executable, FIXTURES / "replay" / "record.py", self.dir / name, *flags], check=True)
            for folder in (self.dir / name, FIXTURES / "replay" / name):
                (receipt,) = self.check(".", cwd=folder, exit=len(refuted)).values()
                self.assertEqual([f["pointer"] for f in findings(receipt, "replay/")], refuted)
                self.assertEqual(sum(c["rule"] == "replay/tensor" and c["status"] == "verified" for c in receipt["checks"]), 3 - len(refuted))


class Budget(BlockScenario):
    def test_a_huge_problem_is_unverifiable_at_once(self):
        block = fir({"statistic": "sum", "value": 1.5}, kernel="gemm", parameters=dict.fromkeys("mnk", 10**6), inputs={})
        self.assertEqual(self.audit(block, timeout=60), ["unverifiable"])
        self.assertIn("replay_gigaflops = ", self.only("replay/over-budget", "warning")["message"])

    def test_both_limits_can_be_set(self):
        for threshold in ("replay_gigaflops", "replay_memory_mb"):
            self.write("benchaudit.toml", f"[thresholds]\n{threshold} = 1e-9\n")
            self.assertEqual(self.audit(fir({"values": Y})), ["unverifiable"])
            self.assertIn(f"{threshold} = 1 ", self.only("replay/over-budget", "warning")["message"])

    def test_a_receipt_has_a_total_and_a_repeated_problem_counts_once(self):
        self.write("benchaudit.toml", "[thresholds]\nreplay_gigaflops = 1e-5\n")
        self.assertEqual(set(self.audit([fir({"values": Y})] * 200)), {"verified"})
        distinct = [fir({"index": [0], "value": n}, inputs={"x": listed([n]), "h": listed(H)}) for n in range(1, 200)]
        self.assertEqual(set(self.audit(distinct)), {"verified", "unverifiable"})

    @unittest.skipIf("BENCHAUDIT_SANITIZER" in os.environ, "a sanitizer reserves terabytes of address space")
    def test_matrix_products_end_under_a_memory_limit(self):
        block = json.loads(self.run_tool("replay", "gemm", "m=200", "n=200", "k=200").stdout)["replay"]

        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (150 << 20, 150 << 20))

        self.assertEqual(set(self.audit(block, "--jobs", 1, preexec_fn=limit, timeout=60)), {"verified"})


class Command(BlockScenario):
    def test_the_block_of_every_kernel_is_confirmed(self):
        listing = self.run_tool("kernels", exit=0).stdout.split("Input generators")[0]
        names = [line.split()[0] for line in listing.splitlines()[1:] if line[2:3].isalpha()]
        self.assertIn("attention", names)
        for precision in ("fp64", "fp32"):
            blocks = [json.loads(self.run_tool("replay", name, "--precision", precision, exit=0).stdout)["replay"] for name in names]
            self.assertEqual(set(self.audit(blocks, exit=0)), {"verified"})
            self.assertEqual([f for f in self.receipt["findings"] if f["severity"] != "note"], [])

    def test_saved_tensors_are_read_by_numpy_and_pinned(self):
        block = json.loads(self.run_tool("replay", "gemm", "m=3", "a.seed=5", "--save", "out", exit=0).stdout)["replay"]
        a, b, y = (np.load(self.dir / "out" / name) for name in ("inputs/a.npy", "inputs/b.npy", "outputs/y.npy"))
        np.testing.assert_allclose(y, a @ b, atol=1e-13)
        self.assertEqual(self.audit(block, exit=0), ["verified"])
        self.assertTrue(json.loads(self.run_tool("check", "receipt.json", "--format", "json").stdout)["replay_hardware"])

    def test_details_and_self_test(self):
        self.assertIn("dweight", self.run_tool("kernels", "rmsnorm", exit=0).stdout)
        self.assertIn("skip", self.run_tool("kernels", "drand48", exit=0).stdout)
        self.assertIn("1 kernel tested, 0 failed", self.run_tool("replay", "--self-test", "rope", exit=0).stdout)

    def test_wrong_usage(self):
        wrong = {"": "name a kernel", "gemn": "`gemm`", "fir n": "NAME=VALUE", "fir --time 0": "--time", "gemm m=9999 n=9999 k=9999": "--no-budget"}
        for words, message in wrong.items():
            self.assertIn(message, self.run_tool("replay", *words.split(), exit=2).stderr)
