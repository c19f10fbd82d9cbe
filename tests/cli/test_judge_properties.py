"""What must hold of the judge whatever the receipt: seeded inputs, each audited in two forms that are compared."""
import copy
import json
import random
import statistics

from layouts import ERROR, KINDS, SILENT, LayoutScenario, alarms, as_csv, loudness, outcome, records, requests, scaled, statuses
from support import findings

ROWS = 12


def sweep(rng):
    """A table in which each row states a statistic, a rate, a speedup, a sum, and a product that no word names."""
    rows = []
    for number in range(ROWS):
        samples = [round(rng.uniform(20, 22) * (number + 1), 3) for _ in range(5)]
        median, baseline = statistics.median(samples), round(rng.uniform(300, 900), 3)
        read, written, elapsed = rng.randint(1000, 9000), rng.randint(1000, 9000), round(rng.uniform(1, 9), 4)
        watts = round(rng.uniform(50, 300), 2)
        rows.append({"name": f"case-{chr(97 + number)}", "samples_ms": samples, "median_ms": median, "baseline_ms": baseline,
                     "speedup": round(baseline / median, 4), "input_tokens": read, "output_tokens": written,
                     "total_tokens": read + written, "elapsed_s": elapsed, "tokens_per_second": round((read + written) / elapsed, 3),
                     "draw": watts, "burn": round(watts * elapsed, 4)})
    return {"results": rows}


def falsified(document, pointer, factor):
    changed = parent = copy.deepcopy(document)
    *steps, last = [int(step) if step.isdigit() else step for step in pointer.split("/")[1:]]
    for step in steps:
        parent = parent[step]
    parent[last] = scaled(parent[last], factor)
    return changed


class JudgeScenario(LayoutScenario):
    def alone(self, document):
        self.write("alone/results.json", document)
        return self.check("results.json", cwd=self.dir / "alone")["results.json"]


class NeverQuieter(JudgeScenario):
    def test_a_larger_fault(self):
        audits = [self.audit(factor=factor, seed=11) for factor in (1.02, 1.2, 3, 60, 10**4)]
        for pair in audits[0]:
            with self.subTest(pair):
                levels = [audit[pair].loudness for audit in audits]
                self.assertEqual(levels, sorted(levels))

    def test_more_faults(self):
        for key in ("median_ms", "speedup", "total_tokens", "tokens_per_second"):
            rng = random.Random(key)
            document, levels = sweep(rng), []
            for row in rng.sample(range(ROWS), ROWS):
                document = falsified(document, f"/results/{row}/{key}", rng.uniform(1.1, 1.9))
                levels.append(loudness(alarms(self.alone(document))))
            with self.subTest(key):
                self.assertNotIn(SILENT, levels)
                # Where names leave a doubt, it is the rows that are right which make a wrong one an error.
                with_proof = levels if key in ("median_ms", "speedup") else levels[:-2]
                self.assertEqual(with_proof, sorted(with_proof))

    def test_a_word_elsewhere_in_the_file(self):
        errors = [pair for pair, found in self.audit(factor=1.3, seed=12).items() if found.loudness == ERROR]
        self.assertTrue(errors)
        for remarks in ({"notes": "Approximate, estimated and rounded figures; outliers are trimmed and warm-up is excluded."},
                        {"build": {"weighted": True, "filtered": True, "subset": "all", "sampled": False}},
                        {"plot": {"outliers": "hidden", "trim": True, "warmup_color": "grey", "smoothed": True}}):
            audit = self.audit(factor=1.3, seed=12, remarks=remarks)
            with self.subTest(remarks):
                self.assertEqual([pair for pair in errors if audit[pair].loudness != ERROR], [])


class SameOutcome(JudgeScenario):
    def test_in_any_order_of_rows(self):
        for factor in (1, 1.3):
            audits = [self.audit(factor=factor, seed=13, order=order) for order in (None, random.Random(1), random.Random(2))]
            for pair, expected in audits[0].items():
                with self.subTest(pair, factor=factor):
                    self.assertEqual([audit[pair][:2] for audit in audits[1:]], [expected[:2]] * 2)

    def test_wherever_the_wrong_row_stands(self):
        for key in ("median_ms", "speedup", "total_tokens", "tokens_per_second", "burn"):
            wrong, *others = falsified(sweep(random.Random(key)), f"/results/0/{key}", 1.3)["results"]
            said = [sorted((f["rule"], f["severity"], f["pointer"].replace(f"/{place}/", "/wrong/"))
                           for f in alarms(self.alone({"results": others[:place] + [wrong] + others[place:]})))
                    for place in (0, 5, ROWS - 1)]
            with self.subTest(key):
                self.assertTrue(said[0])
                self.assertEqual(said, [said[0]] * 3)

    def test_alone_in_a_walk_and_in_a_shard(self):
        root, cases = self.lay_out(factor=1.3, seed=14)
        walk, shards = self.check(".", cwd=root), {}
        for part in (1, 2, 3):
            shards.update(self.check(".", "--shard", f"{part}/3", cwd=root))
        for pair, case in cases.items():
            with self.subTest(pair):
                expected = outcome(case, walk)[:2]
                self.assertEqual(outcome(case, self.check(case.path, cwd=root))[:2], expected, "alone")
                self.assertEqual(outcome(case, shards)[:2], expected, "in a shard")


