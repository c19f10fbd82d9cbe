"""The replays of the featured receipts."""
import collections
import unittest

from support import PROJECT, Scenario, findings

FEATURED = PROJECT.parent / "shared" / "receipts" / "featured"


def setUpModule() -> None:
    if not FEATURED.is_dir():
        raise unittest.SkipTest("the corpus of receipts is absent")


class Featured(Scenario):
    def replays(self, name):
        receipt = self.check(name, cwd=FEATURED)[name]
        self.assertEqual([f for f in findings(receipt, "replay/") if f["severity"] != "note"], [])
        return {check["pointer"]: check for check in receipt["checks"] if check["rule"] == "replay/value"}

    def test_every_gradient_error_is_recomputed(self):
        self.assertEqual([check["status"] for check in self.replays("ode-gradients.json").values()], ["verified"] * 40)

    def test_every_checksum_and_loss_is_verified_or_has_a_reason(self):
        checks = self.replays("language-suite.json")
        self.assertEqual(collections.Counter(check["status"] for check in checks.values()), {"verified": 100, "unverifiable": 62})
        self.assertIn("a zero would also pass", checks["/ml_nn/safec_cpu/mlp_big/last_loss"]["reason"])
        self.assertIn("replay_gigaflops", checks["/ml_nn_gpu/safec_cpu/mlp/last_loss"]["reason"])
