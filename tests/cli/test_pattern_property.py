"""Seeded tables with random names and identities: every planted break is found, and nothing else."""
import random
import statistics
import string
from collections.abc import Callable

from support import Scenario, findings

SEED = 20240611
TABLES_PER_KIND = 12

Row = dict[str, object]
# Each takes b, c and a constant k, and gives a.
FORMULAS: dict[str, Callable[[float, float, float], float]] = {
    "copy": lambda b, c, k: b,
    "multiple": lambda b, c, k: k * b,
    "product": lambda b, c, k: b * c,
    "quotient": lambda b, c, k: k * b / c,
    "sum": lambda b, c, k: b + c,
    "midpoint": lambda b, c, k: (b + c) / 2,
    "drop": lambda b, c, k: 1 - b / c,
    "inverse drop": lambda b, c, k: 1 - 1 / b,
}
STATISTICS = {"mean": statistics.mean, "median": statistics.median, "min": min, "max": max, "total": sum,
              "deviation": statistics.stdev, "length": len}
KINDS = [*FORMULAS, *STATISTICS, "repeated"]


class Table:
    """A receipt with one table of `kind`, or of unrelated columns if that is None."""

    def __init__(self, rng: random.Random, kind: str | None):
        self.rng, self.kind = rng, kind
        names = set()
        while len(names) < 14:
            names.add("".join(rng.choices(string.ascii_lowercase, k=rng.randint(6, 9))))
        self.a, self.b, self.c, self.label, self.key, self.other, *noise = rng.sample(sorted(names), 14)
        self.digits = rng.choice([None, None, 4, 6])
        self.k = rng.choice([1000, 0.5, 60, 1 / 1024 * 1000, rng.uniform(2, 50)])
        scales = {name: 10 ** rng.randint(0, 4) for name in noise[: rng.randint(0, 8)]}
        columns = [self.a, self.b, self.c, *scales]
        rng.shuffle(columns)
        count = rng.choice([20, 30, 60, 200] if kind == "length" else [8, 12, 20, 60, 200])
        if self.digits == 4:
            count = max(count, 12)  # Fewer rows of so few digits could agree by chance.
        self.rows = []
        for index in range(count):
            values = {name: self.printed(rng.uniform(1, 9) * scale) for name, scale in scales.items()} | self.related()
            self.rows.append({self.label: f"case{index}"} | {name: values[name] for name in columns})
        self.source = [{self.label: row[self.label], self.b: row[self.a]} for row in rng.sample(self.rows, count)]
        self.as_map = rng.random() < 0.3

    def printed(self, value: float) -> float:
        return value if self.digits is None else round(value, self.digits)

    def related(self) -> Row:
        rng = self.rng
        b, c = rng.uniform(1.5, 90), rng.uniform(1.5, 90)
        if self.kind in STATISTICS:
            values = [self.printed(b * rng.uniform(0.5, 1.5)) for _ in range(rng.randint(3, 14))]
            return {self.a: self.printed(STATISTICS[self.kind](values)), self.b: values, self.c: self.printed(c)}
        a = FORMULAS[self.kind](b, c, self.k) if self.kind in FORMULAS else rng.uniform(1.5, 90)
        return {self.a: self.printed(a), self.b: self.printed(b), self.c: self.printed(c)}

    def plant(self) -> str:
        """Breaks one row, and returns the pointer to the changed value."""
        index = self.rng.randrange(len(self.rows))
        row = self.rows[index]
        if self.kind == "length":
            row[self.a] += 1
        else:
            row[self.a] = self.printed(row[self.a] + max(0.03 * abs(row[self.a]), 0.0137))
        return f"/{self.key}/{row[self.label] if self.as_map else index}/{self.a}"

    def receipt(self) -> Row:
        rows = {row[self.label]: row for row in self.rows} if self.as_map else self.rows
        return {self.other: self.source, self.key: rows} if self.kind == "repeated" else {self.key: rows}


class PatternProperties(Scenario):
    def audit(self, receipts):
        for name, receipt in receipts.items():
            self.write(name, receipt)
        report = self.check(*receipts)
        return {name: findings(report[name], ("pattern/", "derived/", "count/")) for name in receipts}

    def tables(self, kinds, count):
        rng = random.Random(SEED)
        return {f"{kind}-{i}.json".replace(" ", "-"): Table(rng, kind) for kind in kinds for i in range(count)}

    def test_each_planted_break_is_found_and_nothing_else(self):
        tables = self.tables(KINDS, TABLES_PER_KIND)
        planted = {name: table.plant() for name, table in tables.items()}
        for name, found in self.audit({name: table.receipt() for name, table in tables.items()}).items():
            with self.subTest(name):
                self.assertEqual([f["severity"] for f in found], ["warning"], found)
                self.assertIn(planted[name], [found[0]["pointer"], *found[0].get("related", [])])
                rows = len(tables[name].rows)
                self.assertIn(f"holds for {rows - 1} of {rows} like values", found[0]["message"])

    def test_clean_tables_draw_no_finding(self):
        found = self.audit({name: table.receipt() for name, table in self.tables(KINDS, TABLES_PER_KIND).items()})
        self.assertEqual({name: f for name, f in found.items() if f}, {})

    def test_random_tables_draw_no_finding_and_verify_nothing(self):
        tables = self.tables([None], 10 * TABLES_PER_KIND)
        for name, table in tables.items():
            self.write(name, table.receipt())
        for name, receipt in self.check(*tables).items():
            with self.subTest(name):
                self.assertEqual(findings(receipt, "pattern/"), [])
                self.assertEqual([c for c in receipt["checks"] if c["rule"].startswith("pattern/")], [])
