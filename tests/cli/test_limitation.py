"""Stated limitations, and how they are held against findings."""
from signals import STEADY, RuleScenario, timed
from support import findings

NOISY = [8.1, 15.2, 11.3, 19.4, 9.5]


class Stated(RuleScenario):
    def test_limitations_are_found_and_shown(self):
        for field in ({"limitations": ["One machine only."]}, {"method": {"cache_caveat": "One machine only."}},
                      {"knownIssues": {"scope": "One machine only."}}, {"notes": "One machine only."}):
            receipt = self.audit(timed(STEADY, **field))
            self.assertEqual(receipt["limitations"], ["One machine only."])
            self.assertEqual(findings(receipt, "limitation/"), [])
        self.assertIn("One machine only.", self.run_tool("check", "run.json").stdout)

    def test_none_stated_is_a_note(self):
        self.one(timed(STEADY), "limitation/missing", "note")
        self.one(timed(STEADY, notes="Made by the nightly job."), "limitation/missing", "note")

    def test_a_setting_requires_them(self):
        self.write("benchaudit.toml", "require_limitations = true\n")
        self.one(timed(STEADY), "limitation/missing", "error")
        self.one(timed(STEADY, limitations="TODO"), "limitation/missing", "error")
        self.silent("limitation/", timed(STEADY, limitations="Linux only."))

    def test_placeholders_warn(self):
        for text in ([], "", None, ["TODO"], "n/a", "None.", ["<TBD>"], "TODO: write these", "...", [" "]):
            with self.subTest(text=text):
                self.one(timed(STEADY, limitations=text), "limitation/")
        self.silent("limitation/", timed(STEADY, limitations="None of the inputs exceeds the cache."),
                    timed(STEADY, limitations="Todos are not indexed."),
                    {"rows": [timed(STEADY, caveat=None)]})

    def test_a_placeholder_beside_a_real_entry(self):
        self.one(timed(STEADY, limitations=["Linux only.", "TODO"]), "limitation/placeholder")
        self.one(timed(STEADY, limitations=["n/a", "none"]), "limitation/placeholder")
        self.silent("limitation/", timed(STEADY, limitations=["Linux only.", "n/a"]))

    def test_a_file_beside_the_receipt_counts(self):
        self.write("LIMITATIONS.md", "# Limitations\n\n- The timings are\n  noisy.\n- Linux only.\n")
        receipt = self.audit(timed(NOISY))
        self.assertEqual(receipt["limitations"], ["The timings are noisy.", "Linux only."])
        self.assertEqual(receipt["verdict"], "consistent")
        self.write("LIMITATIONS.md", "# Limitations\n\nTODO\n")
        self.one(timed(STEADY), "limitation/")


class OfTheRun(RuleScenario):
    def test_the_description_and_the_readme_serve_every_file(self):
        self.write("meta.json", {"cpu": "Heron 9", "commit": "4f2a9c1", "limitations": ["Linux only."]})
        self.write("README.md", "# Sort\n\nWe sort. The timings are noisy.\n\n```\nThree cases failed.\n```\n")
        receipt = self.audit(timed(NOISY))
        self.assertEqual(receipt["limitations"], ["Linux only.", "The timings are noisy."])
        self.assertEqual([(f["rule"], f["severity"]) for f in receipt["findings"]], [("suspicious/noise", "note")])

    def test_the_readme_of_an_archive_excuses_no_run(self):
        for name in ("2025-03-01.txt", "2025-03-02.txt", "README.md"):
            self.write(name, "The timings are noisy.\n")
        self.one(timed(NOISY), "suspicious/noise")

    def test_a_run_that_is_set_aside_has_only_notes_and_errors(self):
        self.one(timed(NOISY, superseded_by="b.json"), "suspicious/noise", "note")
        self.one({"cpu": timed(STEADY), "gpu": timed(NOISY, admitted=False)}, "suspicious/noise", "note")
        self.one({"cpu": timed(NOISY[1:]), "gpu": timed(NOISY, admitted=False)}, "suspicious/noise")
        self.one({**timed(NOISY, admitted=False), "median_ms": 3.3}, "stats/median", "error")
        for path, warnings in (("invalid/a.json", 0), ("examples/a.json", 0), ("examples/sort/a.json", 1)):
            self.write(path, timed(NOISY))
            self.assertEqual(len(findings(self.check(".")[path], "suspicious/noise", "warning")), warnings, path)


