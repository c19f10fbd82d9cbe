import json
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from reporting import Reporting, receipt
from support import BINARY, PROJECT


class ExitStatus(Reporting):
    def test_follows_fail_on(self):
        self.write("good.json", receipt(True))
        self.write("bad.json", receipt(False))
        self.write("bare.json", {"median_ms": 12.5})
        self.run_tool("check", "good.json", exit=0)
        self.run_tool("check", "good.json", "bad.json", exit=1)
        self.run_tool("check", "bare.json", exit=0)
        self.run_tool("check", "bare.json", "--fail-on", "warning", exit=1)

    def test_no_receipt_is_a_failure_that_counts_the_skipped_files(self):
        self.write("package.json", {"name": "app", "private": True})
        run = self.run_tool("check", exit=2)
        self.assertIn("no receipt found; skipped 1 data file", run.stderr)
        self.write("good.json", receipt(True))
        self.assertIn("Skipped 1 data file", self.run_tool("check", exit=0).stdout)

    def test_no_affected_receipt_passes(self):
        self.write("bad.json", receipt(False))
        self.commit()
        self.assertEqual(self.report("--changed", "HEAD", exit=0)["receipts"], [])

    def test_wrong_usage_names_the_mistake(self):
        self.write("good.json", receipt(True))
        for words, expected in [
            ((), "Usage"), (("chek",), "did you mean `check`"), (("check", "--fast"), "--fast"),
            (("check", "--format", "yaml"), "yaml"), (("check", "--jobs", "many"), "--jobs"),
            (("check", "--jobs", "-1"), "--jobs"), (("check", "--shard", "0/2"), "--shard"),
            (("check", "--shard", "3/2"), "--shard"), (("check", "--changed", ""), "--changed"),
            (("check", "absent.json"), "absent.json"), (("explain",), "RULE"), (("merge",), "no report"),
            (("check", "good.json", "--output", "./good.json"), "would replace the input"),
        ]:
            with self.subTest(words):
                run = self.run_tool(*words, exit=2)
                self.assertIn(expected, run.stderr)
                self.assertEqual(run.stdout, "")

    def test_a_path_is_taken_as_typed(self):
        for name in ("a,b.json", "-dash.json", "two words.json"):
            self.write(name, receipt(True))
            self.assertEqual(json.loads(self.run_tool("check", "--format=json", "--", name).stdout)["receipts"][0]["path"], name)


class RuleTable(Reporting):
    def table(self):
        return json.loads(self.run_tool("rules", "--format", "json", exit=0).stdout)

    def test_every_rule_is_documented(self):
        for rule in self.table()["rules"]:
            with self.subTest(rule["id"]):
                self.assertRegex(rule["id"], r"^[a-z]+/[a-z0-9]+(-[a-z0-9]+)*$")
                self.assertEqual([part for part in ("summary", "explanation", "remedy") if not rule[part].strip()], [])

    def test_every_threshold_is_documented(self):
        self.assertEqual([entry["name"] for entry in self.table()["thresholds"] if not entry["meaning"]], [])

    def test_the_reference_page_is_current(self):
        page = self.run_tool("rules", "--format", "markdown", exit=0).stdout
        self.assertTrue(page == (PROJECT / "docs/rules.md").read_text(),
                        "run: build/benchaudit rules --format markdown > docs/rules.md")

    def test_rules_lists_one_per_line(self):
        lines = self.run_tool("rules", exit=0).stdout.splitlines()
        self.assertEqual([line.split()[0] for line in lines], [rule["id"] for rule in self.table()["rules"]])

    def test_explain_takes_a_rule_or_a_family(self):
        rule = next(rule for rule in self.table()["rules"] if rule["id"] == "stats/median")
        text = " ".join(self.run_tool("explain", "stats/median", exit=0).stdout.split())
        for part in ("summary", "explanation", "remedy"):
            self.assertIn(" ".join(rule[part].split()), text)
        self.assertGreater(self.run_tool("explain", "stats", exit=0).stdout.count("Remedy:"), 1)
        self.assertIn("did you mean `stats/median`", self.run_tool("explain", "stats/mediann", exit=2).stderr)


class GeneratedHelp(Reporting):
    def flags_by_command(self):
        listing = self.run_tool("--help", exit=0).stdout
        commands = re.findall(r"^  ([a-z]+) ", listing, re.MULTILINE)
        self.assertLessEqual({"check", "merge", "rules", "explain"}, set(commands))
        return {name: re.findall(r"^  (--[a-z-]+)", self.run_tool(name, "--help", exit=0).stdout, re.MULTILINE)
                for name in commands}

    def shell(self, *words):
        path = f"{Path(BINARY).parent}:/usr/bin:/bin"
        return subprocess.run(words, env={"PATH": path, "HOME": str(self.dir)}, cwd=self.dir, check=True,
                              capture_output=True, text=True).stdout

    def bash_completes(self, line):
        script = f'eval "$(benchaudit completion bash)"; COMP_WORDS=(benchaudit {line}); ' \
                 'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _benchaudit; echo "${COMPREPLY[@]}"'
        return self.shell("bash", "-c", script).split()

    def test_bash_completes_commands_flags_choices_and_rules(self):
        self.assertEqual(self.bash_completes("che"), ["check"])
        self.assertEqual(self.bash_completes("check --format j"), ["json", "junit"])
        self.assertIn("stats/median", self.bash_completes("explain stats/"))
        for command, flags in self.flags_by_command().items():
            self.assertEqual(self.bash_completes(f"{command} --"), ["--help", *flags])

    @unittest.skipUnless(shutil.which("fish"), "needs fish")
    def test_fish_completes(self):
        offered = self.shell("fish", "-c", "benchaudit completion fish | source; complete -C 'benchaudit check --format j'")
        self.assertEqual([line.split()[0] for line in offered.splitlines()], ["json", "junit"])

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_the_zsh_script_parses(self):
        script = self.run_tool("completion", "zsh", exit=0).stdout
        self.assertIn("--write-baseline=[", script)
        self.shell("zsh", "-n", self.write("_benchaudit", script))

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_the_man_page_formats_cleanly_and_has_every_flag(self):
        page = subprocess.run(["groff", "-man", "-Tascii", "-ww", "-P-cbou"], capture_output=True, text=True,
                              input=self.run_tool("man", exit=0).stdout, check=True)
        self.assertEqual(page.stderr, "")
        for command, flags in self.flags_by_command().items():
            for expected in (f"benchaudit {command}", *flags):
                self.assertIn(expected, page.stdout)
