"""The hooks of .pre-commit-hooks.yaml, run by pre-commit itself."""
import os
import subprocess
from pathlib import Path

import yaml
from repositories import GitScenario, measured
from support import BINARY, PROJECT


class Hook(GitScenario):
    def configure(self, name="benchaudit", **keys):
        [hook] = [hook for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text()) if hook["id"] == name]
        self.write(".pre-commit-config.yaml", {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"} | keys]}]})
        self.git("add", ".pre-commit-config.yaml")
        os.environ["PATH"] = f"{Path(BINARY).parent}:{os.environ['PATH']}"

    def command(self, *words, exit):
        run = subprocess.run(words, cwd=self.dir, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(run.returncode, exit, run.stdout)
        return run.stdout

    def test_a_committed_receipt_fails_in_the_modes_for_ci(self):
        self.configure()
        start = self.commit("Start", {"results/old.json": measured(8.5), "package.json": {"name": "no receipt"}})
        self.commit("Measure", {"results/new.json": measured(9.5)})
        self.write("results/untracked.json", measured(7.5))
        self.command("pre-commit", "run", exit=0)
        for mode, seen in [(["--all-files"], ["old", "new"]), (["--from-ref", start, "--to-ref", "HEAD"], ["new"])]:
            output = self.command("pre-commit", "run", *mode, exit=1)
            self.assertEqual([name for name in ("old", "new", "untracked", "package") if f"{name}.json" in output], seen)

    def test_commits_from_the_first_on(self):
        self.configure()
        self.command("pre-commit", "install", "-t", "pre-commit", "-t", "prepare-commit-msg", "-t", "commit-msg", exit=0)
        self.write("results/run.json", measured())
        self.run_tool("seal", "results", exit=0)
        self.git("add", "results")
        self.write("results/untracked.json", measured(9.5))
        self.assertEqual(self.command("git", "commit", "-qm", "Start", exit=0).count("Passed"), 1)
        self.git("rm", "-q", "--cached", "results/run.json")
        self.assertIn("manifest/missing", self.command("git", "commit", "-qm", "Drop the run", exit=1))

    def test_folders_and_flags_in_args(self):
        self.configure(args=["--select", "stats", "results"])
        self.commit("Start", {"results/run.json": measured(), "fixtures/faulty.json": measured(9.5)})
        self.command("pre-commit", "run", "--all-files", exit=0)
        self.configure("benchaudit-all")
        self.command("pre-commit", "run", exit=1)
