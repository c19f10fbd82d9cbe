import json
import os
import random
import shlex
import shutil
import statistics
import subprocess

from reporting import FORMATS, Reporting, receipt
from support import BINARY, findings


class Sharding(Reporting):
    def setUp(self):
        super().setUp()
        for i in range(9):
            self.write(f"runs/{i}.json", receipt(i % 3 > 0, True, seed=10 * i))
        generator = random.Random(7)
        copied = [generator.uniform(1, 1.05) for _ in range(11)]
        for i, name in enumerate(("parse", "sort", "hash", "join", "scan")):
            self.write(f"runs/copy{i}.json", {"name": name, "samples_s": copied, "median_s": statistics.median(copied)})
        self.write("runs/" + os.fsdecode(b"caf\xe9.json"), receipt(False, seed=200))
        self.write("runs/package.json", {"name": "app"})

    def shards(self, count, *words):
        names = [f"shard{i}.json" for i in range(1, count + 1)]
        for i, name in enumerate(names, 1):
            self.assertLess(self.run_tool("check", "runs", *words, "--shard", f"{i}/{count}", "--format", "json",
                                          "--output", name).returncode, 2)
        return names

    def assert_merge_equals_whole(self, count, *words):
        names = self.shards(count, *words)
        wholes = {format: self.run_tool("check", "runs", *words, "--format", format) for format in FORMATS}
        shutil.rmtree(self.dir / "runs")
        for format, whole in wholes.items():
            with self.subTest(format):
                merged = self.run_tool("merge", *reversed(names), "--format", format, exit=whole.returncode)
                self.assertEqual(merged.stdout, whole.stdout)
        return json.loads(wholes["json"].stdout)

    def copy_rule(self):
        """The rule that finds one receipt's timings in another."""
        def rules(*paths):
            return {f["rule"] for audited in self.report(*paths)["receipts"] for f in findings(audited, "suspicious/")}

        (rule,) = rules("runs/copy0.json", "runs/copy1.json") - rules("runs/copy0.json") - rules("runs/copy1.json")
        return rule

    def test_merged_shards_equal_the_whole_audit(self):
        rule = self.copy_rule()
        whole = self.assert_merge_equals_whole(4, "--claims")
        self.assertEqual((len(whole["receipts"]), whole["skipped"]), (15, 1))
        self.assertIn(rule, [entry["id"] for entry in whole["rules"]])

    def test_settings_waivers_and_baseline_reach_findings_across_shards(self):
        rule = self.copy_rule()
        self.write("runs/benchaudit.toml", f'[severity]\n"{rule}" = "error"\n'
                   f'[[waiver]]\nrule = "{rule}"\npath = "copy3.json"\nreason = "a rerun"\n'
                   '[[waiver]]\nrule = "stats"\npath = "0.json"\nreason = "old"\n'
                   '[[waiver]]\nrule = "stats"\npath = "1.json"\nreason = "unused"\n')
        self.run_tool("check", "runs/copy0.json", "runs/copy1.json", "runs/3.json", "--write-baseline", "known", exit=0)
        whole = self.assert_merge_equals_whole(3, "--baseline", "known")
        self.assertEqual([waiver["status"] for waiver in whole["waivers"]], ["used", "used", "unused"])
        severities = {r["root_path"]: [f["severity"] for f in findings(r, rule)] for r in whole["receipts"]}
        self.assertEqual([severities[f"copy{i}.json"] for i in (1, 2, 3)], [[], ["error"], []])

    def test_empty_shards_pass_and_merge(self):
        self.assert_merge_equals_whole(20)

    def test_shards_without_any_receipt_fail_at_the_merge(self):
        shutil.rmtree(self.dir / "runs")
        self.write("runs/package.json", {"name": "app"})
        self.assertIn("no receipt found", self.run_tool("merge", *self.shards(2), exit=2).stderr)

    def test_merge_writes_the_baseline_of_the_whole_audit(self):
        self.run_tool("check", "runs", "--write-baseline", "whole", exit=0)
        self.run_tool("merge", *self.shards(3), "--write-baseline", "merged", exit=0)
        self.assertEqual((self.dir / "merged").read_bytes(), (self.dir / "whole").read_bytes())
        self.run_tool("check", "runs", "--baseline", "merged", exit=0)
        self.run_tool("check", "runs", "--shard", "1/3", "--write-baseline", "part", exit=2)
        self.run_tool("merge", *self.shards(3, "--baseline", "whole"), "--write-baseline", "part", exit=2)

    def test_wrong_sets_of_reports_are_refused(self):
        self.render("json", "runs", "--output", "whole.json")
        self.render("json", "runs", "--shard", "3/4", "--output", "fourths.json")
        self.render("json", "runs", "--shard", "3/3", "--no-replay", "--output", "flags.json")
        one, two, three = self.shards(3)
        text = (self.dir / three).read_text()
        self.write("cut.json", text[:len(text) // 2])
        self.write("twice.json", text + text)
        self.write("future.json", {**json.loads(text), "schema": 2})
        for names, expected in [
            ((one, three), "shard 2/3 is missing"), ((one, two), "shard 3/3 is missing"),
            ((one, two, two), "shard 2/3 is repeated"), ((one, two, three, three), "shard 3/3 is repeated"),
            ((one, two, "fourths.json"), "different audits"), ((one, two, "flags.json"), "different audits"),
            ((one, two, three, "whole.json"), "whole audit"), (("whole.json", "whole.json"), "more than one report"),
            ((one, two, "cut.json"), "cut.json: not a report"), ((one, two, "future.json"), "schema 2"),
            ((one, two, "twice.json"), "not a report"), (("runs/1.json",), "not a report"),
            (("absent.json",), "absent.json"),
        ]:
            with self.subTest(names):
                run = self.run_tool("merge", *names, exit=2)
                self.assertIn(expected, run.stderr)
                self.assertEqual(run.stdout, "")

    def test_under_gnu_parallel_with_reports_written_into_the_audited_folder(self):
        whole = self.render("json", exit=1)
        job = f"{shlex.quote(BINARY)} check --shard {{}}/4 --format json --output shard-{{}}.json"
        subprocess.run(["parallel", "--will-cite", "--jobs", "2", job, ":::", *"1234"], cwd=self.dir,
                       env={**os.environ, "PARALLEL_HOME": str(self.dir)}, capture_output=True)
        merged = self.run_tool("merge", *self.dir.glob("shard-*.json"), "--format", "json", exit=1)
        self.assertEqual(merged.stdout, whole)
