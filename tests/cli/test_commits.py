"""The commits, dirty flags and dates that a receipt records."""
import os
import shutil

from repositories import GitScenario, alarms, measured, sha256, status
from support import findings

UNKNOWN = "5e1f" * 10


class Commits(GitScenario):
    def setUp(self):
        super().setUp()
        self.first = self.commit("Add the kernel", {"src/kernel.c": "one\n"})

    def audit_fields(self, **fields):
        self.write("results/run.json", measured(**fields))
        return self.audit()

    def test_an_ancestor_is_verified_in_every_spelling(self):
        self.commit("Later")
        short = self.first[:9]
        for key, value in [("commit", self.first), ("git_sha", short), ("sourceRevision", self.first.upper()),
                           ("git_describe", f"v1.2-5-g{short}"), ("runtime_revision", f"v1@{short}"),
                           ("baseline_ref", self.first), ("widget_commit", short)]:
            with self.subTest(key):
                receipt = self.audit_fields(**{key: value})
                self.assertEqual((status(receipt, "/" + key), alarms(receipt)), ("verified", []))
        self.assertEqual(status(self.audit_fields(commit_info={"id": self.first}), "/commit_info/id"), "verified")

    def test_a_commit_in_the_comments_above_a_table(self):
        for comment, expected in [(f"git commit: {UNKNOWN}", ["provenance/commit"]), (f"commit={self.first[:7]} host=box", []),
                                  (f"model revision: {UNKNOWN}", [])]:
            self.write("run.csv", f"# {comment}\nname,median_ms\nparse,1.5\nemit,2.5\n")
            receipt = self.audit(path="run.csv")
            self.assertEqual(alarms(receipt), expected)
            self.assertEqual(status(receipt, "", "provenance") == "none", "model" in comment)

    def test_a_commit_alone_verifies_nothing(self):
        self.write("results/run.json", {"median_ms": 12, "commit": self.first})
        receipt = self.audit()
        self.assertEqual((receipt["verdict"], status(receipt, "/commit")), ("unchecked", "unverifiable"))

    def test_an_unknown_commit_cannot_be_told(self):
        receipt = self.audit_fields(metadata={"git_commit": UNKNOWN})
        self.assertEqual((status(receipt, "/metadata/git_commit"), alarms(receipt)), ("unverifiable", ["provenance/commit"]))
        self.assertIn("squash", findings(receipt, "provenance/commit")[0]["message"])

    def test_other_ids_raise_nothing(self):
        receipt = self.audit_fields(
            model={"revision": UNKNOWN}, torch_git_version=UNKNOWN, build_commit=UNKNOWN[:7], revision=UNKNOWN,
            git_tree=UNKNOWN, git_id=self.git("rev-parse", "HEAD^{tree}"), commit_ms=1234567, llama={"commit": UNKNOWN},
            source={"url": "https://example.invalid/other", "commit": UNKNOWN},
            dependencies=[{"name": "a", "commit": UNKNOWN, "size": 1}, {"name": "b", "commit": "ab" * 20, "size": 2}])
        self.assertEqual(findings(receipt, "provenance"), [])
        for pointer in ("/model/revision", "/torch_git_version", "/git_tree", "/git_id", "/commit_ms"):
            self.assertEqual(status(receipt, pointer, "provenance"), "none", pointer)

    def test_a_commit_on_another_branch(self):
        self.git("checkout", "-qb", "side")
        side = self.commit("Try something")
        self.git("checkout", "-q", "main")
        self.assertIn("keeps it", findings(self.audit_fields(commit=side), "provenance/commit", "note")[0]["message"])
        self.git("branch", "-qD", "side")
        self.assertIn("on no branch", findings(self.audit(), "provenance/commit", "warning")[0]["message"])
        self.git("tag", "-am", "Measured", "measured", side)
        self.assertEqual(alarms(self.audit()), [])
        self.git("merge", "-q", "--no-ff", "-m", "Merge", side)
        self.assertEqual(status(self.audit(), "/commit"), "verified")

    def test_after_a_squash_the_content_is_still_verified(self):
        self.git("checkout", "-qb", "side")
        side = self.commit("Tune", {"src/kernel.c": "two\n"})
        self.commit("Measure", {"results/run.json": measured(commit=side, source_sha256={"src/kernel.c": sha256("two\n")})})
        self.git("checkout", "-q", "main")
        self.git("merge", "-q", "--squash", "side")
        self.commit("Squashed")
        self.move_to_clone("--single-branch")
        receipt = self.audit()
        self.assertEqual((status(receipt, "/commit"), alarms(receipt)), ("unverifiable", []))
        self.assertIn("content is verified", findings(receipt, "provenance/commit", "note")[0]["message"])

    def test_a_shallow_clone_cannot_tell(self):
        self.git("branch", "start")
        self.commit("Between")
        self.commit("Measure", {"results/run.json": measured(commit=self.first)})
        self.move_to_clone("--depth", "1")
        for _ in ("absent", "present, but not joined to HEAD"):
            receipt = self.audit()
            self.assertEqual((status(receipt, "/commit"), alarms(receipt)), ("unverifiable", []))
            self.assertIn("git fetch --unshallow", findings(receipt, "provenance/shallow")[0]["message"])
            self.git("fetch", "-q", "--depth", "1", "origin", "start")
        self.git("fetch", "-q", "--unshallow")
        self.assertEqual(status(self.audit(), "/commit"), "verified")

    def test_dirty_flags(self):
        dirty = [{"dirty": True}, {"git_dirty": "true"}, {"commit": self.first[:7] + "-dirty"}, {"dirty_file_count": 2},
                 {"status_porcelain": [" M a.c"]}, {"git": {"clean": False}}, {"git_status": " M a.c"},
                 {"git_describe": "v1.2-dirty"}, {"git_tree_state": "dirty"}]
        innocent = [{"dirty": False}, {"dirty_file_count": 0}, {"status_porcelain": []}, {"git_status": "clean"},
                    {"allow_dirty": True}, {"meminfo": {"Dirty": 412}}, {"dirty_pages": 7}, {"clean": False},
                    {"cases": [{"dirty": True, "ms": 1}]}, {"git_status": "unknown"},
                    {"commit": self.first, "callbacks_mark_dirty": True}]
        for fields in dirty + innocent:
            with self.subTest(fields):
                self.assertEqual(alarms(self.audit_fields(**fields)), ["provenance/dirty"] * (fields in dirty))

    def test_the_dirty_tree_of_another_project(self):
        for fields, expected in [({"engine": {"revision": UNKNOWN, "dirty_paths": ["hooks.py"]}}, []),
                                 ({"reference": {"binary_revision": UNKNOWN[:8] + "-dirty"}}, []),
                                 ({"engine": {"revision": self.first, "dirty_paths": ["hooks.py"]}}, ["provenance/dirty"]),
                                 ({"revision": UNKNOWN, "dirty": True}, ["provenance/dirty"]),
                                 ({"git": {"commit": UNKNOWN, "dirty": True}}, ["provenance/commit", "provenance/dirty"])]:
            with self.subTest(fields):
                self.assertEqual(alarms(self.audit_fields(**fields)), expected)

    def test_a_commit_that_a_submodule_was_at(self):
        self.commit("Name a submodule", {".gitmodules": '[submodule "peer"]\n\tpath = peer\n\turl = ../peer\n'})
        for commit in (UNKNOWN, "ab" * 20):
            self.git("update-index", "--add", "--cacheinfo", f"160000,{commit},peer")
            self.git("commit", "-qm", "Move the submodule")
        self.assertEqual(alarms(self.audit_fields(commit=UNKNOWN[:12])), [])
        self.assertEqual(alarms(self.audit_fields(commit="cd" * 20)), ["provenance/commit"])

    def test_commits_that_are_parameters_or_downloads_are_not_mixed(self):
        for row in (lambda commit: {"parameters": {"commit": commit}}, lambda commit: {"commit": commit, "url": "https://example.invalid/a"}):
            rows = [{"name": name, "ms": 5.5, **row(commit)} for name, commit in [("a", self.first), ("b", self.commit("Later"))]]
            self.assertEqual(findings(self.audit_fields(rows=rows), "provenance/mixed-commits"), [])

    def test_two_arms_and_many_commits_are_not_mixed(self):
        old, new, last = self.first, self.commit("Later"), self.commit("Last")
        for rows, found in ((zip("abcd", (new, new, new, old)), 1), (zip("abab", (old, new, old, new)), 0), (zip("abcd", (new, new, last, old)), 0)):
            receipt = self.audit_fields(rows=[{"name": name, "commit": commit, "ms": 5.5} for name, commit in rows])
            self.assertEqual(len(findings(receipt, "provenance/mixed-commits")), found)

    def test_a_repository_of_results_lacks_the_commits_of_its_project(self):
        self.write("results/run.json", {"commit_hash": UNKNOWN, "result_columns": ["result"], "results": {"time_sort": [[0.25]]}, "version": 2})
        self.assertEqual(alarms(self.audit()), ["provenance/commit"])
        self.commit("Keep only results", {"src/kernel.c": None})
        self.assertEqual(alarms(self.audit()), [])

    def test_a_dirty_tree_without_changed_code(self):
        for listed, expected in ((" M src/kernel.c", ["provenance/dirty"]), ("?? results/\n?? new.py", ["provenance/dirty"]),
                                 ('?? "new kernel.py"', ["provenance/dirty"]),
                                 (" M README.md\n?? results/", []), (["?? results/run.json"], [])):
            self.assertEqual(alarms(self.audit_fields(commit=self.first, git_status=listed)), expected)

    def test_an_export_gathers_earlier_runs(self):
        run = {"date": "2020-01-05T10:00:00Z", "ms": 5.5}
        self.assertEqual(alarms(self.audit_fields(rows=[{**run, "commit": self.first}])), ["provenance/dated-before-commit"])
        self.assertEqual(alarms(self.audit_fields(commit=self.first, rows=[run])), [])

    def test_a_log_of_runs_and_a_list_of_projects_are_not_mixed(self):
        later = self.commit("Later")
        for key, values, found in (("timestamp", ("2024-01-05", "2024-02-09"), 0), ("repo", ("one", "two"), 0), ("repo", ("one", "one"), 1)):
            rows = [{"name": name, "ms": 5.5, "commit": commit, key: value} for name, commit, value in zip("ab", (self.first, later), values)]
            self.assertEqual(len(findings(self.audit_fields(rows=rows), "provenance/mixed-commits")), found)

    def test_the_commit_beside_an_upstream_address(self):
        for key, expected in (("repo_url", ["provenance/commit"]), ("upstream_url", [])):
            self.assertEqual(alarms(self.audit_fields(commit=UNKNOWN, **{key: "https://example.invalid/a"})), expected)

    def test_rows_that_each_compare_two_commits_are_not_mixed(self):
        later = self.commit("Later")
        for more, found in (({}, 1), ({"base_commit": self.first}, 0)):
            rows = [{"name": name, "ms": 5.5, "commit": commit, **more} for name, commit in (("a", self.first), ("b", later))]
            self.assertEqual(len(findings(self.audit_fields(rows=rows), "provenance/mixed-commits")), found)

    def test_the_commits_of_rival_engines_are_not_mixed(self):
        for key, found in (("git_commit", 1), ("engine_commit", 0)):
            rows = [{"name": name, "ms": 5.5, key: commit} for name, commit in (("a", UNKNOWN), ("b", "ab" * 20))]
            self.assertEqual(len(findings(self.audit_fields(rows=rows), "provenance/mixed-commits")), found)

    def test_without_a_repository_only_the_dirty_flag_speaks(self):
        shutil.rmtree(self.dir / ".git")
        receipt = self.audit_fields(commit=self.first, dirty=True)
        self.assertEqual([f["rule"] for f in findings(receipt, "provenance")], ["provenance/dirty"])
        self.assertEqual(status(receipt, "/commit"), "unverifiable")

    def test_a_run_dated_before_its_commit(self):
        # The commit was made on 2023-11-14 at 22:13:20 UTC.
        early = ["2023-11-14T20:00:00Z", "2023-11-14T23:00:00+02:00", "2023-11-13", "2023-11-14 09:00:00", 1_699_000_000]
        fine = ["2023-11-14T22:12:00Z", "2023-11-14T15:00:00.25-08:00", "2023-11-14", "2023-11-14 14:00:00", 1_700_000_500_000]
        for date in early + fine:
            with self.subTest(date):
                receipt = self.audit_fields(commit=self.first, timestamp=date)
                self.assertEqual(alarms(receipt), ["provenance/dated-before-commit"] * (date in early))

    def test_midnight_and_a_constant_are_no_moments(self):
        for date, is_early in (("2023-11-14T00:00:00Z", False), ("2023-11-14T00:00:01Z", True), ("2023-11-12T00:00:00Z", True),
                               (1_600_000_000_000, False), (1_600_000_417_000, True)):
            with self.subTest(date):
                self.assertEqual(alarms(self.audit_fields(commit=self.first, timestamp=date)), ["provenance/dated-before-commit"] * is_early)

    def test_dates_of_other_things_are_not_the_runs(self):
        receipt = self.audit_fields(commit=self.first, build_date="2020-01-01", model={"created": "2020-01-01"},
                                    baseline={"date": "2020-01-01"}, time=1_200_000_000)
        self.assertEqual(alarms(receipt), [])

    def test_rows_from_different_commits(self):
        old, new = self.first, self.commit("Later")

        def mixed(*rows):
            receipt = self.audit_fields(rows=[{"name": name, "commit": commit, "ms": 5.5} for name, commit in rows])
            return [f["pointer"] for f in findings(receipt, "provenance/mixed-commits")]

        self.assertEqual(mixed(("parse", new), ("emit", old), ("link", new)), ["/rows/1/commit"])
        self.assertEqual(mixed(("parse", new), ("emit", new[:8])), [])
        self.assertEqual(mixed(("parse", old), ("parse", new), ("emit", old), ("emit", new)), [])
        self.assertEqual(mixed(("baseline", old), ("candidate", new)), [])
        self.assertEqual(mixed(("keep", old), ("discard", new), ("keep", self.commit("Last"))), [])


