"""`learn` prints a pack that passes the trusted receipts and refuses later ones that break it."""
import random
import statistics
import tomllib

from support import Scenario, findings


def receipt(seed: int) -> dict:
    rng = random.Random(seed)
    cases = []
    for name in ("parse", "plan", "emit"):
        samples = [rng.uniform(5, 9) for _ in range(5)]
        median, reference, fixed = statistics.median(samples), rng.uniform(10, 20), rng.uniform(1, 2)
        cases.append({"name": name, "samples_ms": samples, "median_ms": median, "baseline_median_ms": reference,
                      "speedup": reference / median, "alpha": fixed, "omega": fixed * reference})
    return {"suite": "compiler", "host": f"box{seed}", "config": {"repetitions": 5}, "cases": cases}


class Learn(Scenario):
    def learn(self, *trusted):
        for index, content in enumerate(trusted):
            self.write(f"trusted/{index}.json", content)
        names = [f"trusted/{index}.json" for index in range(len(trusted))]
        self.pack = self.run_tool("learn", *names, exit=0).stdout
        self.write("pack.toml", self.pack)
        for audited in self.check(*names, "--rules", "pack.toml", exit=0).values():
            self.assertEqual([f for f in audited["findings"] if "learned" in f["rule"] or "pack" in f["rule"]], [])
        return tomllib.loads(self.pack)

    def errors(self, content):
        self.write("later.json", content)
        audited = self.check("later.json", "--rules", "pack.toml")["later.json"]
        return [(f["rule"], f["pointer"]) for f in findings(audited, severity="error") if "learned" in f["rule"] or "pack" in f["rule"]]

    def formulas(self, pack):
        return {check["field"]: check["equals"] for check in pack["check"] if "equals" in check}

    def test_the_pack_is_commented_and_holds_no_measurement(self):
        pack = self.learn(*map(receipt, range(3)))
        self.assertEqual(self.formulas(pack), {"median_ms": "median(samples_ms)", "speedup": "baseline_median_ms / median_ms",
                                               "omega": "baseline_median_ms * alpha"})
        self.assertIn("# Holds for 9 of 9 values in 3 receipts.", self.pack)
        self.assertNotRegex(self.pack, r"\d\.\d{3}|box0|compiler")

    def test_a_later_receipt_passes_unless_it_breaks_something(self):
        self.learn(*map(receipt, range(3)))
        self.assertEqual(self.errors(receipt(9)), [])
        for key, rule in (("median_ms", "stats/learned"), ("speedup", "derived/learned"), ("omega", "pattern/learned")):
            with self.subTest(key):
                later = receipt(9)
                later["cases"][1][key] *= 1.03
                self.assertIn((rule, f"/cases/1/{key}"), self.errors(later))

    def test_samples_must_be_as_many_as_the_receipt_declares(self):
        self.learn(receipt(0), receipt(1))
        later = receipt(9)
        later["config"]["repetitions"] = 7
        self.assertIn(("count/learned", "/cases/0/samples_ms"), self.errors(later))

    def test_an_undeclared_number_of_samples_is_a_least_number(self):
        def run(count):
            return {"tool": "x", "samples_ms": [1.5] * count, "mean_ms": 1.5}

        self.learn(run(5), run(5))
        self.assertEqual((self.errors(run(6)), self.errors(run(3))), ([], [("count/learned", "/samples_ms")]))
        self.learn(run(5), run(7))
        self.assertEqual(self.errors(run(3)), [])

    def test_dropping_any_required_field_is_an_error(self):
        self.learn(receipt(0), receipt(1))
        for key in receipt(0):
            with self.subTest(key):
                later = receipt(9)
                del later[key]
                self.assertIn(("input/learned-field", ""), self.errors(later))
        for key in receipt(0)["cases"][0]:
            with self.subTest(key):
                later = receipt(9)
                for case in later["cases"]:
                    del case[key]
                self.assertIn(("input/learned-field", "/cases/0"), self.errors(later))

    def test_only_what_holds_in_every_trusted_receipt_is_learnt(self):
        odd = receipt(2)
        del odd["host"]
        odd["cases"][0]["omega"] += 1
        pack = self.learn(receipt(0), receipt(1), odd)
        self.assertNotIn("omega", self.formulas(pack))
        self.assertEqual(pack["check"][0]["requires"], ["suite", "config", "cases"])

    def test_single_values_are_compared_across_receipts(self):
        rng = random.Random(1)
        pairs = [(rng.uniform(1, 9), rng.uniform(1, 9)) for _ in range(5)]
        pack = self.learn(*({"load": a, "work": b, "spent": a + b} for a, b in pairs))
        self.assertEqual(self.formulas(pack), {"spent": "load + work"})

    def test_grouped_rows_and_baseline_rows_are_found_again(self):
        def run(seed):
            rng = random.Random(seed)
            rows = [{"mode": mode, "wall_ms": rng.uniform(1, 9)} for mode in ("baseline", "fast", "faster") for _ in range(3)]
            medians = {m: statistics.median(r["wall_ms"] for r in rows if r["mode"] == m) for m in ("baseline", "fast", "faster")}
            return {"runs": rows, "summary": [{"mode": m, "median_wall_ms": t, "speedup": medians["baseline"] / t}
                                              for m, t in medians.items()]}

        self.learn(run(0), run(1))
        later = run(2)
        self.assertEqual(self.errors(later), [])
        later["summary"][1]["speedup"] *= 1.03
        later["summary"][2]["median_wall_ms"] *= 1.03
        self.assertLessEqual({("derived/learned", "/summary/1/speedup"), ("stats/learned", "/summary/2/median_wall_ms")},
                             set(self.errors(later)))

    def test_each_shape_gets_its_own_checks(self):
        other = {"tool": "wrk", "cases": [{"route": "/a", "times_s": [1.0, 2.0, 4.0], "mean_s": 2.333}]}
        self.learn(receipt(0), other)
        self.assertEqual((self.errors(receipt(5)), self.errors(other)), ([], []))
        self.assertEqual(self.errors({"cases": [{"unrelated": 1}], "elapsed": 3}), [])
        del other["cases"][0]["route"]
        self.assertEqual(self.errors(other), [("input/learned-field", "/cases/0")])

    def test_any_key_is_quoted_safely(self):
        for table, b, c in (("end", "it", "root"), ("a.b[*]", 'say "hi"', "it's"), ("'''", '"""', "back\\slash"),
                            ("größe", "{x}", "learned_shape"), ("#", "]] --", "math"), ("ok", "new\nline", "nul\0")):
            with self.subTest(table):
                rng = random.Random(1)
                rows = [{b: x, c: y, "sum of": x + y} for x, y in ((rng.uniform(1, 9), rng.uniform(1, 9)) for _ in range(6))]
                self.learn({table: rows, "tool": "x"})
                rows[0]["sum of"] += 1
                self.assertEqual(len(self.errors({table: rows, "tool": "x"})), 0 if "\n" in b else 1)

    def test_a_table_file_is_learnt_too(self):
        lines = [f"c{i},{i * 1.37 + 2:.4f},{i * i * 0.61 + 1:.4f},{i * 1.37 + i * i * 0.61 + 3:.4f}" for i in range(9)]
        self.write("a.csv", "name,setup_ms,run_ms,wall_ms\n" + "\n".join(lines) + "\n")
        self.run_tool("learn", "a.csv", "--output", "pack.toml", "--name", "phases", exit=0)
        self.write("b.csv", "name,setup_ms,run_ms,wall_ms\nc0,1.50,2.50,5.00\n")
        self.assertIn("pattern/learned", self.run_tool("check", "b.csv", "--rules", "pack.toml", exit=1).stdout)

    def test_nothing_to_learn_from_is_a_failure(self):
        self.assertIn("no receipt found", self.run_tool("learn", ".", exit=2).stderr)
        self.write("cut.json", '{"samples_ms": [1, 2,')
        run = self.run_tool("learn", "cut.json", exit=2)
        self.assertEqual(run.stdout, "")
        self.assertIn("cut.json cannot be trusted", run.stderr)

    def test_a_trusted_receipt_with_an_error_is_pointed_out(self):
        self.write("a.json", {"samples_ms": [1.0, 2.0, 3.0], "median_ms": 9.0})
        run = self.run_tool("learn", "a.json", exit=0)
        self.assertIn("a.json has an error of its own", run.stderr)
        self.assertNotIn("median(", run.stdout)
