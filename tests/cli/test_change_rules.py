"""The `change` rules, and the recipe of docs/pre-merge.md."""
import copy
import re
import statistics

from repositories import GitScenario, alarms, sha256
from results import case, run, timed
from support import PROJECT, findings

FAILURES = {"failures": [{"case": "merge", "error": "timeout"}]}
REPLAY = {"kernel": "fir", "precision": "fp32", "parameters": {"n": 3, "taps": 2},
          "inputs": {"x": {"generator": "values", "values": [1, 2, 4]}, "h": {"generator": "values", "values": [1, 0.5]}},
          "claims": [{"output": "y", "statistic": "sum", "value": 8.5, "atol": 1e-7}, {"output": "y", "values": [1, 2.5, 5]}]}


def raw_rows(*medians):
    return "name,run,time_ms\n" + "".join(
        f"{name},{i},{ms}\n" for name, median in zip(("parse", "sort"), medians) for i, ms in enumerate(timed(median)))


def summary_rows(*medians):
    return "name,median_ms\n" + "".join(f"{name},{median}\n" for name, median in zip(("parse", "sort"), medians))


class Changing(GitScenario):
    def apply(self, files):
        self.git("reset", "-q", "--hard")
        self.git("clean", "-qfd")
        for name, content in files.items():
            if content is None:
                (self.dir / name).unlink()
            else:
                self.write(name, content)

    def raised(self, files):
        """The `change` rules that warn of or refute a change of these files."""
        self.apply(files)
        self.receipts = self.check("--changed", "main")
        return sorted({rule for receipt in self.receipts.values() for rule in alarms(receipt, "change")})

    def message(self, rule):
        return next(f["message"] for receipt in self.receipts.values() for f in findings(receipt, rule))


class Results(Changing):
    def setUp(self):
        super().setUp()
        self.commit("Measure", {"r.json": run(1, parse=10, sort=50)})

    def test_a_regression_must_be_significant_and_past_the_threshold(self):
        self.assertEqual(self.raised({"r.json": run(2, parse=11.5, sort=50)}), ["change/regression"])
        self.assertIn("parse median_ms goes from 10 to 11.5 (+15%", self.message("change"))
        self.assertEqual(self.raised({"r.json": run(2, parse=10.9, sort=20)}), [])
        noisy = {"name": "parse", "samples_ms": [9.1, 9.3, 9.5, 13.2, 14.1, 15.3, 16.2], "median_ms": 13.2}
        self.assertEqual(self.raised({"r.json": run(2) | {"cases": [noisy, case("sort", 50)]}}), [])

    def test_the_threshold_by_path(self):
        self.commit("Allow", {"noisy/r.json": run(1, parse=10), "benchaudit.toml":
                              '[thresholds]\nregression = 0.03\n[[results]]\npath = "noisy"\nregression = 0.5\n'})
        self.assertEqual(self.raised({"noisy/r.json": run(2, parse=14)}), [])
        self.assertEqual(self.raised({"noisy/r.json": run(2, parse=16)}), ["change/regression"])
        self.assertEqual(self.raised({"r.json": run(2, parse=10.5, sort=50)}), ["change/regression"])

    def test_mistakes_in_a_results_table(self):
        for table, mistake in [("regression = 0.5", "needs a `path`"), ('path = "a"\nsource = []', "`sources`")]:
            self.write("benchaudit.toml", f"[[results]]\n{table}\n")
            self.assertIn(mistake, self.run_tool("check", exit=2).stderr)

    def test_a_removed_case(self):
        self.assertEqual(self.raised({"r.json": run(2, parse=10)}), ["change/removed-case"])
        self.assertIn("`sort`", self.message("change"))
        self.assertEqual(self.raised({"r.json": run(2, sort=50, emit=3, parse=10)}), [])

    def test_fewer_samples(self):
        kept = timed(10)
        kept.remove(max(kept))
        trimmed = {"name": "parse", "samples_ms": kept, "median_ms": statistics.median(kept)}
        self.assertEqual(self.raised({"r.json": run(2) | {"cases": [trimmed, case("sort", 50)]}}), ["change/fewer-samples"])
        self.assertIn("drops the worst, 10.22", self.message("change"))
        self.assertEqual(self.raised({"r.json": run(2) | {"cases": [case("parse", 10.1, count=5), case("sort", 50)]}}), ["change/fewer-samples"])

    def test_a_timed_loop_may_take_a_few_samples_less(self):
        def loop(day, count):
            return run(day) | {"samples_ms": [10 + (i * 37 % 101) / 1000 + day / 1e4 for i in range(count)]}
        self.commit("Measure", {"r.json": loop(1, 200)})
        self.assertEqual(self.raised({"r.json": loop(2, 180)}), [])
        self.assertEqual(self.raised({"r.json": loop(2, 90)}), ["change/fewer-samples"])