class Evidence(JudgeScenario):
    def test_every_verified_value_fails_when_falsified(self):
        rng = random.Random(15)
        rows = requests(rng)
        summary = {kind.key: kind.compute(rows) for kind in KINDS.values() if not kind.about}
        table = sweep(rng)
        for document in (table, table["results"][0], records("run", rows, summary)["run.json"]):
            verified = sorted({c["pointer"] for c in self.alone(document)["checks"] if c["status"] == "verified"})
            self.assertTrue(verified)
            for pointer in verified:
                factor = rng.choice((0.5, 1.07, 2, 10))
                with self.subTest(pointer, factor=factor):
                    self.assertTrue(alarms(self.alone(falsified(document, pointer, factor))))

    def test_the_results_of_one_harness_settle_a_formula_for_one_audited_alone(self):
        rng = random.Random(16)
        for number in range(200):
            draw, span = round(rng.uniform(50, 300), 2), round(rng.uniform(1, 9), 4)
            result = {"name": f"case-{number}", "draw": draw, "elapsed_s": span, "burn": round(draw * span, 4)}
            self.write(f"results/case-{number}.json", falsified(result, "/burn", 1.3 if number == 77 else 1))
        honest, faulty = (self.check(path)[path] for path in ("results/case-76.json", "results/case-77.json"))
        self.assertEqual(alarms(honest), [])
        self.assertEqual(honest["verdict"], "consistent")
        self.assertEqual(len(alarms(faulty)), 1)
        self.assertIn("/burn", [alarms(faulty)[0]["pointer"], *alarms(faulty)[0]["related"]])

    def test_a_wholly_stale_summary_is_one_finding(self):
        def measure(rng):
            return [{"name": name, "latency_ms": round(rng.uniform(20, 90), 3)} for name in ("login", "search", "upload") for _ in range(7)]

        def summarise(rows):
            times = {row["name"]: [other["latency_ms"] for other in rows if other["name"] == row["name"]] for row in rows}
            return [{"name": name, "mean_latency_ms": round(statistics.mean(own), 3), "median_latency_ms": statistics.median(own),
                     "max_latency_ms": max(own)} for name, own in times.items()]

        earlier, latest = measure(random.Random(17)), measure(random.Random(18))
        stores = {"csv": as_csv(latest), "jsonl": "".join(json.dumps(row) + "\n" for row in latest)}
        for suffix, raw in stores.items():
            with self.subTest(suffix):
                self.write(f"{suffix}/raw.{suffix}", raw)
                for rows, expected in ((latest, 0), (earlier, 1)):
                    self.write(f"{suffix}/summary.json", {"raw_file": f"raw.{suffix}", "results": summarise(rows)})
                    found = alarms(self.check(".", cwd=self.dir / suffix)["summary.json"])
                    self.assertEqual(len(found), expected, [f["message"] for f in found])


class Bounds(JudgeScenario):
    BLOCK = {"samples_ms": [10.5, 12.25, 11.75], "median_ms": 11.75}

    def test_none_is_reported_for_an_ordinary_receipt(self):
        self.assertEqual(findings(self.alone(sweep(random.Random(19))), "pattern/search-limit"), [])

    def test_depth(self):
        document = self.BLOCK
        for level in range(40):
            document = {f"part_{chr(97 + level % 26)}": document}
        self.assertEqual(len(findings(self.alone({**self.BLOCK, **document}), "pattern/search-limit")), 1)

    def test_files_around_a_summary(self):
        rng = random.Random(20)
        tokens = [rng.randint(200, 900) for _ in range(450)]
        for number, count in enumerate(tokens):
            self.write(f"requests/{number}.json", {"name": f"request-{number}", "tokens": count})
        self.write("summary.json", {"num_requests": len(tokens), "total_tokens": sum(tokens)})
        receipt = self.check("summary.json")["summary.json"]
        self.assertEqual(alarms(receipt), [])
        self.assertTrue(statuses(receipt, "/total_tokens") == {"verified"} or findings(receipt, "pattern/search-limit"))


class OwnWords(JudgeScenario):
    def test_the_settings_bind_a_word_of_the_project(self):
        for known, word, key, value, evidence in (
                ("median", "typical", "typical_ms", 11.75, {"samples_ms": [10.5, 12.25, 11.75, 14.5, 10.25]}),
                ("speedup", "boost", "boost", 1.5, {"baseline_ms": 30.0, "candidate_ms": 20.0}),
                ("total", "heap", "heap_tokens", 1368, {"requests": [{"tokens": count} for count in (211, 530, 627)]})):
            with self.subTest(word):
                self.write("alone/benchaudit.toml", "")
                self.assertEqual(alarms(self.alone({**evidence, key: scaled(value, 1.3)})), [])
                self.write("alone/benchaudit.toml", f'[words]\n{known} = ["{word}"]\n')
                self.assertEqual(statuses(self.alone({**evidence, key: value}), f"/{key}"), {"verified"})
                own, usual = (loudness(alarms(self.alone({**evidence, name: scaled(value, 1.3)}))) for name in (key, key.replace(word, known)))
                self.assertNotEqual(own, SILENT)
                self.assertEqual(own, usual)