class Layouts(GitScenario):
    def measure(self):
        commit = self.commit("Add the kernel", {"src/kernel.c": "one\n"})
        self.commit("Measure", {"results/run.json": measured(commit=commit, source_sha256={"src/kernel.c": sha256("one\n")})})

    def test_a_linked_worktree(self):
        self.measure()
        self.git("worktree", "add", "-q", self.outside / "linked")
        self.dir = self.outside / "linked"
        self.assertEqual(status(self.audit(), "/commit"), "verified")
        self.write("src/kernel.c", "two\n")
        self.assertEqual(alarms(self.audit("--changed", "main")), ["provenance/stale"])

    def test_a_bare_repository(self):
        self.measure()
        self.move_to_clone("--bare")
        receipt = self.audit("--rev", "main")
        self.assertEqual([status(receipt, "/commit"), status(receipt, "/source_sha256/src~1kernel.c")], ["verified"] * 2)
        self.assertIn("--rev", self.run_tool("check", exit=2).stderr)

    def test_a_sparse_clone(self):
        self.measure()
        self.git("config", "core.repositoryformatversion", "1")
        self.git("sparse-checkout", "set", "results")
        self.assertEqual(self.check("--changed", "main"), {})
        self.assertEqual(status(self.audit(), "/commit"), "verified")

    def test_a_root_below_the_top(self):
        commit = self.commit("Add the kernel", {"part/src/kernel.c": "one\n"})
        self.commit("Measure", {"part/results/run.json": measured(commit=commit, source_sha256={"src/kernel.c": sha256("one\n")})})
        self.commit("Tune", {"part/src/kernel.c": "two\n"})
        self.assertTrue(findings(self.audit("--root", "part", path="part/results/run.json"), "provenance/stale"))

    def test_submodules(self):
        self.measure()
        inner = self.dir
        self.start_repository("outer")
        self.git("submodule", "add", "-q", inner.as_uri(), "lib")
        commit = self.commit("Add the library")
        self.commit("Measure", {"results/run.json": measured(commit=commit, source_sha256={"lib/src/kernel.c": sha256("one\n")})})
        self.assertEqual(status(self.check()["lib/results/run.json"], "/commit"), "verified")

        self.write("lib/src/kernel.c", "two\n")
        self.git("-C", "lib", "commit", "-qam", "Tune the library")
        self.assertIn("Tune the library", findings(self.audit(), "provenance/stale")[0]["message"])

        receipt = self.audit("--rev", "HEAD")
        self.assertEqual(status(receipt, "/source_sha256/lib~1src~1kernel.c"), "unverifiable")
        self.assertIn("submodule", findings(receipt, "provenance/file-history")[0]["message"])

    def test_a_repository_that_libgit2_refuses(self):
        self.start_repository("new-format", "--object-format=sha256")
        self.measure()
        receipt = self.audit(exit=0)
        self.assertEqual((status(receipt, "/median_ms"), status(receipt, "/commit")), ("verified", "unverifiable"))
        self.assertIn("cannot open", findings(receipt, "provenance/unreadable-history")[0]["message"])
        self.assertIn("cannot open", self.run_tool("check", "--rev", "HEAD", exit=2).stderr)

    def test_a_repository_without_commits(self):
        self.write("results/run.json", measured(commit=UNKNOWN))
        self.assertEqual(findings(self.audit(), "provenance"), [])

    def test_libgit2_is_loaded_only_when_history_is_needed(self):
        def loads_libgit2():
            return "libgit2" in self.run_tool("check", env={**os.environ, "LD_DEBUG": "files"}).stderr

        self.measure()
        self.assertTrue(loads_libgit2())
        self.write("results/run.json", measured(source_sha256={"src/kernel.c": sha256("one\n")}))
        self.assertFalse(loads_libgit2())
