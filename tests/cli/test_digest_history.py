"""Digests that the work tree does not settle: history, clean commits and overlay patches."""
import gzip

from repositories import GitScenario, alarms, measured, sha256, status
from support import findings

KERNEL = "/source_sha256/src~1kernel.c"
LOG = "/sha256/run.log"


def pinning(content, **fields):
    return measured(source_sha256={"src/kernel.c": sha256(content)}, **fields)


def reported(receipt):
    """The alarms, and the notes of stale sources."""
    return alarms(receipt) + [f["rule"] for f in findings(receipt, "provenance/stale", "note")]


def lfs_pointer(content):
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256(content)}\nsize {len(content)}\n"


class Sources(GitScenario):
    def setUp(self):
        super().setUp()
        self.first = self.commit("Add the kernel", {"src/kernel.c": "one\n"})

    def assert_stale(self, *phrases, words=()):
        receipt = self.audit(*words, exit=0)
        self.assertEqual((status(receipt, KERNEL), alarms(receipt)), ("verified", []))
        self.assertTrue(findings(receipt, "provenance/stale", "note"))
        for phrase in phrases:
            self.assertIn(phrase, findings(receipt, "provenance/stale")[0]["message"])

    def test_a_source_that_moved_on_is_verified_and_stale(self):
        measuring = self.commit("Measure", {"results/run.json": pinning("one\n", commit=self.first, dirty=False)})
        self.assertEqual(reported(self.audit()), [])
        tuned = self.commit("Tune", {"src/kernel.c": "two\n"})
        self.commit("Unrelated", {"README": "text\n"})
        self.assert_stale(self.first[:12], tuned[:12])
        self.assert_stale(tuned[:12], words=("--rev", "HEAD"))
        self.assertEqual(reported(self.audit("--rev", measuring)), [])
        self.assert_stale(tuned[:12], self.commit("Tune again", {"src/kernel.c": "three\n"})[:12])

    def test_a_change_on_a_merged_branch_is_named_and_not_its_merge(self):
        self.git("checkout", "-qb", "side")
        tuned = self.commit("Tune", {"src/kernel.c": "two\n"})
        self.git("checkout", "-q", "main")
        self.commit("Measure", {"results/run.json": pinning("one\n", commit=self.first)})
        self.git("merge", "-q", "-m", "Merge", "side")
        self.assert_stale(f'was changed by commit {tuned[:12]} ("Tune")')
        self.assertNotIn("Merge", findings(self.audit(), "provenance/stale")[0]["message"])

    def test_without_a_commit_the_one_that_added_the_receipt_is_tried(self):
        added = self.commit("Measure", {"results/run.json": pinning("one\n")})
        self.assert_stale(added[:12], self.commit("Tune", {"src/kernel.c": "two\n"})[:12])

    def test_then_the_history_of_the_path_within_its_bound(self):
        for version in range(4):
            self.commit("Tune", {"src/kernel.c": f"{version}\n"})
        self.commit("Measure", {"results/run.json": pinning("one\n")})
        self.assert_stale(self.first[:12])
        for limit in ("max_file_versions", "max_history_commits"):
            self.write("benchaudit.toml", f"[thresholds]\n{limit} = 2\n")
            receipt = self.audit(exit=0)
            self.assertEqual(status(receipt, KERNEL), "unverifiable")
            self.assertIn("no recent version", findings(receipt, "provenance/file-history")[0]["message"])

    def test_an_uncommitted_edit(self):
        self.commit("Measure", {"results/run.json": pinning("one\n", commit=self.first)})
        self.write("src/kernel.c", "two\n")
        self.assert_stale("uncommitted")

    def test_a_deleted_source(self):
        self.commit("Measure", {"results/run.json": pinning("one\n", commit=self.first)})
        self.assert_stale("deleted by commit " + self.commit("Remove", {"src/kernel.c": None})[:12])

    def test_a_script_beside_the_receipt_is_a_source_if_the_measured_commit_has_it(self):
        commit = self.commit("Add the runner", {"results/run.py": "one\n"})
        self.commit("Measure", {"results/run.json": measured(commit=commit, sha256={"run.py": sha256("one\n")})})
        self.commit("Tidy", {"results/run.py": "two\n"})
        self.assertEqual(reported(self.audit()), ["provenance/stale"])

    def test_the_code_below_a_receipt_at_the_top_is_a_source(self):
        self.commit("Measure", {"run.json": pinning("one\n")})
        self.commit("Tune", {"src/kernel.c": "two\n"})
        self.assertEqual(reported(self.audit(path="run.json")), ["provenance/stale"])

    def test_a_path_recorded_on_another_machine(self):
        pins = {"/builds/project/src/kernel.c": sha256("one\n")}
        self.commit("Measure", {"results/run.json": measured(commit=self.first, source_sha256=pins)})
        for content in ("two\n", None):
            self.commit("Tune", {"src/kernel.c": content})
            self.assertEqual(reported(self.audit()), ["provenance/stale"])

    def test_another_digest_at_a_clean_commit_is_an_error(self):
        self.commit("Measure", {"results/run.json": pinning("two\n", commit=self.first, dirty=False)})
        for _ in ("differs from the work tree", "matches the work tree"):
            receipt = self.audit(exit=1)
            [error] = findings(receipt, "manifest/digest", "error")
            self.assertEqual((status(receipt, KERNEL), error["computed"]), ("refuted", sha256("one\n")))
            self.assertEqual(sorted(error["related"]), ["/commit", "/dirty"])
            self.commit("Tune", {"src/kernel.c": "two\n"})

    def test_without_a_clean_flag_it_is_no_error(self):
        for flag in ({}, {"dirty": True}):
            self.write("results/run.json", pinning("two\n", commit=self.first, **flag))
            receipt = self.audit(exit=0)
            self.assertEqual(status(receipt, KERNEL), "unverifiable")
            self.assertIn("no committed version", findings(receipt, "provenance/file-history")[0]["message"])

    def test_what_a_clean_flag_does_not_speak_for(self):
        clean = {"commit": self.commit("Describe", {"README.md": "ours\n"}), "dirty": False}
        theirs = {name: sha256(name) for name in ("README.md", "config.json", "weights.bin")}
        for receipt in (measured(files_sha256=theirs, **clean),
                        measured(upstream={"sha256": {"src/kernel.c": sha256("theirs")}}, **clean),
                        pinning("two\n", commit=self.first, library_dirty=False)):
            self.write("results/run.json", receipt)
            self.audit(exit=0)

    def test_each_section_is_held_to_its_own_commit(self):
        second = self.commit("Tune", {"src/kernel.c": "two\n"})

        def arm(commit, content, **flag):
            return {"commit": commit, "source_sha256": {"src/kernel.c": sha256(content)}, **flag}

        self.write("results/run.json", measured(a=arm(self.first, "one\n", dirty=False), b=arm(second, "two\n", dirty=False)))
        self.audit(exit=0)
        self.write("results/run.json", measured(a=arm(self.first, "one\n", dirty=False), b=arm(self.first, "two\n")))
        self.audit(exit=0)
        self.write("results/run.json", measured(a=arm(self.first, "two\n", dirty=False), b=arm(second, "two\n", dirty=False)))
        self.assertEqual([f["pointer"] for f in findings(self.audit(), "", "error")], ["/a" + KERNEL])

    def test_files_never_committed_are_unverifiable(self):
        pins = {"src/kernel.c": sha256("one\n"), "models/gone.bin": sha256("a"), "build/tool": sha256("b")}
        self.commit("Measure", {".gitignore": "build/\n", "build/tool": "rebuilt",
                                "results/run.json": measured(commit=self.first, dirty=False, source_sha256=pins)})
        receipt = self.audit(exit=0)
        self.assertEqual([status(receipt, "/source_sha256/" + name) for name in ("models~1gone.bin", "build~1tool")], ["unverifiable"] * 2)

    def test_a_shallow_clone_gives_a_warning_and_no_error(self):
        self.commit("Measure", {"results/run.json": pinning("one\n", commit=self.first, dirty=False)})
        self.commit("Tune", {"src/kernel.c": "two\n"})
        self.move_to_clone("--depth", "1")
        receipt = self.audit(exit=0)
        self.assertEqual(status(receipt, KERNEL), "unverifiable")
        self.assertTrue(alarms(receipt) and findings(receipt, "provenance/shallow"))

    def test_line_endings_that_a_checkout_converts(self):
        commit = self.commit("Use CRLF", {".gitattributes": "*.c text eol=crlf\n"})
        self.commit("Measure", {"results/run.json": pinning("one\r\n", commit=commit, dirty=False)})
        self.move_to_clone()
        for words in ((), ("--rev", "HEAD")):
            receipt = self.audit(*words)
            self.assertEqual((status(receipt, KERNEL), alarms(receipt)), ("verified", []))
        self.commit("Tune", {"src/kernel.c": "two\r\n"})
        self.assert_stale()

    def test_an_autocrlf_checkout_is_not_an_edit(self):
        self.commit("Measure", {"results/run.json": pinning("one\n", commit=self.first, dirty=False)})
        self.move_to_clone("-c", "core.autocrlf=true")
        receipt = self.audit()
        self.assertEqual((status(receipt, KERNEL), alarms(receipt)), ("verified", []))

    def test_a_filtered_file_cannot_contradict_its_commit(self):
        commit = self.commit("Encrypt", {".gitattributes": "*.c filter=secret\n"})
        self.write("src/kernel.c", "plain\n")
        self.write("results/run.json", pinning("plain\n", commit=commit, dirty=False))
        self.assertEqual(status(self.audit(exit=0), KERNEL), "verified")

    def test_git_lfs_pointers_in_history(self):
        commit = self.commit("Use LFS", {"src/kernel.c": lfs_pointer("big\n")})
        self.commit("Measure", {"results/run.json": pinning("big\n", commit=commit, dirty=False)})
        self.assertEqual(status(self.audit(exit=0), KERNEL), "unverifiable")
        self.write("src/kernel.c", "big\n")
        self.assertEqual(status(self.audit(exit=0), KERNEL), "verified")
        self.commit("Replace", {"src/kernel.c": lfs_pointer("bigger\n")})
        receipt = self.audit(exit=0)
        self.assertEqual((status(receipt, KERNEL), reported(receipt)), ("unverifiable", ["provenance/stale"]))


