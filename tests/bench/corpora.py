"""Generates honest receipts and manifests for the benchmarks. Every value comes from a seeded generator."""
import hashlib
import json
import random
import statistics
from pathlib import Path
from typing import Any, Callable

Json = dict[str, Any]
WORDS = "alpha birch cedar delta ember fjord grove heath inlet jetty knoll larch".split()


def timings(rng: random.Random, count: int) -> list[float]:
    centre = 10 ** rng.uniform(-4, 0)
    return [centre * rng.gauss(1, 0.01) for _ in range(count)]


def envelope(rng: random.Random, body: Json) -> Json:
    return {
        "schema_version": 1,
        "created_at": f"2031-0{rng.randint(1, 9)}-1{rng.randint(0, 9)}T08:00:00Z",
        "machine": {"cpu": "8-core x86-64", "os": "Linux 6.1", "memory_gb": 32},
        **body,
        "limitations": ["One machine and one compiler were measured."],
    }


def sample_blocks(rng: random.Random, rows: int = 40, samples: int = 3) -> Json:
    """Many small blocks of samples with their median and extremes."""
    def block() -> Json:
        values = timings(rng, samples)
        return {"samples": values, "median": statistics.median(values), "minimum": min(values), "maximum": max(values)}

    cases = [{"case": f"case-{row}", "repetitions": samples, **{f"{word}_seconds": block() for word in WORDS[:9]}}
             for row in range(rows)]
    return envelope(rng, {"case_count": rows, "cases": cases})


def wide_table(rng: random.Random, rows: int = 270) -> Json:
    """Summaries without samples, with derived columns."""
    table = []
    for row in range(rows):
        width, height, median = 2 ** (row // 3 % 9), 390 * (1 + row // 27), timings(rng, 1)[0]
        table.append({"backend": WORDS[row % 3], "width": width, "height": height, "elements": width * height,
                      "median_s": median, "ci_lo": median * rng.uniform(0.97, 1), "ci_hi": median * rng.uniform(1, 1.03),
                      "elements_per_s": width * height / median, "reps": 5, "precision": "fp64",
                      "peak_rss_mb": round(rng.uniform(900, 3000), 6)})
    return envelope(rng, {"rows": table})


def paired_arms(rng: random.Random, rows: int = 100) -> Json:
    """A baseline and a candidate in each row, with a speedup."""
    def arm(scale: float) -> Json:
        values = [scale * rng.gauss(1, 0.005) for _ in range(7)]
        return {"times_ms": values, "median_ms": statistics.median(values), "peak_rss_bytes": rng.randrange(1 << 20) * 1024}

    table = []
    for row in range(rows):
        scale = rng.uniform(5, 500)
        baseline, candidate = arm(scale), arm(scale / rng.uniform(1.2, 2))
        table.append({"workload": f"{WORDS[row % 10]}-{row // 10}", "baseline": baseline, "candidate": candidate,
                      "speedup": baseline["median_ms"] / candidate["median_ms"]})
    return envelope(rng, {"config": {"repeats": 7, "warmup": 2}, "results": table})


def record_columns(rng: random.Random, rows: int = 40) -> Json:
    """Statistics over the columns of a list of records."""
    cases = []
    for row in range(rows):
        trials = [{"trial": index, "exit_code": 0, "tokens": 256, "wall_s": wall, "tokens_per_sec": 256 / wall,
                   "first_token_ms": 40 * rng.gauss(1, 0.01)} for index, wall in enumerate(timings(rng, 8))]
        walls = [trial["wall_s"] for trial in trials]
        cases.append({"name": f"model-{row}", "status": "ok", "mean_wall_s": statistics.fmean(walls),
                      "stddev_wall_s": statistics.stdev(walls), "median_wall_s": statistics.median(walls),
                      "median_first_token_ms": statistics.median(t["first_token_ms"] for t in trials), "trials": trials})
    return envelope(rng, {"cases": cases})


def summary_map(rng: random.Random, rows: int = 40) -> Json:
    """A map of maps of summaries, with no samples."""
    def cell() -> Json:
        values = timings(rng, 5)
        return {"status": "ok", "rss": rng.randrange(500, 9000) * 4096, "mean": statistics.fmean(values),
                "stddev": statistics.stdev(values), "min": min(values), "max": max(values)}

    return envelope(rng, {"cases": {f"program-{row}": {word: cell() for word in WORDS} for row in range(rows)}})


SHAPES: list[Callable[[random.Random], Json]] = [sample_blocks, wide_table, paired_arms, record_columns, summary_map]


def write_json(path: Path, content: Json) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.write_text(json.dumps(content, indent=2))


def write_archive(folder: Path, megabytes: float) -> int:
    """Distinct receipts of about 100 kB, of each shape in turn. Returns how many."""
    rng, written, count = random.Random(1), 0, 0
    while written < megabytes * 1e6:
        written += write_json(folder / f"run-{count // 100}" / f"receipt-{count}.json", SHAPES[count % len(SHAPES)](rng))
        count += 1
    return count


def write_small_receipts(folder: Path, count: int) -> None:
    rng = random.Random(2)
    for index in range(count):
        write_json(folder / f"run-{index // 1000}" / f"receipt-{index}.json", paired_arms(rng, 2))


def write_manifest(folder: Path, files: int, size: int) -> None:
    """`files` random files below data/, listed in SHA256SUMS and, for hashdeep, in known.hashdeep."""
    rng = random.Random(3)
    sums, known = [], ["%%%% HASHDEEP-1.0\n%%%% size,sha256,filename\n"]
    for index in range(files):
        name, content = f"data/{index // 1000}/{index}.bin", rng.randbytes(size)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        digest = hashlib.sha256(content).hexdigest()
        sums.append(f"{digest}  {name}\n")
        known.append(f"{size},{digest},{name}\n")
    (folder / "SHA256SUMS").write_text("".join(sums))
    (folder / "known.hashdeep").write_text("".join(known))
