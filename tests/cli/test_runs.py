"""Which files form a run, what they share, and the digest that ranks the runs."""
from reporting import Reporting, case, receipt


class Grouping(Reporting):
    def runs(self, *paths):
        for seed, path in enumerate(paths):
            self.write(path, case(seed))
        return {run["path"]: sorted(run["receipts"]) for run in self.report()["runs"]}

    def test_a_dated_described_or_summed_up_folder_is_one_run(self):
        self.write("r/nightly/meta.json", {"host": "heron"})
        runs = self.runs("r/sort-20250301/a.json", "r/sort-20250301/raw/b.json", "r/nightly/a.json", "r/nightly/b.json",
                         "r/hash/summary.json", "r/hash/rows.json")
        self.assertEqual({path: len(files) for path, files in runs.items()},
                         {"r/sort-20250301": 2, "r/nightly": 2, "r/hash": 2})

    def test_in_a_flat_archive_files_that_share_a_name_are_one_run(self):
        runs = self.runs("r/2025-03-01.json", "r/2025-03-01.raw.json", "r/2025-03-02.json", "r/summary.json")
        self.assertEqual(runs, {"r/2025-03-01": ["r/2025-03-01.json", "r/2025-03-01.raw.json"],
                                "r/2025-03-02.json": ["r/2025-03-02.json"], "r/summary.json": ["r/summary.json"]})

    def test_a_run_shares_its_date_commit_and_machine(self):
        self.write("r/a/meta.json", {"model": {"revision": "aaaaaaa1"}, "git": {"sha": "4f2a9c1-dirty"}, "host": "x",
                                     "gpu": {"driver": "550", "name": "Heron 9"}, "created_at": "2025-03-01T10:00:00Z"})
        self.write("r/a/raw/b.json", case(0))
        for words in ((), ("r/a/raw/b.json", "--root", ".")):
            (run,) = self.report(*words)["runs"]
            self.assertEqual([run[key] for key in ("path", "date", "commit", "machine")],
                             ["r/a", "2025-03-01", "4f2a9c1", "Heron 9"])

    def test_raw_rows_do_not_leave_a_verified_run_unchecked(self):
        self.write("r/summary.json", case(0))
        self.write("r/telemetry.csv", "elapsed_s,power_w\n10.25,41.2\n20.75,42.0\n")
        (run,) = self.report()["runs"]
        self.assertEqual((run["verdict"], len(run["receipts"])), ("consistent", 2))


class Digest(Reporting):
    def test_errors_then_warnings_then_notes_then_the_runs(self):
        for i in range(6):
            self.write(f"r/good{i}.json", receipt(True, seed=i))
        self.write("r/bad.json", receipt(False, True))
        self.write("r/debug.json", {**receipt(True), "build_type": "Debug"})
        text = self.render("text", exit=1)
        parts = ("r/bad.json:14:17: error:", "^~~~", ": warning: a debug build", "Notes:", "8 runs: 2 need a look",
                 "refuted     r/bad.json (1 of 2 verified)", "suspicious  r/debug.json")
        self.assertEqual(sorted(parts, key=text.index), list(parts))
        self.assertNotIn("good3", text)
        self.assertIn("good3", self.render("text", "--full"))

    def test_its_length_is_bounded(self):
        report = self.many_receipts(400)
        error = report["receipts"][0]["findings"][0]
        report["rules"] = [{**report["rules"][0], "id": f"a/r{i:02}"} for i in range(40)]
        for i, audited in enumerate(report["receipts"]):
            audited["findings"] = [{**error, "severity": severity, "rule": f"a/r{(i + 13 * k) % 40:02}", "message": f"m{i}"}
                                   for k, severity in enumerate(("error", "warning", "note"))]
        text = self.convert(report, "text")
        self.assertLess(len(text.splitlines()), 150)
        self.assertIn("10 errors in 10 receipts", text)

    def test_a_clean_baselined_audit_is_a_few_lines(self):
        for i in range(20):
            self.write(f"r/{i}.json", {**receipt(False, seed=i), "limitations": ["Linux only."]})
        self.render("text", "--write-baseline", "known.json")
        self.assertLessEqual(len(self.render("text", "--baseline", "known.json", exit=0).splitlines()), 4)

    def test_a_verdict_on_few_of_the_claims_says_so(self):
        report = self.many_receipts(2)
        report["receipts"][1]["claims"].update(verified=3, unverifiable=52)
        self.assertIn("only 3 of 55 verified", self.convert(report, "text"))
        for format in ("markdown", "html"):
            self.assertIn("partly verified", self.convert(report, format))
