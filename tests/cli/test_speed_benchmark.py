"""The speed benchmark picks the same files for both sides, and its receipt passes its own audit."""
import json
import subprocess
import sys

from planting import statuses
from support import BINARY, FIXTURES, PROJECT, Scenario


class SpeedBenchmark(Scenario):
    def test_a_folder_of_receipts(self):
        for name in ("honest.json", "faulty.json"):
            self.write(f"real/{name}", (FIXTURES / "first" / name).read_text())
        self.write("real/package.json", {"name": "no receipt"})
        self.write("real/commented.json", '// Python cannot parse this\n{"median_ms": 1}')
        subprocess.run([sys.executable, "-B", PROJECT / "tests/bench/audit.py", BINARY, "--only", "real", "--receipts", "real",
                        "--output", "bench.json"], cwd=self.dir, check=True, stdout=subprocess.DEVNULL)
        (case,) = json.loads((self.dir / "bench.json").read_text())["cases"]
        self.assertIn("of 2 real JSON receipts", case["name"])
        receipt = self.check("bench.json", exit=0)["bench.json"]
        for key in ("baseline/median_s", "candidate/median_s", "speedup"):
            self.assertEqual(statuses(receipt, f"/cases/0/{key}"), {"verified"}, key)
