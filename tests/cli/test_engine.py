"""Settings, audit roots, the walk, grouping and determinism."""
import json
import os
import resource
import unittest

from support import Scenario, findings

HONEST = {"samples_ms": [10.1, 10.3, 10.2], "median_ms": 10.2}
WRONG = {"samples_ms": [10.1, 10.3, 10.2], "median_ms": 12.5}


class Settings(Scenario):
    def setUp(self):
        super().setUp()
        self.write("runs/a.json", WRONG)
        self.write("runs/old/b.json", HONEST)

    def test_ignore_and_select(self):
        self.run_tool("check", exit=1)
        self.write("benchaudit.toml", 'ignore = ["stats/median"]')
        self.run_tool("check", exit=0)
        self.run_tool("check", "--select", "stats/median", exit=1)
        self.write("benchaudit.toml", 'version = 1\nselect = ["count", "input"]')
        self.run_tool("check", exit=0)

    def test_a_severity_changes_the_exit_status_but_not_the_verdict(self):
        self.write("benchaudit.toml", '[severity]\n"stats/median" = "warning"')
        receipt = self.check(exit=0)["runs/a.json"]
        self.assertEqual(receipt["verdict"], "refuted")
        self.assertEqual(findings(receipt, "stats/median")[0]["severity"], "warning")
        self.run_tool("check", "--fail-on", "warning", exit=1)

    def test_include_and_exclude_shape_the_walk_but_not_named_files(self):
        self.write("benchaudit.toml", 'exclude = ["old"]')
        self.assertEqual(list(self.check()), ["runs/a.json"])
        self.assertEqual(list(self.check("runs/old/b.json", "--root", ".")), ["runs/old/b.json"])
        self.write("benchaudit.toml", 'include = ["runs/old/**"]')
        self.assertEqual(list(self.check()), ["runs/old/b.json"])

    def test_a_threshold_is_applied(self):
        self.write("benchaudit.toml", "[thresholds]\nmax_receipt_mb = 0.00001")
        self.assertEqual({r["verdict"] for r in self.check(exit=1).values()}, {"unreadable"})
        self.assertIn("max_receipt_mb", self.run_tool("check").stdout)

    def test_mistakes_name_the_file_and_line(self):
        for text, expected in [
            ('\nselcet = ["stats"]', "benchaudit.toml:2:1: unknown setting `selcet`; did you mean `select`?"),
            ('\n\nignore = ["stats/medain"]', "benchaudit.toml:3:11: no rule or family is called `stats/medain`; did you mean `stats/median`?"),
            ('[severity]\nstats = "fatal"', "benchaudit.toml:2:9: a severity is"),
            ('[thresholds]\nmax_nesting = "deep"', "benchaudit.toml:2:15: `max_nesting` must be a number"),
            ('[[waiver]]\nrule = "stats"', "benchaudit.toml:1:1: a waiver needs a `reason`"),
            ("version = 2", "benchaudit.toml:1:11: this release reads settings of version 1"),
            ("ignore = [", "benchaudit.toml:1:"),
            ('rules = ["../pack.toml"]', "outside the audit root"),
        ]:
            self.write("benchaudit.toml", text)
            self.assertIn(expected, self.run_tool("check", exit=2).stderr)

    def test_settings_come_from_the_top_of_the_work_tree(self):
        self.write(".git/HEAD", "ref: refs/heads/main\n")
        self.write(".git/c.json", WRONG)
        self.write("benchaudit.toml", 'ignore = ["stats/median"]')
        self.assertEqual(list(self.check(cwd=self.dir / "runs", exit=0)), ["a.json", "old/b.json"])
        self.assertEqual(len(self.check()), 2)


class Auditing(Scenario):
    def test_usage_errors(self):
        self.write("runs/a.json", HONEST)
        self.write("other/x.txt", "")
        self.assertIn("no such file", self.run_tool("check", "absent", exit=2).stderr)
        self.assertIn("outside the audit root", self.run_tool("check", "runs", "--root", "other", exit=2).stderr)

    def test_a_path_elsewhere_is_shown_as_typed(self):
        receipt = self.write("runs/a.json", HONEST)
        elsewhere = self.write("other/x.txt", "").parent
        self.assertEqual(list(self.check(receipt, cwd=elsewhere)), [str(receipt)])
        self.assertEqual(list(self.check("../runs", cwd=elsewhere)), ["../runs/a.json"])

    def test_a_file_named_twice_is_audited_once(self):
        self.write("runs/a.json", HONEST)
        self.assertEqual(len(json.loads(self.run_tool("check", ".", "runs", "runs/a.json", "--format", "json").stdout)["receipts"]), 1)

    def test_an_unreadable_receipt_fails_whatever_is_selected(self):
        self.write("a.json", '{"samples": [1, 2,')
        self.write("b.json", HONEST)
        report = self.check("--select", "stats", exit=1)
        self.assertEqual([r["verdict"] for r in report.values()], ["unreadable", "consistent"])

    @unittest.skipIf(os.environ.get("BENCHAUDIT_SANITIZER"), "sanitizers reserve terabytes of address space")
    def test_a_receipt_too_large_for_memory_is_refused_and_the_rest_audited(self):
        self.write("a.json", '{"median": 1, "samples": [' + "1," * 10_000_000 + "1]}")
        self.write("b.json", HONEST)
        report = self.check(exit=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (150 << 20, 150 << 20)))
        self.assertIn("memory", findings(report["a.json"], "input/", "error")[0]["message"])
        self.assertEqual(report["b.json"]["verdict"], "consistent")

    def test_hundreds_of_like_findings_are_folded_and_none_is_lost(self):
        rows = [{"samples": [i + 1.25, i + 1.5, i + 1.75], "median": i + (1.5 if i % 3 else 1.625)} for i in range(900)]
        self.write("a.json", {"rows": rows})
        receipt = self.check(exit=1)["a.json"]
        found = findings(receipt, "stats/median")
        self.assertLessEqual(len(found), 20)
        self.assertEqual(sum(f.get("count", 1) for f in found), 300)
        self.assertEqual(receipt["claims"]["refuted"], 300)
        named = {pointer for f in found for pointer in [f["pointer"], *f["related"]]}
        self.assertLessEqual({f"/rows/{i}/median" for i in range(0, 900, 3)}, named)

    def test_output_is_the_same_for_any_number_of_jobs(self):
        for i in range(60):
            self.write(f"r{i}.json", WRONG if i % 7 else HONEST)
        outputs = {self.run_tool("check", "--jobs", jobs, "--format", "json", "--claims").stdout for jobs in (1, 2, 8)}
        self.assertEqual(len(outputs), 1)