class Artifacts(GitScenario):
    def setUp(self):
        super().setUp()
        first = self.commit("An earlier run", {"results/run.log": "old\n"})
        self.commit("Measure", {"results/run.log": "new\n",
                                "results/run.json": measured(commit=first, dirty=False, sha256={"run.log": sha256("new\n")})})

    def test_a_run_may_overwrite_the_output_in_its_clean_commit(self):
        self.assertEqual(status(self.audit(exit=0), LOG), "verified")

    def test_an_edited_artifact_stays_an_error_and_names_the_commit(self):
        edit = self.commit("Tidy the log", {"results/run.log": "tidied\n"})
        self.commit("Unrelated", {"README": "text\n"})
        receipt = self.audit(exit=1)
        [error] = findings(receipt, "", "error")
        self.assertEqual((error["rule"], status(receipt, LOG)), ("manifest/digest", "refuted"))
        self.assertIn(edit[:12], error["message"])

    def test_a_file_edited_after_a_checksum_list_was_written(self):
        self.commit("List", {"results/SHA256SUMS": sha256("new\n") + "  run.log\n"})
        edit = self.commit("Tidy the log", {"results/run.log": "tidied\n"})
        self.assertIn(edit[:12], findings(self.audit(path="results/SHA256SUMS"), "manifest/digest", "error")[0]["message"])

    def test_the_settings_below_a_receipt_at_the_top_may_move_on(self):
        for path, expected in (("train/config/a.yaml", []), ("train/a.csv", ["manifest/digest"])):
            self.commit("Measure", {path: "one\n", "run.json": measured(file={"path": path, "sha256": sha256("one\n")})})
            self.commit("Edit", {path: "two\n"})
            self.assertEqual(alarms(self.audit(path="run.json"), "manifest"), expected)

    def test_code_elsewhere_in_a_checksum_list_may_move_on(self):
        for path, expected in (("src/main.c", []), ("data/rows.csv", ["manifest/digest"])):
            self.commit("Measure", {path: "one\n", "results/inputs.sha256": f"{sha256('one' + chr(10))}  {path}\n"})
            self.commit("Edit", {path: "two\n"})
            self.assertEqual(alarms(self.audit(path="results/inputs.sha256"), "manifest"), expected)

    def test_a_deleted_artifact_names_the_commit(self):
        removal = self.commit("Drop the log", {"results/run.log": None})
        receipt = self.audit()
        self.assertEqual(status(receipt, LOG), "unverifiable")
        self.assertIn(removal[:12], findings(receipt, "provenance/file-history")[0]["message"])


