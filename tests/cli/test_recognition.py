"""Which files a walk takes for receipts, and when it matters that nothing in one was verified."""
import hashlib

from signals import STEADY, timed
from support import Scenario, findings

DIGEST = hashlib.sha256(b"rows\n").hexdigest()


class Walk(Scenario):
    def walked(self, files):
        for name, content in {"ok.json": timed(STEADY), **files}.items():
            self.write(name, content)
        return {path: receipt for path, receipt in self.check(".").items() if path != "ok.json"}

    def test_the_broken_inputs_of_tests_are_no_receipts(self):
        broken = '{"median_ms": [1, 2'
        found = self.walked({"tests/parser/cut.json": '{"a": "b', "tests/parser/empty.json": "", "fuzz/corpus/1.json": broken,
                             "results/reply.json": '{"choices": [], "usage": {"total_tokens": 1', "tests/perf/cut.json": broken})
        self.assertEqual({path: receipt["verdict"] for path, receipt in found.items()}, {"tests/perf/cut.json": "unreadable"})

    def test_an_empty_file_is_a_lost_receipt_only_where_results_lie(self):
        self.assertEqual(list(self.walked({"app/results/a.json": "", "app/cache/a.json": ""})), ["app/results/a.json"])

    def test_an_empty_file_is_what_its_neighbours_are(self):
        files = {f"{folder}/{i}.json": content for i in range(3) for folder, content in (("meshes", {"faces": [1]}), ("out", timed(STEADY)))}
        found = self.walked({**files, "meshes/new.json": "", "out/new.json": ""})
        self.assertEqual([path for path in found if "new" in path], ["out/new.json"])

    def test_the_empty_files_of_a_tool_and_of_a_clean_check(self):
        names = ("out/a.json", ".tracker/a.json", "results/times.tsv", "results/violations.tsv", "results/.next/a.json")
        self.assertEqual(sorted(self.walked(dict.fromkeys(names, ""))), ["out/a.json", "results/times.tsv"])

    def test_a_captured_stream_may_be_empty(self):
        self.assertEqual(list(self.walked({"results/a.csv": "", "results/a.stdout.csv": "", "results/failures.csv": ""})), ["results/a.csv"])

    def test_an_index_of_words_and_a_template_are_no_receipts(self):
        index = {"mean": 7, "accuracy": 1301, **{f"word{i}": i for i in range(1000)}}
        found = self.walked({"index.json": index, "runs.template.jsonl": '{"median_ms": 4.1}\n', "run.json": {**index, "mean": 7.25}})
        self.assertEqual(list(found), ["run.json"])

    def test_a_file_of_several_tables(self):
        first = "case,median_ms,max_ms\n" + "".join(f"c{i},4.{i},5.5\n" for i in range(8)) + "\n"
        found = self.walked({"two.csv": first + "# Spread\ncase,a,b,95% low\nsort,3.9,4.4,1\n\ncase,n\nsort,5\n", "shifted.csv": first + "merge,3,9,5\n"})
        self.assertEqual(found["shifted.csv"]["verdict"], "unreadable")
        self.assertIn("another table starts here", " ".join(f["message"] for f in findings(found["two.csv"], "input/repaired")))

    def test_the_words_of_a_tokenizer_are_no_keys(self):
        self.assertEqual(self.walked({"model/tokenizer.json": {"vocab": {"accuracy": 10640, "median": 9}}}), {})

    def test_json_lines_may_list_nothing(self):
        self.assertEqual(list(self.walked({"bench/results/rows.jsonl": "", "bench/alerts/raised.jsonl": ""})),
                         ["bench/results/rows.jsonl"])

    def test_what_a_benchmark_is_fed_or_set_up_with(self):
        cut, profile = '{"a": [1, 2', {"service_ms_mean": 120, "service_ms_std": 40}
        files = {"bench/workloads/cut.json": cut, "configs/busy.json": profile, "run.example.json": timed(STEADY)}
        files["examples/loader/malformed.json"] = cut
        kept = {"bench/workloads/results.json": cut, "examples/results/cut.json": cut, "configs/busy/a.json": profile}
        self.assertEqual(sorted(self.walked({**files, **kept})), sorted(kept))

    def test_a_fixture_at_the_top_is_known_by_its_name(self):
        paths = ["fixtures/run.json", "results/large-fixture.json", "fixtures/run-fixture.json"]
        self.assertEqual(sorted(self.walked(dict.fromkeys(paths, timed(STEADY)))), paths[:2])

    def test_the_fixtures_of_a_benchmark_are_its_input(self):
        self.assertEqual(list(self.walked({"bench/fixtures/a.json": timed(STEADY), "bench/data/a.json": timed(STEADY)})),
                         ["bench/data/a.json"])

    def test_what_is_written_before_a_run_is_no_receipt(self):
        self.assertEqual(self.walked({
            "bench/protocol_v2.json": {"max_p95_ms": 250, "minimum_recall": 0.8}, "app.json": {"fade_ms": 300},
            "tools.json": {"runtime": {"file": "runtime.tar.gz", "sha256": DIGEST}},
            "results/fixture-manifest.json": {"files": {"in.txt": DIGEST}},
            "tests/unit/fixtures/a.json": timed(STEADY), "log.jsonl": '{"level": "info", "msg": "up", "ms": 1.25}\n' * 2,
            "reply.json": "{" + "".join(f'"k{i}": "v", ' for i in range(12)) + '"text": "cut'}), {})

    def test_scores_counts_and_manifests_are_receipts(self):
        files = {"a.json": {"auroc": 0.913}, "b.json": {"peak_memory_mb": 2763}, "c.json": {"passed": 5, "total": 8},
                 "results/d.json": {"time_ms": 300}, "e/manifest.json": {"files": {"rows.txt": DIGEST}},
                 "f.jsonl": '{"level": "info", "msg": "start"}\n{"median_ms": 1.5}\n', "plan-results.json": {"runs": 3}}
        self.assertEqual(sorted(self.walked({**files, "e/rows.txt": "rows\n"})), sorted(files))

    def test_what_is_called_a_result_is_one_whatever_its_numbers_are_called(self):
        measured, chosen = {"elo": 1510.7647}, {"elo": 1500}
        files = {"results/a.json": measured, "docs/gpu-results.json": measured}
        others = {"docs/a.json": measured, "results/b.json": chosen, "results/config.json": measured}
        self.assertEqual(sorted(self.walked({**files, **others})), sorted(files))

    def test_include_brings_fixtures_back(self):
        self.assertEqual(list(self.walked({"benchaudit.toml": 'include = ["*.json"]\n', "tests/data/a.json": timed(STEADY)})),
                         ["tests/data/a.json"])

    def test_a_header_without_rows(self):
        found = self.walked({"times.csv": "name,median_ms\n", "people.csv": "name,town\n"})
        self.assertEqual({path: [f["rule"] for f in r["findings"]] for path, r in found.items()}, {"times.csv": ["input/no-rows"]})


class Unchecked(Scenario):
    def severities(self, *words):
        return [f["severity"] for receipt in self.check(*words).values() for f in findings(receipt, "input/unchecked")]

    def test_it_warns_of_a_named_file_and_once_of_an_audit_that_verifies_nothing(self):
        for name in ("a.json", "b.json"):
            self.write(name, {"median_ms": 12.5})
        self.assertEqual(self.severities("."), ["warning", "note"])
        self.write("ok.json", timed(STEADY))
        self.assertEqual(self.severities("."), ["note", "note"])
        self.assertEqual(self.severities("b.json", "ok.json"), ["warning"])
        self.write("benchaudit.toml", '[severity]\n"input/unchecked" = "warning"\n')
        self.assertEqual(self.severities("."), ["warning", "warning"])
