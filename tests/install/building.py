"""What the installation tests share."""
import subprocess
from pathlib import Path

from support import PROJECT, Scenario


class Building(Scenario):
    def command(self, *words: object, exit: int = 0) -> str:
        run = subprocess.run(list(map(str, words)), cwd=self.dir, capture_output=True, text=True)
        self.assertEqual(run.returncode, exit, run.stdout[-4000:] + run.stderr[-4000:])
        return run.stdout

    def build_consumer(self, *settings: str) -> Path:
        build = self.dir / "consumer"
        self.command("cmake", "-G", "Ninja", "-S", PROJECT / "tests/install/consumer", "-B", build, *settings)
        self.command("cmake", "--build", build)
        return build / "consumer"

    def assert_audits(self, *program: object) -> None:
        self.write("data/right.json", {"samples_ms": [1.25, 2.5, 7.75], "median_ms": 2.5})
        self.write("data/wrong.json", {"samples_ms": [1.25, 2.5, 7.75], "median_ms": 1.75})
        self.assertIn("1 verified", self.command(*program, "data/right.json"))
        self.assertIn("[stats/median]", self.command(*program, "data/wrong.json", exit=1))
        self.command(*program, "data/absent.json", exit=2)
