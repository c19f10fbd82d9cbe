"""Times audits beside their peers, and measures their memory. Prints Markdown tables, and can write a receipt."""
import argparse
import hashlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, Sequence

import corpora
import results

Command = Sequence[str | Path]
PARSE_ALL = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.json"):
    with open(path, "rb") as file:
        json.load(file)
"""
PARSE_NAMED = """
import json, sys
for path in sys.argv[1:]:
    with open(path, "rb") as file:
        json.load(file)
"""
SPEED_HEADER = "| Work | benchaudit | Peer | Peer's time | Speed-up |\n|---|---|---|---|---|"


def samples(commands: Sequence[Command], folder: Path, repeats: int, statuses: Sequence[int] = (0,)) -> list[list[float]]:
    """The seconds of each run of each command. They take turns, after one round that warms the cache.

    `statuses` are those that the first command may end with; the others must succeed."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(repeats + 1):
        for command, own in zip(commands, times):
            start = time.perf_counter()
            run = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL)
            own.append(time.perf_counter() - start)
            if run.returncode not in (statuses if command is commands[0] else (0,)):
                sys.exit(f"{command[0]} ended with status {run.returncode}")
    return [own[1:] for own in times]


def seconds(commands: Sequence[Command], folder: Path, repeats: int) -> list[float]:
    return [statistics.median(own) for own in samples(commands, folder, repeats)]


def python_parses(path: Path) -> bool:
    try:
        json.loads(path.read_bytes())
    except (OSError, ValueError):
        return False
    return True


def peak_megabytes(command: Command, folder: Path) -> float:
    # Through time(1): a child of this process would start with this process's own peak.
    run = subprocess.run(["/usr/bin/time", "-f", "%M", *command], cwd=folder, stdout=subprocess.DEVNULL,
                         stderr=subprocess.PIPE, text=True, check=True)
    return int(run.stderr.split()[-1]) * 1024 / 1e6


def show(duration: float) -> str:
    return f"{duration * 1e3:.1f} ms" if duration < 0.1 else f"{duration:.2f} s"


