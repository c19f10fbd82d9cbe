"""`history PATH...`."""
import json
import shutil

from repositories import GitScenario, measured, sha256


class History(GitScenario):
    def steps(self, path="results/run.json", *words):
        report = json.loads(self.run_tool("history", path, "--format", "json", *words, exit=0).stdout)
        self.assertEqual(report["schema"], 1)
        [receipt] = report["receipts"]
        return receipt["commits"]

    def test_a_long_series_keeps_its_evidence(self):
        files = {f"results/run-{i:03}.json": measured(serial=i) for i in range(150)}
        files["results/run-149.json"] = measured(sha256={"run-000.json": sha256("{}"), "a.log": sha256("one")})
        self.commit("Measure", files | {"results/run-000.json": "{}", "results/a.log": "one"})
        self.commit("Edit", {"results/run-000.json": "[]"})
        self.assertEqual([step["verdict"] == "refuted" for step in self.steps("results/run-149.json")], [False, True])

    def test_commits_values_and_the_turn_of_the_verdict(self):
        added = self.commit("Measure", {"results/run.json": measured(label="first")})
        self.commit("Unrelated", {"README": "text\n"})
        polished = self.commit("Polish \x1b[31m", {"results/run.json": measured(1.5, host="box")})
        restored = self.commit("Restore", {"results/run.json": measured(host="box")})
        steps = self.steps()
        self.assertEqual([(s["commit"], s["event"], s["verdict"] == "refuted", "turned_from" in s) for s in steps],
                         [(added, "added", False, False), (polished, "changed", True, True), (restored, "changed", False, True)])
        self.assertEqual(steps[1]["values"], [{"pointer": "/median_ms", "before": 2.5, "after": 1.5},
                                              {"pointer": "/host", "after": "box"}, {"pointer": "/label", "before": "first"}])
        self.assertEqual((steps[0]["date"], steps[1]["finding"]["rule"]), ("2023-11-14T22:13:20Z", "stats/median"))
        self.assertEqual(len(self.steps("results/run.json", "--rev", polished)), 2)
        text = self.run_tool("history", "results", exit=0).stdout
        for phrase in (polished[:12], "/median_ms: 2.5 -> 1.5", "-> refuted"):
            self.assertIn(phrase, text)
        self.assertNotIn("\x1b", text)

    def test_a_pinned_file_turns_the_verdict(self):
        self.commit("Measure", {"results/run.log": "a", "results/run.json": measured(sha256={"run.log": sha256("a")})})
        edit = self.commit("Edit the log", {"results/run.log": "b"})
        self.commit("Edit it again", {"results/run.log": "c"})
        _, turn = self.steps()
        self.assertEqual((turn["commit"], turn["event"], turn["verdict"], turn["evidence"]),
                         (edit, "evidence-changed", "refuted", ["results/run.log"]))

    def test_each_version_is_judged_by_the_history_of_its_time(self):
        self.write("benchaudit.toml", 'select = ["stats", "manifest", "provenance"]\n')
        self.commit("Measure", {"src/k.c": "one", "results/run.json": measured(source_sha256={"src/k.c": sha256("two")})})
        self.commit("Commit what was measured", {"src/k.c": "two"})
        self.commit("Tune", {"src/k.c": "three"})
        self.commit("Tune again", {"src/k.c": "four"})
        self.assertEqual([(step["subject"], step["verdict"]) for step in self.steps()],
                         [("Measure", "suspicious"), ("Commit what was measured", "consistent")])

    def test_renames_and_deletion(self):
        self.commit("Measure", {"old/first.json": measured()})
        self.commit("Move", {"old/first.json": None, "results/run.json": measured()})
        self.commit("Remove", {"results/run.json": None})
        self.assertEqual([(s["event"], s["path"]) for s in self.steps()],
                         [("added", "old/first.json"), ("renamed", "results/run.json"), ("deleted", "results/run.json")])

    def test_a_merge_is_not_a_change_of_its_own(self):
        self.commit("Measure", {"results/run.json": measured()})
        self.git("checkout", "-qb", "side")
        self.commit("Edit", {"results/run.json": measured(1.5)})
        self.git("checkout", "-q", "main")
        self.commit("Beside it", {"results/notes.txt": "text\n"})
        self.git("merge", "-q", "-m", "Merge", "side")
        self.assertEqual([step["subject"] for step in self.steps("results")], ["Measure", "Edit"])

    def test_a_shallow_clone_does_not_claim_to_know_the_beginning(self):
        for median in (2.5, 1.5, 0.5):
            self.commit("Measure", {"results/run.json": measured(median)})
        self.move_to_clone("--depth", "2", "--bare")
        self.assertEqual([step["event"] for step in self.steps()], ["first-seen", "changed"])

    def test_wrong_usage(self):
        self.commit("Start", {"README": "text\n"})
        self.assertIn("no committed receipt", self.run_tool("history", ".", exit=2).stderr)
        self.write("run.json", measured())
        self.assertIn("no commit of HEAD", self.run_tool("history", "run.json", exit=2).stderr)
        shutil.rmtree(self.dir / ".git")
        self.assertIn("no git repository", self.run_tool("history", "run.json", exit=2).stderr)
