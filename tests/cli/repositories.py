"""Builds real git repositories for scenarios, with a private home, one identity and fixed dates."""
import hashlib
import os
import subprocess
from pathlib import Path
from unittest import mock

from support import Scenario

FIRST_COMMIT_TIME = 1_700_000_000  # 2023-11-14T22:13:20Z


def sha256(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def measured(median: float = 2.5, **fields: object) -> dict:
    """A receipt whose median is verified, unless `median` is given another value."""
    return {"samples_ms": [1.5, 2.5, 3.5], "median_ms": median, **fields}


def status(receipt: dict, pointer: str, rule: str = "") -> str:
    """The status of the one claim at `pointer`, or "none"."""
    found = [c["status"] for c in receipt["checks"] if c["pointer"] == pointer and c["rule"].startswith(rule)]
    return "+".join(found) or "none"


def alarms(receipt: dict, *families: str) -> list[str]:
    """The rules of the warnings and errors in those families."""
    return sorted(f["rule"] for f in receipt["findings"]
                  if f["severity"] != "note" and f["rule"].startswith(families or ("provenance", "manifest")))


class GitScenario(Scenario):
    """`self.dir` is the work tree of a new repository; `self.outside` has room for others."""

    def setUp(self):
        super().setUp()
        self.outside = self.dir
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "XDG_"))}
        environment.update(HOME=str(self.outside), GIT_CONFIG_NOSYSTEM="1", GIT_ALLOW_PROTOCOL="file")
        for role in ("AUTHOR", "COMMITTER"):
            environment.update({f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.invalid"})
        patched = mock.patch.dict(os.environ, environment, clear=True)
        patched.start()
        self.addCleanup(patched.stop)
        self.time = FIRST_COMMIT_TIME
        self.start_repository("work")

    def start_repository(self, name, *options):
        self.dir = self.outside / name
        self.dir.mkdir()
        self.git("init", "-q", "-b", "main", *options)

    def git(self, *words, strip=True):
        date = f"{self.time} +0000"
        run = subprocess.run(["git", *map(str, words)], cwd=self.dir, capture_output=True, encoding="utf-8",
                             env={**os.environ, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date})
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout.strip() if strip else run.stdout

    def commit(self, subject, files=None):
        """Writes the files, deletes those given as None, commits everything, and returns the id."""
        for name, content in (files or {}).items():
            if content is None:
                (self.dir / name).unlink()
            else:
                self.write(name, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject)
        self.time += 3600
        return self.git("rev-parse", "HEAD")

    def move_to_clone(self, *options):
        clone = self.outside / f"{self.dir.name}-clone"
        self.git("clone", "-q", *options, self.dir.as_uri(), clone)
        self.dir = clone

    def loose_object(self, revision) -> Path:
        name = self.git("rev-parse", revision)
        path = self.dir / ".git" / "objects" / name[:2] / name[2:]
        path.chmod(0o644)
        return path

    def audit(self, *words, path="results/run.json", **options):
        return self.check(path, *words, **options)[path]
