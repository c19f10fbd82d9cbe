"""Receipts of a small benchmark, for scenarios that compare two runs."""
import statistics

NOISE = (1.0, 0.991, 1.013, 0.984, 1.022, 0.996, 1.007)


def timed(median: float, count: int = 7) -> list[float]:
    return [round(median * factor, 4) for factor in NOISE[:count]]


def case(name: str, median: float, count: int = 7) -> dict:
    samples = timed(median, count)
    return {"name": name, "samples_ms": samples, "median_ms": statistics.median(samples)}


def run(day: int, **medians: float) -> dict:
    return {"date": f"2024-03-{day:02}T10:00:00Z", "cases": [case(name, median) for name, median in medians.items()]}