class Disclosure(RuleScenario):
    def test_a_disclosed_weakness_is_a_note_that_quotes_it(self):
        for sentence in ("Timings are noisy.", "Run on a shared host.", "We cannot rule out noise.",
                         "Noise was not controlled.", "No GPU was used, but the variance is high.",
                         "The machine was not isolated.", "No GPU was used and the timings are noisy."):
            with self.subTest(sentence=sentence):
                found = self.one(timed(NOISY, limitations=["Linux only. " + sentence]), "suspicious/noise", "note")
                self.assertIn(f'"{sentence}"', found["message"])

    def test_a_denial_discloses_nothing(self):
        for sentence in ("No noise was seen.", "The timings are not noisy.", "Noise was negligible.",
                         "This wasn't a shared host.", "A noise-free machine.", "Low variance throughout.",
                         "No drift, outliers or noise.", "Noise was ruled out.", "Noise: none", "Linux only."):
            with self.subTest(sentence=sentence):
                self.one(timed(NOISY, limitations=[sentence]), "suspicious/noise")

    def test_the_suggested_sentences_disclose(self):
        receipt = {"machine": {"cores": 2, "load_avg": 9.5, "build_type": "Debug", "cpu_governor": "powersave"},
                   "results": [timed(NOISY, name="a"), timed([4.2], name="b"), {"name": "c", "status": "failed"},
                               timed([25.3, 10.1, 9.9, 10.0, 10.2], name="d", mean_ms=13.1), timed([7.125] * 5, name="e")],
                   "baseline": {"dtype": "fp64"}, "candidate": {"dtype": "fp16"}, "loss": 0.0,
                   "pairs": [{"name": "control", "speedup": 1.2}, {"name": "x", "speedup": 1.1}]}
        sentences = self.one(receipt, "limitation/undisclosed", "note")["message"].split('"')[1::2]
        self.assertEqual(len(sentences), 11)
        disclosed = self.audit({**receipt, "limitations": sentences})
        self.assertEqual(findings(disclosed, "suspicious/", "warning") + findings(disclosed, "limitation/"), [])

    def test_disclosed_failures_stay_incomplete(self):
        receipt = self.audit(timed(STEADY, failures=["huge"], limitations=["Failed cases are not included."]))
        self.assertEqual([f["severity"] for f in findings(receipt, "failure/disclosed")], ["note"])
        self.assertEqual(receipt["verdict"], "incomplete")
        self.one(timed(STEADY, failures=["huge"], limitations=["No case failed."]), "failure/disclosed")

    def test_few_samples(self):
        self.one(timed([4.2, 4.3], limitations="Only two runs."), "suspicious/few-samples", "note")
        self.one(timed([4.2, 4.3], limitations="We took 200 runs."), "suspicious/few-samples")

    def test_nothing_lowers_an_error(self):
        excuse = ["Some cases failed.", "Timings are noisy."]
        self.one({"failed": 0, "failures": ["a"], "limitations": excuse}, "failure/count", "error")

    def test_a_remark_in_one_row_does_not_excuse_another(self):
        excused = timed(STEADY, name="a", note="This case is noisy.")
        self.one({"results": [excused, timed(NOISY, name="b")]}, "suspicious/noise")
        self.one({"results": [{**excused, **timed(NOISY)}]}, "suspicious/noise", "note")


class SetAsideByPath(RuleScenario):
    def test_trials_and_disowned_files(self):
        aside = ("results/archive/run.json", "smoke-2/run.json", "sort_smoke.json", "scratch/run.json", "sort-failed.json")
        standing = ("archive/run.json", "from-scratch/run.json", "partial_sort.json", "smokestack.json")
        for path in aside + standing:
            self.write(path, {"samples_ms": [8.1, 15.3, 11.2, 19.4, 9.5], "median_ms": 11.2})
            found = findings(self.check(path, "--root", ".")[path], "suspicious/noise")
            self.assertEqual([f["severity"] for f in found], ["note" if path in aside else "warning"], path)
