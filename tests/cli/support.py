"""Runs the built program in scratch folders. CTest gives its path in BENCHAUDIT."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
FIXTURES = PROJECT / "fixtures"
BINARY = str(Path(os.environ.get("BENCHAUDIT", PROJECT / "build" / "benchaudit")).resolve())


class Scenario(unittest.TestCase):
    """Each test gets an empty folder, `self.dir`, in which commands run."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name).resolve()

    def write(self, name, content):
        """Writes bytes or text as they are, and anything else as JSON."""
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content, indent=1) + "\n"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run_tool(self, *words, exit=None, **options):
        options.setdefault("cwd", self.dir)
        run = subprocess.run([BINARY, *map(str, words)], capture_output=True, encoding="utf-8", **options)
        self.assertIn(run.returncode, (0, 1, 2) if exit is None else (exit,), run.stdout[-3000:] + run.stderr)
        return run

    def check(self, *words, **options):
        """The JSON report's receipts, by path."""
        run = self.run_tool("check", *words, "--format", "json", "--claims", **options)
        self.assertTrue(run.stdout, run.stderr)
        return {receipt["path"]: receipt for receipt in json.loads(run.stdout)["receipts"]}


def findings(receipt, rule="", severity=None):
    """The findings whose rule id starts with `rule`."""
    return [f for f in receipt["findings"] if f["rule"].startswith(rule) and severity in (None, f["severity"])]
