"""docs/writing-rules.md: its pack catches what an audit script would, and its recipes work."""
import gzip
import hashlib
import json
import re
import shutil
import struct

from planting import PackScenario, changed
from support import FIXTURES, PROJECT, findings

PAGE = (PROJECT / "docs" / "writing-rules.md").read_text()
PACK = FIXTURES / "packs" / "experiment.toml"


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Tutorial(PackScenario):
    def setUp(self):
        super().setUp()
        shutil.copytree(FIXTURES / "packs" / "experiment", self.dir, dirs_exist_ok=True)
        self.report = json.loads((self.dir / "report.json").read_text())

    def errors(self, document):
        return {f["rule"] for f in findings(self.audit(document, "--rules", PACK), severity="error")}

    def test_the_page_quotes_the_pack(self):
        tables = [table for block in re.findall(r"```toml\n(.*?)```", PAGE, re.S) for table in block.split("\n\n")]
        self.assertEqual([table for table in tables if table.strip() not in PACK.read_text()], [])

    def test_each_corruption_is_refused(self):
        visits = self.report["visits"]
        self.assertEqual(self.errors(self.report), set())
        for pointer, value, rule in [
            ("/visits", visits[:-1], "protocol/plan"),
            ("/visits/1", visits[0], "protocol/plan"),
            ("/visits", [visits[1], visits[0], *visits[2:]], "protocol/order"),
            ("/visits/0/samples_us/0", True, "input/pack-error"),
            ("/visits/0/samples_us/0", 1.25, "protocol/raw-output"),
            ("/visits/2/median_us", 1.25, "stats/median"),
            ("/summaries/1/speedup", 1.75, "derived/speedup"),
            ("/visits/3/checked_elements", 1, "protocol/whole-output"),
            ("/visits/3/threads", 4, "protocol/threads"),
            ("/visits/1/env/MATH", "fast", "protocol/environment"),
            ("/visits/1/env", {}, "protocol/fields"),
        ]:
            self.assertIn(rule, self.errors(changed(self.report, pointer, value)), pointer)
        self.write("raw/run.log", "GPU error: page fault\n")
        self.assertEqual(self.errors(self.report), {"protocol/clean-log"})

    def test_each_recipe_passes_and_can_fail(self):
        recipes = re.findall(r"^\| [^|]+ \| `(.*)` \|$", PAGE, re.M)
        self.write("recipes.toml", "".join(f'[[check]]\nid = "recipe/{i}"\nholds = "{r}"\n' for i, r in enumerate(recipes)))
        binaries = {"/opt/bench": "a"}
        earlier = self.write("earlier.json", {"binaries_before": binaries}).read_bytes()
        self.write("run.py", "pass")
        self.write("kernel.s.gz", gzip.compress(b"fmla fmla"))
        self.write("blobs/" + sha256(b"x"), "x")
        self.write("out.f32", struct.pack("<f", 2**0.5))
        honest = {"batch": 8, "samples": [1.5], "atol": 5e-5, "max_abs_error": 0, "binaries_before": binaries,
                  "binaries_after": binaries, "calibration": [[1, 2]], "held_out": [[2, 1]],
                  "visits": [{"case": "a", "input_sha256": "i", "position": 1, "arm": arm} for arm in ("old", "new")],
                  "failures": [{"case": "huge", "error": "ran out of memory"}], "earlier_sha256": sha256(earlier),
                  "runner": "/home/x/results/run.py", "runner_sha256": sha256(b"pass"), "kernel_sha256": sha256(b"fmla fmla"),
                  "blobs": [sha256(b"x")], "dump": "out.f32", "inputs": [2]}

        def outcomes(document):
            checks = self.audit(document, "--rules", "recipes.toml")["checks"]
            return {recipes[int(c["rule"][7:])]: c["status"] for c in checks if c["rule"].startswith("recipe/")}

        self.assertEqual(outcomes(honest), dict.fromkeys(recipes, "verified"))
        self.write("kernel.s.gz", gzip.compress(b"fmla"))
        self.write("blobs/extra", "y")
        (self.dir / "link.f32").symlink_to("out.f32")
        faulty = changed(honest, "/visits/1", {"case": "a", "input_sha256": "j", "position": 2, "arm": "new"}) | {
            "batch": 8.5, "samples": [True], "atol": 1e-4, "binaries_before": {"/opt/other": "a"}, "held_out": [[1, 2]],
            "failures": [], "earlier_sha256": "0", "runner_sha256": "0", "dump": "link.f32", "inputs": [3]}
        self.assertEqual(outcomes(faulty), dict.fromkeys(recipes, "refuted"))
