"""The tarball and the wheel of scripts/package, where nothing but glibc is installed."""
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import yaml
from building import Building
from support import BINARY, PROJECT

# The loader finds the program's own folder through /proc.
ENTER_ROOT = ("unshare", "--map-root-user", "--mount", "--pid", "--fork", "--mount-proc")


@unittest.skipUnless(shutil.which("dpkg-query"), "needs Debian's packages")
class Packages(Building):
    @classmethod
    def setUpClass(cls):
        cls.dist = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run([PROJECT / "scripts/package", cls.dist, BINARY], check=True, stdout=subprocess.DEVNULL)
        (cls.tarball,), (cls.wheel,) = cls.dist.glob("*.tar.gz"), cls.dist.glob("*.whl")

    def git(self, *words):
        self.command("git", "-C", "data", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *words)

    def make_receipts(self):
        self.write("data/old.json", {"samples_ms": [1.5, 2.5, 7.75], "median_ms": 1.75})
        self.git("init")
        self.git("add", ".")
        self.git("commit", "--no-gpg-sign", "--no-verify", "--message", "Old")
        self.write("data/é.json", '{"samples_ms": [1.25, 2.5, 7.75], "median_ms": 2.5}'.encode("utf-16"))
        self.write("data/B2SUMS", hashlib.blake2b((self.dir / "data/é.json").read_bytes()).hexdigest() + "  é.json\n")

    def assert_audits_in_a_bare_root(self, program):
        if subprocess.run([*ENTER_ROOT, "true"], capture_output=True).returncode != 0:
            self.skipTest("this system lets no user make a namespace")
        self.make_receipts()
        self.command("tar", "--zstd", "-cf", "a.tar.zst", "-C", "data", "old.json", "é.json")
        for name in self.command("dpkg-query", "--listfiles", "libc6").splitlines():
            if re.search(r"/(ld-|lib)[^/]*\.so\.\d$", name) and "gconv" not in name:
                self.write(name[1:], Path(name).read_bytes()).chmod(0o755)
        (self.dir / "proc").mkdir()
        check = (*ENTER_ROOT, f"--root={self.dir}", program, "check")

        def refuted_by_path(*words, exit):
            receipts = json.loads(self.command(*check, *words, "--format", "json", exit=exit))["receipts"]
            self.assertTrue(all(r["claims"]["verified"] + r["claims"]["refuted"] for r in receipts))
            return {Path(r["path"]).name: r["verdict"] == "refuted" for r in receipts}

        self.assertEqual(refuted_by_path("/data", exit=1), {"B2SUMS": False, "old.json": True, "é.json": False})
        self.assertEqual(refuted_by_path("/data", "--changed", "HEAD", exit=0), {"B2SUMS": False, "é.json": False})
        self.assertEqual(refuted_by_path("/a.tar.zst", exit=1), {"old.json": True, "é.json": False})
        shutil.copytree(PROJECT / "fixtures/replay/faulty", self.dir / "replay")
        self.assertIn("[replay/", self.command(*check, "/replay", exit=1))

    def test_the_tarball(self):
        self.command("tar", "-xf", self.tarball)
        tree = next(self.dir.glob("benchaudit-*")).rename(self.dir / "moved")
        sources = (tree / "share/doc/benchaudit/licences/SOURCES.tsv").read_text()
        for library in ("libgit2", "libarchive", "simdjson", "openssl", "icu", "cli11"):
            package = re.search(rf"^(\S+)\t{library}\t", sources, re.MULTILINE)[1]
            self.assertIn("copyright", (tree / "share/doc/benchaudit/licences" / package).read_text().lower())
        self.assert_audits_in_a_bare_root("/moved/bin/benchaudit")

    def test_the_wheel(self):
        self.command(sys.executable, "-m", "venv", "--without-pip", "env")
        self.command(sys.executable, "-m", "pip", "--python", "env/bin/python", "install", "--no-index", self.wheel)
        self.assert_audits_in_a_bare_root("/env/bin/benchaudit")

    def test_pre_commit_installs_the_wheel(self):
        example = re.search(r"```yaml\n(repos:\n  - repo: local.*?)```", (PROJECT / "docs/install.md").read_text(), re.DOTALL)
        config = yaml.safe_load(example[1])
        config["repos"][0]["hooks"][0]["additional_dependencies"] = [str(self.wheel)]
        self.make_receipts()
        self.write("data/.pre-commit-config.yaml", config)
        environment = os.environ | {"PRE_COMMIT_HOME": str(self.dir / "cache"), "PIP_NO_INDEX": "1"}
        for median, status in ((2.5, 0), (3.5, 1)):
            self.write("data/new.json", {"samples_ms": [1.125, 2.5, 7.75], "median_ms": median})
            self.git("add", ".")
            run = subprocess.run([sys.executable, "-m", "pre_commit", "run"], cwd=self.dir / "data", env=environment,
                                 capture_output=True, text=True)
            self.assertEqual((run.returncode, "[stats/median]" in run.stdout), (status, bool(status)), run.stdout)

    def test_the_action_takes_the_release(self):
        self.command(PROJECT / "scripts/fetch-release", self.dist.as_uri(), "fetched")
        self.assert_audits(self.dir / "fetched/bin/benchaudit", "check")
