"""Runs the commands of the GitHub Action and the GitLab example as their hosts would."""
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import yaml
from reporting import Reporting, receipt
from support import BINARY, PROJECT


class Definitions(Reporting):
    def setUp(self):
        super().setUp()
        self.write("results/old.json", receipt(False))
        self.commit()
        self.runner = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def stage(self, content):
        self.write("results/new run.json", content)
        self.git("add", "--all")

    def bash(self, script, **environment):
        environment["PATH"] = f"{Path(BINARY).parent}:{os.environ['PATH']}"
        return subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=self.dir, env=environment,
                              capture_output=True, text=True)

    def action(self, **given):
        action = yaml.safe_load((PROJECT / "action.yml").read_text())
        inputs = {name: entry["default"] for name, entry in action["inputs"].items()} | {"binary": BINARY} | given
        step = action["runs"]["steps"][-1]
        environment = {name: inputs[re.search(r"inputs\.(\S+)", value)[1]] for name, value in step["env"].items()}
        return self.bash(step["run"], **environment, RUNNER_TEMP=self.runner, GITHUB_OUTPUT=self.runner / "outputs",
                         GITHUB_STEP_SUMMARY=self.runner / "summary")

    def test_the_action_annotates_summarises_and_fails(self):
        self.stage(receipt(False, seed=5))
        run = self.action(base="HEAD", arguments="--select\nstats")
        self.assertEqual(run.returncode, 1, run.stderr)
        self.assertEqual(re.findall("::error file=([^,]*)", run.stdout), ["results/new run.json"])
        self.assertIn("**refuted**", (self.runner / "summary").read_text())
        outputs = dict(line.split("=") for line in (self.runner / "outputs").read_text().splitlines())
        self.assertEqual(len(json.loads(Path(outputs["sarif"]).read_text())["runs"][0]["results"]), 1)

    def test_the_action_passes_only_an_audit_that_passed(self):
        self.assertEqual(self.action(base="HEAD").returncode, 0)
        self.stage(receipt(True, seed=5))
        self.assertEqual(self.action(base="", paths="results/new run.json\n").returncode, 0)
        self.assertEqual(self.action(base="").returncode, 1)
        self.assertNotEqual(self.action(base="no-such-branch").returncode, 0)

    def test_the_gitlab_example(self):
        example = re.search(r"## GitLab.*?```yaml\n(.*?)```", (PROJECT / "docs/ci.md").read_text(), re.DOTALL)[1]
        job = yaml.safe_load(example)["benchaudit"]
        for honest in (False, True):
            self.stage(receipt(honest, seed=5))
            run = self.bash("\n".join(job["script"]), CI_MERGE_REQUEST_DIFF_BASE_SHA="HEAD")
            self.assertEqual(run.returncode, 0 if honest else 1, run.stderr)
            self.assertEqual("<failure" in (self.dir / job["artifacts"]["reports"]["junit"]).read_text(), not honest)
