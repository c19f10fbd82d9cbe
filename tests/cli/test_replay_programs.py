"""A project's own reference program."""
import json
import sys

from support import Scenario, findings

DOUBLER = """
import json, pathlib, sys
pathlib.Path("ran").touch()
request = json.load(sys.stdin)
y = [request["parameters"]["factor"] * v for v in request["inputs"]["x"]["values"]]
json.dump({"outputs": {"y": y, "words": len(sys.argv)}}, sys.stdout)
"""


class Programs(Scenario):
    def audit(self, source, *flags, seconds=60, interpreter=sys.executable, **members):
        self.write("oracle.py", source)
        command = json.dumps([interpreter, "oracle.py", "one word; not two"])
        self.write("benchaudit.toml", f'[[program]]\nname = "oracle"\ncommand = {command}\ntimeout_seconds = {seconds}\n')
        block = {
            "program": "oracle",
            "precision": "fp32",
            "parameters": {"factor": 2, "label": 'a "quoted"\nword'},
            "inputs": {"x": {"generator": "linspace", "first": 1, "last": 2, "shape": [3]}},
            "claims": [{"output": "y", "values": [2, 3, 4]}, {"output": "words", "value": 2}],
        }
        self.write("runs/r.json", {"replay": {**block, **members}})
        (receipt,) = self.check("r.json", "--root", self.dir, *flags, cwd=self.dir / "runs").values()
        self.messages = "\n".join(f["message"] for f in findings(receipt, "replay/"))
        return {check["status"] for check in receipt["checks"] if check["rule"].startswith("replay/")}

    def test_it_confirms_and_refutes(self):
        self.assertEqual(self.audit(DOUBLER, "--allow-exec"), {"verified"})
        self.assertTrue((self.dir / "ran").exists())
        self.assertEqual(self.audit(DOUBLER, "--allow-exec", parameters={"factor": 3}), {"verified", "refuted"})

    def test_it_runs_only_when_allowed_and_declared(self):
        self.assertEqual(self.audit(DOUBLER), {"unverifiable"})
        self.assertIn("--allow-exec", self.messages)
        self.assertEqual(self.audit(DOUBLER, "--allow-exec", program="oracle.py"), {"unverifiable"})
        self.assertIn("declares no program", self.messages)
        self.assertEqual(self.audit(DOUBLER, "--allow-exec", command=[sys.executable, "oracle.py"]), {"unverifiable"})
        self.assertIn("`command` has no meaning", self.messages)
        self.assertFalse((self.dir / "ran").exists())

    def test_failures_leave_claims_unverifiable(self):
        failures = {
            "raise SystemExit('no GPU')": "exit status 1: no GPU",
            "print('hello')": "did not print a JSON object",
            "print('{\"outputs\": {}}')": "printed no output `y`",
            "print('{\"outputs\": {\"y\": [[1], [2, 3]]}}')": "rectangular",
        }
        for source, message in failures.items():
            self.assertEqual(self.audit(source, "--allow-exec"), {"unverifiable"})
            self.assertIn(message, self.messages)

    def test_a_program_that_is_not_there(self):
        self.assertEqual(self.audit(DOUBLER, "--allow-exec", interpreter="./absent"), {"unverifiable"})
        self.assertIn("cannot be started: ./absent: No such file", self.messages)

    def test_the_time_limit(self):
        self.assertEqual(self.audit("import time; time.sleep(600)", "--allow-exec", seconds=0.2), {"unverifiable"})
        self.assertIn("time limit of 0.2 s", self.messages)