class Files(Changing):
    def test_a_deleted_receipt(self):
        self.commit("Measure", {"good.json": run(1, parse=10), "old/bad.json": run(1, sort=50) | FAILURES,
                                "benchaudit.toml": 'exclude = ["scratch"]\n', "scratch/bad.json": run(1, hash=5) | FAILURES})
        self.assertEqual(self.raised({"good.json": None, "scratch/bad.json": None}), [])
        self.assertEqual(self.receipts, {})
        self.assertEqual(self.raised({"old/bad.json": None}), ["change/deleted-receipt"])
        receipt = self.receipts["old/bad.json"]
        self.assertEqual((receipt["verdict"], receipt["change"]["descent"], len(receipt["findings"])), ("incomplete", "deleted", 1))
        self.assertEqual(self.check("good.json", "--changed", "main"), {})
        self.assertEqual(self.raised({"old/bad.json": None, "scratch/hidden.json": run(1, sort=50) | FAILURES}), ["change/deleted-receipt"])

    def test_a_rename_keeps_the_failures_in_view(self):
        self.commit("Measure", {"a.json": run(1, sort=50) | FAILURES})
        for content, expected in [(run(1, sort=50) | FAILURES, []), (run(1, sort=50), ["provenance/dropped-disclosure"])]:
            self.assertEqual(self.raised({"a.json": None, "b.json": content}), [])
            self.assertEqual(alarms(self.receipts["b.json"], "provenance"), expected)

    def test_a_removed_raw_file(self):
        self.commit("Measure", {"a/summary.csv": summary_rows(10.25, 50.75), "a/raw.csv": raw_rows(10.25, 50.75),
                                "b/r.json": run(1, parse=10) | {"sha256": {"one.log": sha256("1")}}, "b/one.log": "1"})
        self.assertEqual(self.raised({"a/raw.csv": None}), ["change/removed-file", "change/unverified"])
        self.assertEqual(self.raised({"b/one.log": None, "b/r.json": run(2, parse=10)}), ["change/removed-file"])
        self.assertEqual(self.raised({"b/one.log": None, "b/two.log": "2", "b/r.json": run(2, parse=10) | {"sha256": {"two.log": sha256("2")}}}), [])

    def test_results_tied_to_sources(self):
        self.commit("Measure", {"bench/2024-03-01.json": run(1, parse=10), "bench/2024-03-02.json": run(2, parse=10.1), "bench/notes.txt": "",
                                "src/parse.c": "one", "benchaudit.toml": '[[results]]\npath = "bench"\nsources = ["src/*.c"]\n'})
        edit = {"src/parse.c": "two"}
        self.assertEqual(self.raised(edit), ["change/stale-results"])
        self.assertEqual(list(self.receipts), ["bench/2024-03-02.json"])
        self.assertEqual(self.raised(edit | {"bench/2024-03-01.json": run(1, parse=10) | {"note": "still valid"}}), ["change/stale-results"])
        self.assertEqual(self.raised(edit | {"bench/2024-03-03.json": run(3, parse=10.05)}), [])
        self.assertEqual(self.raised(edit | {"bench/2024-03-02.json": run(3, parse=10.05)}), [])
        self.assertEqual(self.raised({"src/README": "text"}), [])


class Proofs(Changing):
    def test_evidence_that_is_taken_away(self):
        self.commit("Measure", {"r.json": run(1, parse=10.25)})
        self.assertEqual(self.raised({"r.json": run(2) | {"cases": [{"name": "parse", "median_ms": 9.25}]}}), ["change/unverified"])

    def test_an_index_that_lags_behind_its_rows_is_a_warning(self):
        def index(*medians):
            return {"rows": [{"name": name, "median": median} for name, median in zip(("parse", "sort"), medians)]}
        self.commit("Measure", {"results/raw.csv": raw_rows(10.2517, 50.7531), "results/index.json": index(10.2517, 50.7531)})
        self.apply({"results/raw.csv": raw_rows(10.3517, 50.2531)})
        lagging = self.check("--changed", "main", exit=0)["results/index.json"]
        self.assertEqual([f["severity"] for f in findings(lagging, "change/broken-relation")], ["warning"])
        self.apply({"results/index.json": index(9.2517, 40.7531)})
        self.run_tool("check", "--changed", "main", exit=1)

    def test_a_relation_of_the_base_binds(self):
        def rows(day, drift, made_up=()):
            work = [(1234.5 + 321.7 * i, 3.217 + 1.371 * i * i + drift) for i in range(8)]
            return run(day) | {"elapsed_s": 4.321, "rows": [{"name": f"n{i}", "alpha": a, "beta": round(b, 3), "gamma": round(a / round(b, 3) * (1.05 + i / 50 if i in made_up else 1), 4)}
                                        for i, (a, b) in enumerate(work)]}
        self.commit("Measure", {"r.json": rows(1, 0)})
        self.assertEqual(self.raised({"r.json": rows(2, 0.013)}), [])
        for made_up in ([3], range(8)):
            self.assertEqual(self.raised({"r.json": rows(2, 0.013, made_up)}), ["change/broken-relation"])
            [error] = findings(self.receipts["r.json"], severity="error")
            self.assertEqual(error["count"], len(made_up))
            self.run_tool("check", exit=0)


