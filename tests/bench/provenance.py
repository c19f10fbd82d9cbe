#!/usr/bin/python3
"""Times `check --changed` against a full audit, and `history` against the number of commits.

    tests/bench/provenance.py build/benchaudit
"""
import argparse
import hashlib
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

Files = Iterable[tuple[str, str]]


def receipt(seed: int, cases: int, source: str) -> str:
    """About 0.5 kB for each case. It pins the source file."""
    chance = random.Random(seed)
    rows = []
    for case in range(cases):
        samples = [round(chance.gauss(10 + case, 0.2), 6) for _ in range(31)]
        rows.append({"name": f"case-{case}", "repetitions": len(samples), "samples_ms": samples,
                     "median_ms": statistics.median(samples), "mean_ms": statistics.fmean(samples), "min_ms": min(samples)})
    return json.dumps({"source_sha256": {"src/kernel.c": hashlib.sha256(source.encode()).hexdigest()}, "cases": rows})


def make_repository(path: Path, commits: Iterable[Files]) -> None:
    subprocess.run(["git", "init", "-q", "-b", "main", path], check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=path, stdin=subprocess.PIPE, text=True) as importer:
        for number, files in enumerate(commits):
            importer.stdin.write(f"commit refs/heads/main\ncommitter Test <test@example.invalid> {1_700_000_000 + number} +0000\ndata 3\nRun\n")
            for name, content in files:
                importer.stdin.write(f"M 644 inline {name}\ndata {len(content)}\n{content}\n")
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=path, check=True)
    # Git must hash every file that is as new as its index. A checkout is seldom that young.
    time.sleep(1.1)
    subprocess.run(["git", "update-index", "-q", "--really-refresh", "--force-write-index"], cwd=path, check=True)


def timed(command: list[str], folder: Path, runs: int) -> tuple[float, dict]:
    """The least time of `runs`, and the JSON that the command prints."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        run = subprocess.run([*command, "--format", "json"], cwd=folder, stdout=subprocess.PIPE, check=True)
        times.append(time.perf_counter() - start)
    return min(times), json.loads(run.stdout)


def changed_rows(options: argparse.Namespace, folder: Path) -> Iterator[tuple[str, float, str, float, float, str]]:
    def archive() -> Files:
        yield "src/kernel.c", "source"
        for number in range(options.receipts):
            yield f"results/run-{number:05}.json", receipt(number, options.cases, "source")

    make_repository(folder, [archive()])
    edited = folder / "results/run-00000.json"
    edited.write_text(receipt(-7, options.cases, "source"))
    full, everything = timed([options.binary, "check"], folder, options.runs)
    changed, one = timed([options.binary, "check", "--changed", "main"], folder, options.runs)
    assert (len(everything["receipts"]), len(one["receipts"])) == (options.receipts, 1)
    yield (f"`--changed`, 1 of {options.receipts:,} receipts of {edited.stat().st_size / 1000:.0f} kB", changed,
           "the full audit", full, full / changed, "at least 5x faster")


def history_rows(options: argparse.Namespace, folder: Path) -> Iterator[tuple[str, float, str, float, float, str]]:
    def commits(count: int) -> Iterator[Files]:
        # The source moves on in every commit, so each second audit has to search the history for it.
        for number in range(count):
            source = [("src/kernel.c", f"source {number}")]
            yield source if number % 2 else [*source, ("results/run.json", receipt(number, 4, f"source {number}"))]

    seconds = []
    for count in (options.commits // 10, options.commits):
        make_repository(folder / str(count), commits(count))
        took, report = timed([options.binary, "history", "results/run.json"], folder / str(count), options.runs)
        assert len(report["receipts"][0]["commits"]) >= count // 2
        seconds.append(took)
    yield (f"`history`, {options.commits:,} commits", seconds[1], f"{options.commits // 10:,} commits", seconds[0],
           seconds[1] / seconds[0], "at most 12x the time")


def folder_rows(options: argparse.Namespace, folder: Path) -> Iterator[tuple[str, float, str, float, float, str]]:
    def commits(count: int) -> Iterator[Files]:
        for number in range(count):
            yield [("src/kernel.c", f"source {number}"), (f"results/run-{number:05}.json", receipt(number, 4, f"source {number}"))]

    seconds = []
    for count in (options.commits // 100, options.commits // 10):
        make_repository(folder / str(count), commits(count))
        took, report = timed([options.binary, "history", "results"], folder / str(count), options.runs)
        assert len(report["receipts"]) == count
        seconds.append(took)
    yield (f"`history` of a folder, {options.commits // 10:,} commits and receipts", seconds[1], f"{options.commits // 100:,} of each",
           seconds[0], seconds[1] / seconds[0], "at most 12x the time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("--receipts", type=int, default=10_000)
    parser.add_argument("--cases", type=int, default=40, help="in each receipt")
    parser.add_argument("--commits", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print("| Work | Time | Against | Time | Ratio | Target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, GIT_CONFIG_NOSYSTEM="1")
        for rows in (changed_rows, history_rows, folder_rows):
            for work, took, peer, peer_took, ratio, target in rows(options, Path(scratch) / rows.__name__):
                print(f"| {work} | {took:.3f} s | {peer} | {peer_took:.3f} s | {ratio:.1f}x | {target} |", flush=True)


if __name__ == "__main__":
    main()
