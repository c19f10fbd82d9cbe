"""`check --changed BASE`."""
import gzip
import json
import re
import shlex

from repositories import GitScenario, measured, sha256
from support import findings


class Selection(GitScenario):
    def setUp(self):
        super().setUp()
        self.commit("Start", {
            "src/kernel.c": "one\n", "other/kernel.c": "other\n", ".gitignore": "scratch/\n",
            "results/pins.json": measured(source_sha256={"src/kernel.c": sha256("one\n")}),
            "results/mentions.json": measured(command="cc src/kernel.c"),
            **{f"results/{name}.json": measured() for name in "abc"}})
        self.git("checkout", "-qb", "feature")

    def affected(self, base="main"):
        return sorted(self.check("--changed", base))

    def on_main(self, files):
        self.git("checkout", "-q", "main")
        self.commit("On main", files)
        self.git("checkout", "-qB", "feature")

    def test_no_change_is_exit_0(self):
        self.run_tool("check", "--changed", "main", exit=0)
        self.commit("Unrelated", {"README.md": "text\n", "other/kernel.c": "edited\n", "results/a.json": None})
        self.assertEqual(self.check("--changed", "main", exit=0), {})

    def test_committed_staged_unstaged_and_untracked(self):
        self.commit("Edit", {"results/a.json": measured(note="a")})
        self.write("results/b.json", measured(note="b"))
        self.git("add", "-A")
        self.write("results/c.json", measured(9.5))
        self.write("new/deep/d.json", measured())
        self.write("scratch/ignored.json", measured())
        self.assertEqual(self.affected(), ["new/deep/d.json", "results/a.json", "results/b.json", "results/c.json"])
        self.run_tool("check", "--changed", "main", exit=1)
        self.assertEqual(list(self.check("new", "--changed", "main")), ["new/deep/d.json"])

    def test_what_the_base_did_since_does_not_count(self):
        self.commit("Edit", {"results/a.json": measured(note="a")})
        self.git("checkout", "-q", "main")
        self.commit("Edit on main", {"results/b.json": measured(note="b")})
        self.git("checkout", "-q", "feature")
        self.assertEqual(self.affected(), ["results/a.json"])
        self.git("merge", "-q", "-m", "Merge main", "main")
        self.assertEqual(self.affected(), ["results/a.json"])

    def test_a_pinned_file_that_changed_or_is_gone(self):
        for content in ("two\n", None):
            self.commit("Edit", {"src/kernel.c": content})
            self.assertEqual(self.affected(), ["results/pins.json"])

    def test_a_pinned_file_among_many_changes(self):
        self.commit("Edit", {"src/kernel.c": "two\n", **{f"src/extra{i}.c": "" for i in range(20)}})
        self.assertEqual(self.affected(), ["results/pins.json"])

    def test_names_that_are_escaped_or_compressed(self):
        text = json.dumps(measured(source_sha256={"src/größe.c": sha256("one\n")}))
        self.on_main({"src/größe.c": "one\n", "far/away/escaped.json": text,
                      "far/off/packed.json.gz": gzip.compress(text.encode()), "far/out/wide.json": text.encode("utf-16")})
        self.write("src/größe.c", "two\n")
        self.assertEqual(self.affected(), ["far/away/escaped.json", "far/off/packed.json.gz", "far/out/wide.json"])

    def test_a_file_added_to_a_listed_or_sealed_folder(self):
        self.write("sealed/run.json", measured())
        self.run_tool("seal", "sealed", exit=0)
        self.on_main({"listed/a.log": "a", "listed/b.log": "b", "listed/SUMS": f"{sha256('a')}  a.log\n{sha256('b')}  b.log\n"})
        self.commit("Add", {"listed/c.log": "c", "sealed/deep/extra.txt": "x"})
        self.assertEqual(self.affected(), ["listed/SUMS", "sealed/benchaudit.seal.json"])

    def test_a_file_added_to_a_bag(self):
        self.on_main({"bag/bagit.txt": "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n", "bag/data/a": "a",
                      "bag/manifest-sha256.txt": f"{sha256('a')}  data/a\n"})
        self.write("bag/data/b", "b")
        self.run_tool("check", "--changed", "main", exit=1)

    def test_evidence_that_a_receipt_reads_without_naming_it(self):
        self.on_main({"many/LIMITATIONS.md": "Measured on one machine only.\n", **{f"many/{i}.json": measured() for i in range(40)}})
        self.write("many/7.json", measured(note="edited"))
        self.assertEqual(self.affected(), ["many/7.json"])
        self.write("many/LIMITATIONS.md", "Measured on two machines only.\n")
        self.assertEqual(len(self.affected()), 40)

    def test_a_shallow_clone_that_holds_the_base(self):
        self.on_main({"README.md": "text\n"})
        self.commit("Edit", {"results/a.json": measured(note="a")})
        self.move_to_clone("--depth", "2", "--no-single-branch")
        self.assertEqual(self.affected("origin/main"), ["results/a.json"])

    def test_without_a_merge_base_the_command_given_fetches_one(self):
        self.commit("Edit", {"results/a.json": measured(note="a")})
        origin = self.dir
        for name, options in [("absent", ()), ("unjoined", ("--no-single-branch",))]:
            self.dir = self.outside / name
            self.dir.mkdir()
            self.git("clone", "-q", "--depth", "1", *options, origin.as_uri(), ".")
            message = self.run_tool("check", "--changed", "origin/main", exit=2).stderr
            self.git(*shlex.split(re.search("`git (fetch .*)`", message)[1]))
            self.assertEqual(self.affected("origin/main"), ["results/a.json"])

    def test_a_mistyped_base(self):
        self.assertIn("no revision `mian`", self.run_tool("check", "--changed", "mian", exit=2).stderr)