class Overlays(GitScenario):
    PATCHED = {"src/kernel.c": "a\nB\nc\n", "src/new.h": "added\n", "src/table.bin": b"\0\1\3" * 40}

    def setUp(self):
        super().setUp()
        self.base = self.commit("Add the kernel", {"src/kernel.c": "a\nb\nc\n", "src/table.bin": b"\0\1\2" * 40, "src/old.h": "x\n"})
        (self.dir / "src/kernel.c").chmod(0o755)
        self.commit("Uncommitted work", {**self.PATCHED, "src/old.h": None})
        self.patch = self.git("diff", "--binary", self.base, strip=False)
        self.git("reset", "-q", "--hard", self.base)
        self.digests = {name: sha256(content) for name, content in self.PATCHED.items()}

    def audit_overlay(self, exit, **fields):
        self.write("results/run.json", measured(**{"current_head": self.base, "overlay_sha256": self.digests, **fields}))
        return self.audit(exit=exit)

    def assert_verified(self, receipt):
        statuses = [status(receipt, "/overlay_sha256/" + name.replace("/", "~1")) for name in self.PATCHED]
        self.assertEqual((statuses, alarms(receipt)), (["verified"] * 3, []))

    def test_a_compressed_patch_beside_the_receipt_is_applied_in_memory(self):
        self.write("results/source-overlay.patch.gz", gzip.compress(self.patch.encode()))
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("gc", "-q", "--prune=now")

        def snapshot():
            return {path: path.stat().st_mtime_ns for path in (self.dir / ".git").rglob("*")}

        before = snapshot()
        self.assert_verified(self.audit_overlay(0))
        self.assertEqual(snapshot(), before)

    def test_a_named_patch_and_one_inside_the_receipt(self):
        self.write("patches/work.diff", self.patch)
        self.assert_verified(self.audit_overlay(0, patch="patches/work.diff"))
        self.assert_verified(self.audit_overlay(0, git_diff=self.patch))

    def test_a_digest_that_the_patch_does_not_give_is_an_error(self):
        self.write("results/overlay.patch", self.patch)
        self.digests["src/kernel.c"] = sha256("something else")
        [error] = findings(self.audit_overlay(1), "", "error")
        self.assertEqual((error["rule"], error["computed"]), ("provenance/overlay", sha256(self.PATCHED["src/kernel.c"])))

    def test_a_patch_for_another_commit_is_a_warning(self):
        self.write("results/overlay.patch", self.patch)
        later = self.commit("Move on", {"src/kernel.c": "a\nb\nc\nd\n"})
        self.assertIn("fits none", findings(self.audit_overlay(0, current_head=later), "provenance/overlay", "warning")[0]["message"])

    def test_a_damaged_patch_is_a_warning(self):
        self.write("results/overlay.patch", self.patch[:self.patch.index("+B")])
        self.assertIn("was not applied", findings(self.audit_overlay(0), "provenance/overlay", "warning")[0]["message"])


