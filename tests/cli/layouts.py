"""One benchmark's requests, stored in each way that projects store them, with each kind of claim made about them."""
import csv
import io
import json
import random
import statistics
from typing import Callable, NamedTuple

from support import Scenario

ARITHMETIC = ("stats/", "count/", "derived/", "pattern/")
SILENT, WARNING, ERROR = range(3)
NAMES = "login search upload export signup browse delete rename invite report logout resume".split()


def requests(rng):
    passed = [True] * 8 + [False] * 4
    rng.shuffle(passed)
    return [{"name": name, "latency_ms": round(rng.uniform(20, 90), 3), "tokens": rng.randint(200, 900),
             "elapsed_s": round(rng.uniform(1, 4), 4), "correct": correct} for name, correct in zip(NAMES, passed)]


def column(rows, key):
    return [row[key] for row in rows]


class Kind(NamedTuple):
    key: str
    compute: Callable
    about: dict = {}  # What stands beside the value to say which row it repeats.


KINDS = {
    "statistic": Kind("median_latency_ms", lambda rows: round(statistics.median(column(rows, "latency_ms")), 4)),
    "sum": Kind("total_tokens", lambda rows: sum(column(rows, "tokens"))),
    "length": Kind("num_requests", len),
    "conditional-count": Kind("num_correct", lambda rows: sum(column(rows, "correct"))),
    "share": Kind("correct_rate", lambda rows: round(statistics.mean(column(rows, "correct")), 4)),
    "ratio-of-sums": Kind("tokens_per_second",
                          lambda rows: round(sum(column(rows, "tokens")) / sum(column(rows, "elapsed_s")), 3)),
    "copy": Kind("latency_ms", lambda rows: next(row["latency_ms"] for row in rows if row["name"] == "upload"),
                 {"name": "upload"}),
}


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def unnamed(row):
    return {key: value for key, value in row.items() if key != "name"}


# A layout gives the files of one case. The claim is in `{name}.json`, under `summary`.
def records(name, rows, summary):
    return {f"{name}.json": {"summary": summary, "requests": rows}}


def by_name(name, rows, summary):
    return {f"{name}.json": {"summary": summary, "requests": {row["name"]: unnamed(row) for row in rows}}}


def parallel_lists(name, rows, summary):
    return {f"{name}.json": {"summary": summary, "requests": {key: column(rows, key) for key in rows[0]}}}


def nested_rounds(name, rows, summary):
    rounds = [{"round": number + 1, "requests": rows[number * 4:number * 4 + 4]} for number in range(3)]
    return {f"{name}.json": {"summary": summary, "rounds": rounds}}


def raw_json_lines(name, rows, summary):
    return {f"{name}.json": {"summary": summary}, f"{name}-requests.jsonl": "".join(json.dumps(row) + "\n" for row in rows)}


def raw_csv(name, rows, summary):
    return {f"{name}.json": {"summary": summary}, f"{name}-requests.csv": as_csv(rows)}


def rolled_up(name, rows, summary):
    return {f"{name}.json": {"summary": summary}, **{f"requests/{name}-{row['name']}.json": row for row in rows}}


LAYOUTS = {"records": records, "map": by_name, "parallel-lists": parallel_lists, "nested-rounds": nested_rounds,
           "raw-jsonl": raw_json_lines, "raw-csv": raw_csv, "folder": rolled_up}
TWIN = "twin"
# The pairs that make no sense, and why. Every other pair is tested.
SENSELESS = {("copy", "nested-rounds"): "each round repeats the requests, so a name picks no one row to copy"}
PAIRS = [(kind, layout) for kind in KINDS for layout in [*LAYOUTS, TWIN] if (kind, layout) not in SENSELESS]


def scaled(value, factor):
    """A count stays whole, and is off by one at least."""
    if factor == 1 or not isinstance(value, int):
        return value if factor == 1 else round(value * factor, 4)
    return max(round(value * factor), value + 1) if factor > 1 else min(round(value * factor), value - 1)


class Case(NamedTuple):
    folder: str
    files: dict
    path: str
    pointer: str


def make_case(kind_name, layout, factor=1, seed=0, order=None, remarks=None):
    """The claim is `factor` times its true value. `order` shuffles the rows, and `remarks` are added to the receipt."""
    kind, name = KINDS[kind_name], f"{kind_name}-{layout}"
    rng = random.Random(f"{name} {seed}")
    # The name says nothing, so that no word in it binds or excuses the claim.
    stem = "".join(rng.choices("bcdfghjklmnpqrstvwxz", k=8))
    if layout == TWIN:
        table = [{"model": model, kind.key: kind.compute(requests(rng)[:rng.randint(5, 12)]), "peak_rss_kb": rng.randint(10**4, 10**5)}
                 for model in ("tiny", "small", "medium", "large", "huge")]
        wrong = table[2]
        if order:
            order.shuffle(table)
        twin = as_csv(table)
        wrong[kind.key] = scaled(wrong[kind.key], factor)
        files, pointer = {f"{stem}.json": {"results": table}, f"{stem}.csv": twin}, f"/results/{table.index(wrong)}/{kind.key}"
    else:
        rows = requests(rng)
        summary = {**kind.about, kind.key: scaled(kind.compute(rows), factor)}
        if order:
            order.shuffle(rows)
        files, pointer = LAYOUTS[layout](stem, rows, summary), f"/summary/{kind.key}"
    # A walk passes over a file in which nothing speaks of a benchmark.
    files[f"{stem}.json"].update({"benchmark": stem, "machine": "8-core x86-64", "wall_time_s": round(rng.uniform(100, 200), 2)}, **remarks or {})
    return Case(stem, files, f"{stem}/{stem}.json", pointer)


def alarms(receipt):
    """The warnings and errors about arithmetic."""
    return [f for f in receipt["findings"] if f["rule"].startswith(ARITHMETIC) and f["severity"] != "note"]


def loudness(found):
    return max((ERROR if f["severity"] == "error" else WARNING for f in found), default=SILENT)


def statuses(receipt, pointer):
    return {c["status"] for c in receipt["checks"] if c["pointer"] == pointer and c["rule"].startswith(ARITHMETIC)}


class Outcome(NamedTuple):
    statuses: set
    loudness: int  # Of the findings at the claim.
    alarms: list  # In any file of the case.


def outcome(case, report):
    own = report[case.path]
    everywhere = [f["message"] for path, receipt in report.items() if path.startswith(case.folder + "/") for f in alarms(receipt)]
    return Outcome(statuses(own, case.pointer), loudness(f for f in alarms(own) if f["pointer"] == case.pointer), everywhere)


class LayoutScenario(Scenario):
    def lay_out(self, **options):
        """Writes every pair under a new root. No two share a folder or a name, since like files support each other."""
        root = self.dir / str(len(list(self.dir.iterdir())))
        cases = {pair: make_case(*pair, **options) for pair in PAIRS}
        for case in cases.values():
            for name, content in case.files.items():
                self.write(root / case.folder / name, content)
        return root, cases

    def audit(self, **options):
        root, cases = self.lay_out(**options)
        report = self.check(".", cwd=root)
        return {pair: outcome(case, report) for pair, case in cases.items()}
