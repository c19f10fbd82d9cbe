"""Receipts and reports for the tests of output formats, adoption and sharding."""
import json
import subprocess
from typing import Any

from support import Scenario

FORMATS = ("text", "json", "sarif", "github", "junit", "markdown", "html")


def case(seed: int, honest: bool = True) -> dict[str, Any]:
    samples = [round(10 + seed + step * 0.01, 2) for step in (3, 1, 4, 0, 2, 6, 5)]
    return {"samples_ms": samples, "median_ms": round(samples[0] + (0 if honest else 2), 2)}


def receipt(*honest: bool, seed: int = 0) -> dict[str, Any]:
    """One case for each argument; a false one states a wrong median."""
    return {"cases": [{"name": f"case{i}", **case(seed + i, right)} for i, right in enumerate(honest)]}


class Reporting(Scenario):
    def render(self, format: str, *words: object, exit: int | None = None) -> str:
        return self.run_tool("check", *words, "--format", format, exit=exit).stdout

    def report(self, *words: object, exit: int | None = None) -> dict[str, Any]:
        return json.loads(self.render("json", *words, exit=exit))

    def convert(self, report: dict[str, Any], format: str) -> str:
        """Renders a JSON report, which a test may have edited."""
        run = self.run_tool("merge", "-", "--format", format, input=json.dumps(report))
        self.assertEqual(run.stderr, "")
        return run.stdout

    def many_receipts(self, count: int) -> dict[str, Any]:
        """A report in which every other receipt is refuted."""
        self.write("seed/bad.json", receipt(False))
        self.write("seed/good.json", receipt(True))
        report = self.report("seed", "--select", "stats")
        paths = [f"runs/{i:05}.json" for i in range(count)]
        report["receipts"] = [{**report["receipts"][i % 2], "path": path, "root_path": path, "run": path}
                              for i, path in enumerate(paths)]
        return report

    def git(self, *words: str) -> None:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *words], cwd=self.dir, check=True, capture_output=True)

    def commit(self) -> None:
        self.git("init", "--initial-branch", "main")
        self.git("add", "--all")
        self.git("commit", "--message", "Results")
