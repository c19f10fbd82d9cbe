"""What the pattern search reports, and the honest exceptions that it must pass over."""
import random

from support import Scenario, findings


def phases(count: int = 12, seed: int = 1) -> list[dict]:
    rng = random.Random(seed)
    parts = [(round(rng.uniform(1, 50), 4), round(rng.uniform(1, 50), 4)) for _ in range(count)]
    return [{"name": f"case{i}", "setup": a, "solve": b, "whole": round(a + b, 4)} for i, (a, b) in enumerate(parts)]


class Patterns(Scenario):
    def audit(self, content):
        self.write("r.json", content)
        return self.check("r.json")["r.json"]

    def breaks(self, content):
        return findings(self.audit(content), "pattern/")

    def verified(self, content):
        checks = self.audit(content)["checks"]
        return [c["pointer"] for c in checks if c["rule"].startswith("pattern/") and c["status"] == "verified"]

    def test_a_break_names_the_formula_its_support_and_every_operand(self):
        rows = phases()
        rows[4] |= {"setup": 10.5, "solve": 20.25, "whole": 40.75}
        [found] = self.breaks(rows)
        self.assertEqual((found["rule"], found["severity"], found["pointer"]), ("pattern/formula", "warning", "/4/whole"))
        self.assertEqual(found["message"],
                         "`whole` is 40.75, but setup + solve = 10.5 + 20.25 = 30.75; this holds for 11 of 12 like values")
        self.assertEqual(found["related"], ["/4/setup", "/4/solve"])

    def test_rows_that_keep_a_formula_are_verified_once(self):
        self.assertEqual(self.verified(phases()), [f"/{i}/whole" for i in range(12)])

    def test_short_lists_of_like_rows_are_pooled(self):
        rows = phases()
        rows[7]["whole"] += 5
        [found] = self.breaks({"small": rows[:3], "medium": rows[3:6], "large": rows[6:9], "huge": rows[9:]})
        self.assertEqual(found["pointer"], "/large/1/whole")

    def test_too_few_rows_or_digits_show_nothing(self):
        few = phases(2)
        coarse = [{"x": i % 3 + 1, "y": i % 2 + 1, "z": i % 3 + i % 2 + 2} for i in range(30)]
        constant = [{"x": 1.2345, "y": 1.2345} for _ in range(30)]
        for rows, key in ((few, "whole"), (coarse, "z"), (constant, "y")):
            self.assertEqual(self.verified(rows), [])
            rows[1][key] += 1
            self.assertEqual(self.breaks(rows), [])

    def test_the_least_number_of_rows_is_a_threshold(self):
        rows = phases()
        rows[2]["whole"] += 1
        self.write("benchaudit.toml", "[thresholds]\npattern_min_rows = 13\n")
        self.assertEqual(self.breaks(rows), [])

    def test_a_formula_that_many_rows_break_is_no_pattern(self):
        rows = phases(20)
        for row in rows[::4]:
            row["whole"] += 1.5
        self.assertEqual((self.breaks(rows), self.verified(rows)), ([], []))

    def test_two_breaks_in_a_long_table_are_both_named(self):
        rows = phases(40)
        rows[3]["whole"] += 1
        rows[30]["solve"] += 2
        self.assertEqual([f["pointer"] for f in self.breaks(rows)], ["/3/whole", "/30/whole"])

    def test_a_row_of_another_kind_is_excused(self):
        for usual, special in (({"retries": 0}, {"retries": 2}), ({}, {"teardown": 1.0}), ({}, {"name": "total"}),
                               ({}, {"whole": 0})):
            with self.subTest(special):
                rows = [row | usual for row in phases()]
                rows[-1]["whole"] += 1
                rows[-1] |= special
                self.assertEqual(self.breaks(rows), [])

    def test_habits_are_not_identities(self):
        rng = random.Random(2)
        sizes = [rng.randint(1001, 99999) for _ in range(20)]
        times = [rng.uniform(1, 500) for _ in range(20)]
        tables = {
            "as many passed as ran": ([{"ran": n, "passed": n} for n in sizes], "passed", sizes[7] - 1),
            "square shapes": ([{"m": 2**i, "n": 2**i} for i in range(4, 24)], "n", 64),
            "few samples": ([{"p99": t, "max": t} for t in times], "max", times[7] + 1),
            "ranked arms": ([{"c_ms": t, "rust_ms": t * rng.uniform(1.01, 1.1), "go_ms": t * rng.uniform(1.2, 1.3)}
                             for t in times], "rust_ms", times[7] * 0.9),
            "the best arm": ([{"cpu": t * rng.uniform(2, 3), "gpu": t, "best": t} for t in times], None, None),
        }
        tables["the best arm"][0][7] |= {"cpu": 0.12345, "best": 0.12345}
        for name, (rows, key, value) in tables.items():
            with self.subTest(name):
                if key:
                    rows[7][key] = value
                self.assertEqual(self.breaks(rows), [])

    def test_large_whole_numbers_do_not_show_a_difference_of_one(self):
        rows = [{"one": v, "other": v} for v in (1230307, 30, 411, 98123, 7712, 0.140567)]
        rows[5]["other"] += 1
        self.assertEqual([f for f in self.breaks(rows) if " - 1" in f["message"]], [])

    def test_small_sibling_tables_are_pooled(self):
        cases = [{"id": i, "runs": phases(3, seed=i)} for i in range(5)]
        cases[3]["runs"][1]["whole"] += 1
        self.assertEqual([f["pointer"] for f in self.breaks(cases)], ["/3/runs/1/whole"])

    def test_named_bounds_need_few_rows_and_verify_nothing(self):
        rows = [{"estimate_ms": t, "ci_lo": t * (0.9 + t / 999), "ci_hi": t * (1.1 - t * t / 9999)}
                for t in (1.25, 7.5, 3.125, 19.5, 11.75, 2.25, 5.5, 14.25)]
        self.assertEqual(self.verified(rows), [])
        rows[2]["estimate_ms"] = 4.125
        self.assertEqual([(f["rule"], f["pointer"]) for f in self.breaks(rows)], [("pattern/order", "/2/estimate_ms")])

    def test_a_summary_is_joined_on_several_keys_and_a_filter(self):
        rng = random.Random(4)
        runs = [{"kernel": kernel, "size": size, "device": device, "took": rng.uniform(1, 9)}
                for kernel in ("scan", "sort", "fold") for size in (64, 128, 256) for device in ("cpu", "gpu")]
        summary = [{"kernel": r["kernel"], "size": r["size"], "on_cpu": r["took"]} for r in runs if r["device"] == "cpu"]
        summary[5]["on_cpu"] *= 1.03
        [found] = self.breaks({"runs": runs, "summary": summary})
        self.assertEqual((found["rule"], found["pointer"], found["related"]),
                         ("pattern/repeated", "/summary/5/on_cpu", ["/runs/10/took"]))

    def test_a_rounded_copy_is_joined_through_map_keys(self):
        runs = phases()
        headline = {row["name"]: {"shown": round(row["solve"], 2)} for row in runs}
        headline["case6"]["shown"] += 0.5
        self.assertEqual([f["pointer"] for f in self.breaks({"runs": runs, "headline": headline})], ["/headline/case6/shown"])

    def test_two_runs_of_the_same_cases_may_differ_in_one_result(self):
        first = phases()
        second = [row | {"solve": other["solve"], "whole": round(row["setup"] + other["solve"], 4)}
                  for row, other in zip(first, phases(seed=5))]
        second[3] |= {"setup": second[3]["setup"] + 1, "whole": round(second[3]["whole"] + 1, 4)}
        self.assertEqual(self.breaks({"monday": first, "tuesday": second}), [])

    def test_a_flag_follows_a_comparison_unless_the_call_is_close(self):
        rows = [row | {"wins": row["setup"] < row["solve"]} for row in phases(60)]
        self.assertEqual(self.breaks(rows), [])
        wins = sorted((i for i, row in enumerate(rows) if row["wins"]), key=lambda i: rows[i]["solve"] / rows[i]["setup"])
        for index, expected in ((wins[0], []), (wins[-1], [("pattern/flag", f"/{wins[-1]}/wins")])):
            rows[index]["wins"] = False
            self.assertEqual([(f["rule"], f["pointer"]) for f in self.breaks(rows)], expected)
            rows[index]["wins"] = True

    def test_a_wide_table_is_searched_to_its_last_columns(self):
        rng = random.Random(6)
        rows = [{f"m{c}": rng.uniform(1, 9) for c in range(200)} | row for row in phases()]
        rows[1]["whole"] += 1
        self.assertEqual([f["pointer"] for f in self.breaks(rows)], ["/1/whole"])