class ListsOfAnotherFolder(GitScenario):
    def loud(self, listed, files, path="results/SHA256SUMS"):
        """The warnings and errors of a list that pins `listed`, in a commit of `files`."""
        self.commit("Record", {**files, path: "".join(f"{sha256(content)}  {name}\n" for name, content in listed.items())})
        return sorted((f["rule"], f["severity"]) for f in findings(self.audit(path=path), "manifest") if f["severity"] != "note")

    def test_a_namesake_further_up(self):
        listed = {"./README.md": "theirs", "./a.csv": "1", "./b.csv": "2"}
        self.assertEqual(self.loud(listed, {"README.md": "ours"}), [])
        self.assertEqual(self.loud(listed, {"results/README.md": "ours"}), [("manifest/digest", "error"), ("manifest/missing", "error")])

    def test_a_list_of_the_code_that_ran(self):
        for ending, expected in (("py", ("manifest/source-differs", "warning")), ("csv", ("manifest/digest", "error"))):
            listed = {f"work/{name}.{ending}": name for name in "abc"}
            self.assertEqual(self.loud(listed, {**listed, f"work/a.{ending}": "other"}), [expected])

    def test_weights_that_are_kept_elsewhere(self):
        for ending, expected in (("safetensors", []), ("csv", [("manifest/missing", "error")])):
            listed = {"config.json": "{}", f"a.{ending}": "1", f"b.{ending}": "2"}
            self.assertEqual(self.loud(listed, {"results/config.json": "{}"}), expected)

    def test_weights_that_were_deleted(self):
        listed = {"config.json": "{}", "a.onnx": "1", "b.onnx": "2", "c.onnx": "3", "d.onnx": "4"}
        self.assertEqual(self.loud(listed, {"results/config.json": "{}", "results/a.onnx": "1"}), [])
        self.assertEqual(self.loud(listed, {"results/a.onnx": None}), [("manifest/missing", "error")])

    def test_the_list_of_another_version(self):
        before, after = {"a.txt": "1", "b.txt": "2"}, {"a.txt": "3", "b.txt": "4"}
        path = "results/SHA256SUMS.base.txt"
        self.assertIn(("manifest/digest", "error"), self.loud(before, {f"results/{name}": text for name, text in after.items()}, path))
        self.assertEqual(self.loud(after, {}, "results/SHA256SUMS.tuned.txt"), [])
        self.assertEqual(self.loud(before, {}, path), [])
        self.assertIn(("manifest/digest", "error"), self.loud(before, {"results/a.txt": "5"}, path))