class Benchmarks:
    def __init__(self, binary: Path, scratch: Path, scale: float, folders: Sequence[Path]) -> None:
        self.check: list[str | Path] = [binary, "check", "--no-replay"]
        self.scratch = scratch
        self.scale = scale
        self.folders = folders
        self.cases: list[results.Case] = []

    def folder(self, name: str) -> Path:
        (self.scratch / name).mkdir()
        return self.scratch / name

    def compare(self, work: str, folder: Path, ours: Command, peers: dict[str, Command], repeats: int = 5,
                statuses: Sequence[int] = (0,)) -> None:
        own, *theirs = samples([ours, *peers.values()], folder, repeats, statuses)
        for peer, times in zip(peers, theirs):
            case = results.Case(work, peer, own, times)
            self.cases.append(case)
            print(f"| {work} | {show(case.median)} | {peer} | {show(case.peer_median)} | {case.speedup:.2f}x |", flush=True)

    def json_receipts(self, folder: Path) -> list[Path]:
        """What a walk audits as JSON and Python can parse too."""
        run = subprocess.run([*self.check, "--format", "json"], cwd=folder, stdout=subprocess.PIPE)
        if run.returncode not in (0, 1):
            sys.exit(f"{folder} could not be audited")
        found = [folder / receipt["path"] for receipt in json.loads(run.stdout)["receipts"] if receipt["format"] == "json"]
        return [path for path in found if python_parses(path)]

    def real(self) -> None:
        """Both sides are given the same files by name. They stay in place, so the audit also reads their evidence."""
        paths = [path for folder in self.folders for path in self.json_receipts(folder)]
        if not paths:
            sys.exit("the folders hold no JSON receipt")
        top = Path(os.path.commonpath(self.folders))
        names = [f"./{path.relative_to(top)}" for path in paths]
        megabytes = sum(path.stat().st_size for path in paths) / 1e6
        self.compare(f"Full audit of {len(paths):,} real JSON receipts, {megabytes:.3g} MB", top, [*self.check, *names],
                     {"Python `json.load`, parsing only": [sys.executable, "-c", PARSE_NAMED, *names]},
                     repeats=11, statuses=(0, 1))

    def speed(self) -> None:
        folder = self.folder("archive")
        count = corpora.write_archive(folder, 200 * self.scale)
        self.compare(f"Full audit of {200 * self.scale:.0f} MB in {count:,} generated receipts", folder, self.check,
                     {"Python `json.load`, parsing only": [sys.executable, "-c", PARSE_ALL, "."]})
        one = folder / "run-0" / "receipt-0.json"
        self.compare(f"One receipt of {one.stat().st_size / 1e3:.0f} kB, whole process", folder, [*self.check, one],
                     {"Python, starting and parsing": [sys.executable, "-c", PARSE_NAMED, one]}, repeats=100)

    def manifests(self) -> None:
        peers: dict[str, Command] = {
            "`rhash --check`": ["rhash", "--sha256", "--check", "--skip-ok", "SHA256SUMS"],
            "`sha256sum -c`": ["sha256sum", "--quiet", "-c", "SHA256SUMS"],
            "`hashdeep -a`": ["hashdeep", "-c", "sha256", "-r", "-l", "-a", "-k", "known.hashdeep", "data"],
        }
        for files, size in [(64, int(1e9 * self.scale) // 64), (int(50_000 * self.scale), 4000)]:
            folder = self.folder(f"manifest-{files}")
            corpora.write_manifest(folder, files, size)
            self.compare(f"Manifest of {files:,} files, {files * size / 1e6:,.0f} MB", folder,
                         [*self.check, "SHA256SUMS"], peers, repeats=3)

    def growth(self) -> None:
        def receipt(make: Callable[[random.Random, int], corpora.Json]) -> Callable[[Path, int], object]:
            return lambda folder, size: corpora.write_json(folder / "receipt.json", make(random.Random(4), size))

        print("\n| Ten times the | From | Time | Time at 10x | Growth |\n|---|---|---|---|---|")
        for name, size, target, write in [
            ("receipts", 2000, ".", corpora.write_small_receipts),
            ("rows", 5000, ".", receipt(corpora.paired_arms)),
            ("samples", 20_000, ".", receipt(lambda rng, size: corpora.sample_blocks(rng, 1, size))),
            ("manifest entries", 5000, "SHA256SUMS", lambda folder, size: corpora.write_manifest(folder, size, 400)),
        ]:
            size = int(size * self.scale)
            folders = [self.folder(f"{name}-{factor}") for factor in (1, 10)]
            for folder, factor in zip(folders, (1, 10)):
                write(folder, size * factor)
            small, large = seconds([[*self.check, folder / target] for folder in folders], self.scratch, 5)
            print(f"| {name} | {size:,} | {show(small)} | {show(large)} | {large / small:.1f}x |", flush=True)

    def memory(self) -> None:
        print("\n| Work | Peak memory |\n|---|---|")
        folder, size, digest, zeros = self.folder("artifact"), int(10_000 * self.scale), hashlib.sha256(), bytes(10**6)
        for _ in range(size):
            digest.update(zeros)
        (folder / "SHA256SUMS").write_text(f"{digest.hexdigest()}  sparse.bin\n")
        (folder / "sparse.bin").touch()
        os.truncate(folder / "sparse.bin", size * len(zeros))
        print(f"| Hashing a {size / 1e3:g} GB artifact | {peak_megabytes(self.check, folder):.0f} MB |")
        shapes: list[tuple[Callable[..., corpora.Json], int]] = [(corpora.sample_blocks, 20_000), (corpora.wide_table, 140_000)]
        for shape, rows in shapes:
            folder = self.folder(shape.__name__)
            size = corpora.write_json(folder / "receipt.json", shape(random.Random(5), int(rows * self.scale)))
            peak = peak_megabytes(self.check, folder)
            print(f"| One receipt of {size / 1e6:.0f} MB ({shape.__name__.replace('_', ' ')}) "
                  f"| {peak:.0f} MB, {peak * 1e6 / size:.1f}x its size |")
        folder, count = self.folder("many"), int(100_000 * self.scale)
        corpora.write_small_receipts(folder, count)
        print(f"| {count:,} receipts, JSON report | {peak_megabytes([*self.check, '--format', 'json'], folder):.0f} MB |")


def main() -> None:
    parts = ["real", "speed", "manifests", "growth", "memory"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("--scale", type=float, default=1, help="a fraction of the full sizes, for a quick look")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--receipts", type=lambda path: Path(path).resolve(), nargs="+", default=[], metavar="FOLDER",
                        help="folders of real receipts, for the part `real`")
    parser.add_argument("--output", type=Path, help="write every comparison, with its raw samples, to this JSON receipt")
    options = parser.parse_args()
    chosen = [part for part in parts if part in (options.only or parts[0 if options.receipts else 1:])]
    cases: list[results.Case] = []
    if chosen[0] in parts[:3]:
        print(SPEED_HEADER)
    for part in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            benchmarks = Benchmarks(options.binary, Path(scratch), options.scale, options.receipts)
            getattr(benchmarks, part)()
            cases += benchmarks.cases
    if options.output:
        options.output.write_text(json.dumps(results.receipt(cases), indent=1) + "\n")


if __name__ == "__main__":
    main()