class Edits(GitScenario):
    BEFORE = {"date": "2024-03-01T10:00:00Z", "schema_version": 1,
              "cases": [{"name": "parse", **measured()}, {"name": "emit", **measured()}],
              "failures": [{"name": "huge", "error": "timed out"}],
              "limitations": ["Measured on a single laptop.", "Inputs are synthetic."]}
    FASTER = [{"name": "parse", "samples_ms": [1.5, 2.0, 3.5], "median_ms": 2.0}, BEFORE["cases"][1]]

    def setUp(self):
        super().setUp()
        self.commit("Measure", {"results/run.json": self.BEFORE})

    def warnings(self, **fields):
        receipt = {key: value for key, value in {**self.BEFORE, **fields}.items() if value is not None}
        self.write("results/run.json", json.dumps(receipt, sort_keys=True))
        return findings(self.audit("--changed", "main"), "provenance")

    def test_measurements_edited_under_the_old_date(self):
        [warning] = self.warnings(cases=self.FASTER)
        self.assertEqual((warning["rule"], warning["severity"]), ("provenance/edited-measurements", "warning"))
        self.assertLessEqual({"/cases/0/median_ms", "/cases/0/samples_ms/1", "/date"}, {warning["pointer"], *warning["related"]})

    def test_removing_a_row_or_the_date_does_not_hide_an_edit(self):
        for fields in ({"cases": self.BEFORE["cases"][1:]}, {"cases": self.FASTER, "date": None}):
            self.assertEqual([f["rule"] for f in self.warnings(**fields)], ["provenance/edited-measurements"])

    def test_an_artifact_edited_together_with_its_digest(self):
        self.commit("Keep the log", {"results/run.log": "slow", "results/run.json": {**self.BEFORE, "sha256": {"run.log": sha256("slow")}}})
        self.write("results/run.log", "fast")
        self.assertEqual([f["pointer"] for f in self.warnings(sha256={"run.log": sha256("fast")})], ["/sha256/run.log"])

    def test_honest_changes(self):
        self.assertEqual(self.warnings(), [])
        self.assertEqual(self.warnings(cases=self.FASTER, date="2024-03-02T10:00:00Z"), [])
        self.assertEqual(self.warnings(cases=[{"name": "link", **measured()}, *reversed(self.BEFORE["cases"])], schema_version=2), [])
        self.assertEqual(self.warnings(limitations=["Measured on one laptop.", "The inputs are synthetic."]), [])

    def test_a_time_stamp_is_known_by_its_form(self):
        for old, new in [("2024-03-01T11:00:00Z", "2024-03-02T11:00:00Z"), ("20240301_100000", "20240301_110000"),
                         ("Fri Mar  1 10:00:00 2024", "Sat Mar  2 10:00:00 2024")]:
            self.commit("Measure", {"results/run.json": {**self.BEFORE, "submitted": old}})
            self.assertEqual(self.warnings(cases=self.FASTER, submitted=new), [])
            self.assertEqual(len(self.warnings(cases=self.FASTER, submitted=old)), 1)

    def test_a_deleted_file_of_limitations(self):
        self.commit("Disclose", {"results/LIMITATIONS.md": "Only cold caches were timed.\n"})
        (self.dir / "results/LIMITATIONS.md").unlink()
        self.assertIn("cold caches", findings(self.audit("--changed", "main"), "provenance/dropped-disclosure")[0]["message"])

    def test_dropped_failures_and_limitations(self):
        for fields, lost in [({"failures": []}, "timed out"), ({"failures": None}, "timed out"),
                             ({"limitations": ["Inputs are synthetic."]}, "single laptop")]:
            [warning] = self.warnings(**fields)
            self.assertEqual(warning["rule"], "provenance/dropped-disclosure")
            self.assertIn(lost, warning["message"])
