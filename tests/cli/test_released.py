"""Files that version 0.1.0 wrote or accepted still work. Those in released/ must never be written again."""
import json
import shutil
from pathlib import Path

from planting import flags, statuses
from support import Scenario, findings

RELEASED = Path(__file__).parent / "released"


class Released(Scenario):
    def use(self, name):
        shutil.copytree(RELEASED / name, self.dir, dirs_exist_ok=True)

    def test_known_findings_stay_known(self):
        self.use("baseline")
        self.check(".", exit=1)
        self.check(".", "--baseline", "baseline.json", exit=0)

    def test_a_learnt_pack_runs(self):
        self.use("learnt-pack")
        receipt = self.check("r.json", "--rules", "pack.toml", exit=1)["r.json"]
        self.assertTrue(flags({"findings": findings(receipt, "derived/learned")}, "/cases/1/items_per_ms"))

    def test_a_replay_block_replays(self):
        self.use("replay-block")
        self.assertEqual(statuses(self.check(".", exit=0)["r.json"], "/replay/claims/0/value"), {"verified"})

    def test_a_report_merges(self):
        self.use("report")
        receipts = json.loads(self.run_tool("merge", "audit.json", "--format", "json", exit=1).stdout)["receipts"]
        self.assertEqual([f["pointer"] for r in receipts for f in findings(r, "stats/median", "error")], ["/median_ms"])

    def test_a_seal_verifies(self):
        self.use("seal")
        self.assertGreaterEqual(self.check("b", "--key", "public.pem", exit=0)["b/benchaudit.seal.json"]["claims"]["verified"], 2)
        self.write("b/run.log", "edited")
        self.check("b", "--key", "public.pem", exit=1)

    def test_settings_and_waivers_hold(self):
        self.use("settings")
        report = self.check(".", exit=0)
        self.assertNotIn("c.json", report)
        self.assertEqual([f for r in report.values() for f in findings(r, "stats") if f["severity"] != "note"], [])
        (self.dir / "benchaudit.toml").unlink()
        self.check(".", exit=1)

    def test_earlier_outputs_are_replaced(self):
        for name in ("report", "baseline", "learnt-pack"):
            self.use(name)
        self.run_tool("check", "r.json", "--output", "audit.json", "--write-baseline", "baseline.json", exit=0)
        self.write("good.json", {"samples_ms": [1.25, 2.5, 7.75], "median_ms": 2.5})
        self.run_tool("learn", "good.json", "--output", "pack.toml", exit=0)
