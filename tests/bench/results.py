"""The receipt of a benchmark run, in a shape that benchaudit verifies with no configuration."""
import os
import platform
import re
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence


@dataclass
class Case:
    work: str
    peer: str
    samples: list[float]
    peer_samples: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    @property
    def peer_median(self) -> float:
        return statistics.median(self.peer_samples)

    @property
    def speedup(self) -> float:
        return self.peer_median / self.median


def source_state() -> dict[str, object]:
    """Nothing outside a git checkout."""
    def git(*words: str) -> str:
        return subprocess.run(["git", *words], cwd=Path(__file__).parent, capture_output=True, text=True).stdout.strip()

    commit = git("rev-parse", "HEAD")
    return {"commit": commit, "dirty": bool(git("status", "--porcelain", "--untracked-files=no"))} if commit else {}


def receipt(cases: Sequence[Case]) -> dict[str, object]:
    processor = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        **source_state(),
        "machine": {"cpu": processor[1] if processor else platform.machine(), "cores": len(os.sched_getaffinity(0)),
                    "os": platform.freedesktop_os_release()["PRETTY_NAME"], "python": platform.python_version()},
        "limitations": ["One machine, with a warm file cache.", "Replays are off, and benchaudit uses every core."],
        "cases": [{"name": f"{case.work}, against {case.peer}",
                   "baseline": {"samples_s": case.peer_samples, "median_s": case.peer_median},
                   "candidate": {"samples_s": case.samples, "median_s": case.median},
                   "speedup": case.speedup} for case in cases],
    }