class Replays(Changing):
    def setUp(self):
        super().setUp()
        self.commit("Measure", {"r.json": run(1, parse=10) | {"replay": REPLAY}})

    def edited(self, **fields):
        return self.raised({"r.json": run(2, parse=10.1) | {"replay": REPLAY | fields}})

    def test_an_honest_run(self):
        self.assertEqual(self.edited(precision="fp64", claims=[*reversed(REPLAY["claims"]), {"output": "y", "index": [0], "value": 1}]), [])

    def test_removed_claims(self):
        self.assertEqual(self.raised({"r.json": run(2, parse=10.1)}), ["change/removed-replay"])
        self.assertEqual(self.edited(claims=REPLAY["claims"][:1]), ["change/removed-replay"])

    def test_a_loosened_precision_or_tolerance(self):
        self.assertEqual(self.edited(precision="bf16"), ["change/loosened"])
        claims = copy.deepcopy(REPLAY["claims"])
        claims[0]["atol"] = 1e-5
        self.assertEqual(self.edited(claims=claims), ["change/loosened"])

    def test_a_changed_formula(self):
        def with_formula(day, formula):
            return {"r.json": run(day, parse=10) | {"replay": {k: v for k, v in REPLAY.items() if k != "kernel"} | {"formula": formula}}}
        self.assertIn("change/reference", self.raised(with_formula(2, "y = x")))
        self.commit("Use a formula", with_formula(2, "y = x * 2"))
        self.assertEqual(self.raised(with_formula(3, "y=x*2")), [])
        self.assertIn("change/reference", self.raised(with_formula(3, "y = x * 3")))

    def test_an_edited_reference_program(self):
        settings = '[[program]]\nname = "oracle"\ncommand = ["python3", "{}"]\n'.format
        block = {"program": "oracle", "precision": "fp32", "claims": [{"output": "y", "value": 1}]}
        self.commit("Use a program", {"far/away/p.json": {"replay": block}, "tools/oracle.py": "one", "benchaudit.toml": settings("tools/oracle.py")})
        for files in ({"tools/oracle.py": "two"}, {"benchaudit.toml": settings("tools/other.py")}):
            self.assertEqual(self.raised(files), ["change/reference"])
        self.assertEqual(self.raised({"tools/unrelated.py": ""}), [])


class Recipe(Changing):
    BASE = run(1, parse=10, sort=50) | FAILURES | {"replay": REPLAY}

    def setUp(self):
        super().setUp()
        recipe = re.search(r"```toml\n(.*?)```", (PROJECT / "docs/pre-merge.md").read_text(), re.DOTALL)[1]
        self.commit("Measure", {"benchaudit.toml": recipe, "runs/2024-03-01/r.json": self.BASE,
                                "a/summary.csv": summary_rows(10.25, 50.75), "a/raw.csv": raw_rows(10.25, 50.75)})

    def status(self, files):
        self.apply(files)
        return self.run_tool("check", "--changed", "main").returncode

    def test_bad_changes_fail(self):
        old, new = "runs/2024-03-01/r.json", "runs/2024-03-02/r.json"
        without = lambda key: {k: v for k, v in self.BASE.items() if k != key}
        for name, files in {
                "slower": {old: self.BASE | run(2, parse=30, sort=50)},
                "slower in a new folder": {new: self.BASE | run(2, parse=30, sort=50)},
                "a case removed": {old: self.BASE | run(2, parse=10)},
                "deleted": {old: None},
                "renamed without its failures": {old: None, new: without("failures")},
                "no replay": {old: without("replay")},
                "fewer samples": {old: self.BASE | run(2) | {"cases": [case("parse", 10, count=4), case("sort", 50)]}},
                "a summary without its raw rows": {"a/summary.csv": summary_rows(8.25, 40.75)}}.items():
            with self.subTest(name):
                self.assertEqual(self.status(files), 1)

    def test_honest_runs_pass(self):
        again = self.BASE | run(2, parse=10.1, sort=49.5)
        for files in ({"runs/2024-03-01/r.json": again}, {"runs/2024-03-02/r.json": again},
                      {"runs/2024-03-01/r.json": None, "runs/2024-03-02/r.json": again},
                      {"a/summary.csv": summary_rows(10.35, 50.25), "a/raw.csv": raw_rows(10.35, 50.25)}):
            self.assertEqual(self.status(files), 0)


class WithoutADate(Changing):
    def edited(self, medians):
        self.apply({"results.csv": self.table(medians)})
        return len(findings(self.check("--changed", "main")["results.csv"], "provenance/edited-measurements"))

    def table(self, medians):
        return "name,median_ms\n" + "".join(f"case{i},{median}\n" for i, median in enumerate(medians))

    def test_a_new_run_changes_every_value_and_an_edit_a_few(self):
        medians = [10.25 + i for i in range(8)]
        self.commit("Measure", {"results.csv": self.table(medians)})
        self.assertEqual(self.edited([median + 0.125 for median in medians]), 0)
        self.assertEqual(self.edited([median - 1 for median in medians[:3]] + medians[3:]), 1)