class NeverCommitted(GitScenario):
    RAW = {f"raw-{i}.log": f"run {i}\n" for i in range(4)}

    def measure(self, kept):
        self.commit("Start")
        pins = {name: sha256(text) for name, text in self.RAW.items()}
        self.commit("Measure", {"results/run.json": measured(raw_sha256=pins),
                                **{f"results/{name}": text for name, text in list(self.RAW.items())[:kept]}})

    def test_raw_files_that_are_kept_out_of_git(self):
        self.measure(kept=0)
        self.assertEqual(alarms(self.audit()), [])
        self.assertEqual(alarms(self.audit("--changed", "HEAD~1")), ["manifest/missing"])
        self.move_to_clone("--depth", "1")
        self.assertEqual(alarms(self.audit()), ["manifest/missing"])

    def test_a_gap_among_files_that_are_kept(self):
        self.measure(kept=2)
        self.assertEqual(alarms(self.audit()), ["manifest/missing"])

    def test_raw_files_that_were_deleted(self):
        self.measure(kept=4)
        self.commit("Tidy", {f"results/{name}": None for name in self.RAW})
        self.assertEqual(alarms(self.audit()), ["manifest/missing"])

    def test_a_pinned_page_is_no_measured_source(self):
        self.commit("Start", {"src/kernel.c": "two\n", "src/notes.md": "two\n"})
        for name, expected in (("src/kernel.c", ["manifest/source-differs"]), ("src/notes.md", [])):
            self.write("results/run.json", measured(source_sha256={name: sha256("one\n")}))
            self.assertEqual(alarms(self.audit()), expected)

    def test_an_unlisted_file_of_the_series(self):
        self.measure(kept=4)
        for name, expected in (("build.log", []), ("raw-4.log", ["manifest/unlisted"])):
            self.write(f"results/{name}", name)
            self.assertEqual(alarms(self.audit()), expected)
