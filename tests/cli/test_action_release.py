"""The step of the GitHub Action that chooses between a release and a build, against a release in a folder."""
import hashlib
import os
import platform
import subprocess

import yaml
from support import PROJECT, Scenario

STEP = yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"][0]
RELEASE = "owner/benchaudit/releases/download/v1.0.0"


class Release(Scenario):
    def publish(self, machine=platform.machine(), script="exit 0"):
        self.write("tree/bin/benchaudit", f"#!/bin/sh\n{script}\n").chmod(0o755)
        self.tarball = self.write(f"{RELEASE}/benchaudit-1.0.0-linux-{machine}.tar.gz", "")
        subprocess.run(["tar", "-czf", self.tarball, "tree"], cwd=self.dir, check=True)
        digest = hashlib.sha256(self.tarball.read_bytes()).hexdigest()
        self.write(f"{RELEASE}/SHA256SUMS", f"{digest}  {self.tarball.name}\n")
        return digest

    def choice(self, ref="v1.0.0", sha256=""):
        outputs = self.write("outputs", "")
        subprocess.run(["rm", "-rf", self.dir / "benchaudit"], check=True)
        given = {"ACTION_REF": ref, "ACTION_REPOSITORY": "owner/benchaudit", "RELEASE_SHA256": sha256}
        self.assertEqual(given.keys(), STEP["env"].keys())
        runner = {"GITHUB_SERVER_URL": self.dir.as_uri(), "GITHUB_ACTION_PATH": PROJECT, "GITHUB_OUTPUT": outputs,
                  "RUNNER_TEMP": self.dir, "PATH": os.environ["PATH"]}
        run = subprocess.run(["bash", "-eo", "pipefail", "-c", STEP["run"]], env=given | runner, capture_output=True)
        unpacked = (self.dir / "benchaudit/bin/benchaudit").exists()
        return {(0, True, False): "release", (0, False, True): "build", (1, False, False): "failure"}[
            run.returncode, unpacked, outputs.read_text().startswith("build-key=benchaudit-")]

    def test_a_release_with_the_right_digest_is_used(self):
        digest = self.publish()
        self.assertEqual([self.choice(), self.choice(sha256=digest.upper())], ["release"] * 2)

    def test_a_wrong_digest_fails_and_nothing_is_unpacked(self):
        self.publish()
        self.assertEqual(self.choice(sha256="0" * 64), "failure")
        self.tarball.write_bytes(self.tarball.read_bytes() + b"\0")
        self.assertEqual(self.choice(), "failure")

    def test_without_a_release_that_runs_it_builds(self):
        self.publish(machine="other")
        self.assertEqual([self.choice(), self.choice("main"), self.choice("v2.0.0")], ["build"] * 3)
        digest = self.publish(script="exit 127")
        self.assertEqual([self.choice(), self.choice(sha256=digest)], ["build", "failure"])
