"""Digests, sizes and inventories in receipts and in checksum lists."""
import base64
import gzip
import hashlib
import json
import os
import shutil
import subprocess
import unittest

from support import FIXTURES, Scenario, findings


def sha(content: bytes | str, algorithm: str = "sha256") -> str:
    return hashlib.new(algorithm, content if isinstance(content, bytes) else content.encode()).hexdigest()


def alarms(receipt: dict) -> list[tuple[str, str]]:
    return sorted((f["severity"], f["rule"]) for f in findings(receipt, "manifest/") if f["severity"] != "note")


def statuses(receipt: dict, rule: str = "manifest/digest") -> list[str]:
    return [check["status"] for check in receipt["checks"] if check["rule"] == rule]


MISMATCH = [("error", "manifest/digest")]
DOUBT = [("warning", "manifest/digest")]
ABSENT = [("warning", "manifest/missing")]


class Manifests(Scenario):
    def audit(self, content, name="r.json"):
        self.write(name, content)
        return self.check(name, "--root", ".", timeout=60)[name]


class Layouts(Manifests):
    def test_each_layout_verifies_and_refutes(self):
        h = sha("one\n")
        layouts = [
            {"sha256": {"a.log": h}},
            {"artifacts": {"a.log": h}},
            {"artifacts_sha256": {"run": {"a.log": h}}},
            {"a.log": h},
            {"files": [{"path": "a.log", "sha256": h}]},
            {"files": [{"name": "a.log", "sha256": h.upper()}]},
            {"files": [{"artifact": "a.log", "sha256": h, "command": "run x.py"}]},
            {"files": [{"path": "a.log", "digest": "sha256:" + h}]},
            {"files": [{"path": "a.log", "digest": {"sha256": h}}]},
            {"files": [{"path": "a.log", "algorithm": "SHA-512", "hash": sha("one\n", "sha512")}]},
            {"files": [{"path": "a.log", "integrity": "sha256-" + base64.b64encode(bytes.fromhex(h)).decode()}]},
            {"files": {"a.log": {"sha256": h, "bytes": 4}}},
            {"log": "a.log", "log_sha256": h, "plot": "b.png"},
            {"logPath": "./a.log", "logSha256": h},
            {"log_file": "a.log", "log_md5": sha("one\n", "md5")},
            "path,sha256\na.log," + h + "\n",
        ]
        for layout in layouts:
            with self.subTest(layout):
                name = "r.csv" if isinstance(layout, str) else "r.json"
                self.write("a.log", "one\n")
                receipt = self.audit(layout, name)
                self.assertEqual((statuses(receipt), alarms(receipt)), (["verified"], []))
                self.write("a.log", "two\n")
                receipt = self.audit(layout, name)
                self.assertEqual((statuses(receipt), alarms(receipt)), (["refuted"], MISMATCH))

    def test_a_mismatch_shows_both_digests(self):
        self.write("a.log", "two")
        [finding] = findings(self.audit({"sha256": {"a.log": sha("one")}}), "manifest/digest")
        self.assertEqual((finding["pointer"], finding["stated"], finding["computed"]), ("/sha256/a.log", sha("one"), sha("two")))

    def test_digests_of_other_things_are_never_errors(self):
        self.write("a.log", "one")
        self.write("model/weights.bin", "w")
        h = sha("something else")
        for layout in [
            {"path": "a.log", "prompt_sha256": h},
            {"path": "a.log", "hash": h},
            {"path": "a.log", "blake3_digest": h},
            {"path": "a.log", "algorithm": "blake3", "digest": h},
            {"path": "a.log", "sha": h[:40]},
            {"source": "a.log", "sha256": h},
            {"path": "model", "sha256": h},
            {"path": ".", "sha256": h},
            {"url": "https://example.org/a.log", "sha256": h},
            {"previous": {"path": "a.log", "sha256": h}},
            {"sha256": {"a.log": h, "b.log": h, "c.log": h}},
            {"model": {"path": "/models/m", "sha256": {"a.log": h}}},
            {"path": "/elsewhere/a.log", "sha256": h},
            {"sha256": {"r.json": h}},
            {"path": "a.log", "sha256": "unknown"},
            {"rows": [{"run": 1, "log": "a.log", "log_sha256": h}, {"run": 2, "log": "a.log", "log_sha256": sha("one")}]},
        ]:
            with self.subTest(layout):
                self.assertEqual(findings(self.audit(layout), "manifest/", "error"), [])

    def test_a_vague_key_is_confirmed_by_its_like(self):
        self.write("a.log", "a")
        self.write("b.log", "edited")
        rows = [{"path": "a.log", "hash": sha("a")}, {"path": "b.log", "hash": sha("b")}]
        self.assertEqual(alarms(self.audit({"files": rows})), MISMATCH)
        self.assertEqual(alarms(self.audit({"files": rows[1:]})), DOUBT)

    def test_a_file_that_may_not_be_the_one_meant_is_a_note(self):
        self.write("b.log", "edited")
        self.write("conf/app.json", "edited")
        self.write("results/b.log", "edited")
        for content, severity in (({"log_path": "b.log", "log_hash": sha("b")}, "warning"),
                                  ({"config_path": "conf/app.json", "config_hash": sha("b")}, "note"),
                                  ({"log_path": "/scratch/job/b.log", "log_sha256": sha("b")}, "note")):
            with self.subTest(content):
                self.write("results/run.json", content)
                receipt = self.check("results/run.json", "--root", ".", "--claims")["results/run.json"]
                self.assertEqual([f["severity"] for f in findings(receipt, "manifest/digest")], [severity])
                self.assertEqual(statuses(receipt), ["unverifiable"])

    def test_digests_without_a_file_are_one_note(self):
        receipt = self.audit({"model_sha256": sha("m"), "input_sha256": [sha("x"), sha("y")], "git_hash": "a" * 40})
        [note] = findings(receipt, "manifest/")
        self.assertEqual((note["rule"], note["severity"], statuses(receipt)), ("manifest/unnamed", "note", ["unverifiable"] * 3))

    def test_a_key_may_name_the_file_beside_it(self):
        self.write("trace.bin", "t")
        self.assertEqual(statuses(self.audit({"trace_sha256": sha("t")})), ["verified"])
        receipt = self.audit({"trace_sha256": sha("other")})
        self.assertEqual((statuses(receipt), alarms(receipt)), (["unverifiable"], []))

    def test_absent_files_are_one_warning(self):
        receipt = self.audit({"sha256": {f"raw/{i}.log": sha(str(i)) for i in range(40)}})
        [finding] = findings(receipt, "manifest/")
        self.assertEqual((finding["severity"], finding["count"], receipt["verdict"]), ("warning", 40, "incomplete"))
        self.assertEqual(statuses(receipt), ["unverifiable"] * 40)

    def test_files_named_by_their_digest(self):
        names = [f"objects/{sha(text)}.bin" for text in "ab"]
        self.write(names[0], "a")
        self.write(names[1], "b")
        self.assertEqual(statuses(self.audit({"objects": names})), ["verified"] * 2)
        self.write(names[1], "c")
        self.assertEqual(alarms(self.audit({"objects": names})), MISMATCH)

    def test_sizes(self):
        self.write("a.log", "four")
        row = {"path": "a.log", "sha256": sha("four")}
        self.assertEqual(statuses(self.audit([{**row, "size": 4}]), "manifest/size"), ["verified"])
        self.assertEqual(alarms(self.audit([{**row, "size": 5}])), [("error", "manifest/size")])
        self.assertEqual(alarms(self.audit([{**row, "size": 1024, "threads": 2}])), [("warning", "manifest/size")])
        self.assertEqual(alarms(self.audit([{**row, "size_mb": 1, "batch_size": 8}])), [])

    def test_malformed_digests(self):
        self.write("a.log", "a\n")
        for value, hint in [(sha("a\n")[:63], "64"), ("z" * 64, "64"), (sha("blob 2\0a\n", "sha1"), "git blob id"),
                            (sha("a\n", "md5"), "md5")]:
            with self.subTest(value):
                [finding] = findings(self.audit({"sha256": {"a.log": value}}), "manifest/", "error")
                self.assertEqual(finding["rule"], "manifest/malformed")
                self.assertIn(hint, finding["message"])
        self.assertEqual(alarms(self.audit({"sha256": {"a.log": sha("a\n")[:16]}})), [("warning", "manifest/malformed")])

    def test_conflicts_need_no_file(self):
        rows = [{"path": "a.log", "sha256": sha("1")}, {"path": "./a.log", "sha256": sha("2")}]
        self.assertIn(("error", "manifest/conflict"), alarms(self.audit({"files": rows})))
        self.assertEqual(alarms(self.audit({"files": [rows[0], rows[0]]})), ABSENT)
        self.assertEqual(alarms(self.audit({"runs": [{"files": [row]} for row in rows]})), ABSENT)

    def test_unlisted_files(self):
        for name in "123":
            self.write(f"raw/{name}.log", name)
        receipt = {"sha256": {f"raw/{name}.log": sha(name) for name in "123"}}
        self.write("raw/notes.md", "x")
        self.assertEqual([f["severity"] for f in findings(self.audit(receipt), "manifest/unlisted")], ["note"])
        self.write("raw/4.log", "4")
        [finding] = findings(self.audit(receipt), "manifest/unlisted", "warning")
        self.assertIn("raw/4.log", finding["message"])

    def test_before_and_after(self):
        changed = [("warning", "manifest/changed-during-run")]
        self.assertEqual(alarms(self.audit({"binary_sha256_before": sha("1"), "binary_sha256_after": sha("1")})), [])
        self.assertEqual(alarms(self.audit({"binary_sha256_before": sha("1"), "binary_sha256_after": sha("2")})), changed)
        self.assertEqual(alarms(self.audit({"sha256_before": {"bench": sha("1")}, "sha256_after": {"bench": sha("2")}})), changed)
        self.assertEqual(alarms(self.audit({"before": {"sha256": sha("1")}, "after": {"sha256": sha("2")}})), [])
        self.assertEqual(alarms(self.audit({"binaries_unchanged": False})), changed)

    def test_weak_algorithms_are_noted(self):
        self.write("a.log", "a")
        self.assertEqual(len(findings(self.audit({"sha1": {"a.log": sha("a", "sha1")}}), "manifest/weak-algorithm", "note")), 1)
        self.assertEqual(findings(self.audit({"sha512": {"a.log": sha("a", "sha512")}}), "manifest/"), [])


class BaseFolders(Manifests):
    def test_one_base_for_each_section(self):
        for path in ["README.md", "src/k.c", "runs/1/README.md", "runs/1/out.log"]:
            self.write(path, path)
        receipt = self.audit({"inputs": {"README.md": sha("README.md"), "src/k.c": sha("src/k.c")},
                              "outputs": {"README.md": sha("runs/1/README.md"), "out.log": sha("runs/1/out.log")}}, "runs/1/r.json")
        self.assertEqual((statuses(receipt), alarms(receipt)), (["verified"] * 4, []))

    def test_a_copy_in_a_parent_does_not_hide_a_change(self):
        self.write("a.log", "a")
        self.write("run/a.log", "edited")
        self.write("run/b.log", "b")
        self.assertEqual(alarms(self.audit({"sha256": {"a.log": sha("a"), "b.log": sha("b")}}, "run/r.json")), MISMATCH)
        self.assertEqual(alarms(self.audit(f"{sha('a')}  a.log\n", "run/a.log.sha256")), MISMATCH)

    def test_absolute_paths_are_matched_by_their_ending(self):
        for written in ["/home/ci/work/runs/out.log", "C:\\ci\\runs\\out.log", "runs\\out.log"]:
            with self.subTest(written):
                self.write("runs/out.log", "out")
                self.assertEqual(statuses(self.audit({"path": written, "sha256": sha("out")}, "runs/r.json")), ["verified"])
                self.write("runs/out.log", "edited")
                self.assertEqual(alarms(self.audit({"path": written, "sha256": sha("out")}, "runs/r.json")), MISMATCH)

    def test_an_implied_subfolder(self):
        self.write("artifacts/a.log", "a")
        self.write("artifacts/b.log", "edited")
        receipt = self.audit({"sha256": {"a.log": sha("a"), "b.log": sha("b")}})
        self.assertEqual(statuses(receipt), ["verified", "refuted"])

    def test_a_source_that_moved_on_is_a_warning(self):
        self.write("src/k.c", "new")
        for name, receipt in [("runs/r.json", {"sha256": {"src/k.c": sha("old")}}),
                              ("r.json", {"commit": "a1b2c3d4", "sha256": {"src/k.c": sha("old")}})]:
            audited = self.audit(receipt, name)
            self.assertEqual((statuses(audited, "manifest/source-differs"), alarms(audited)),
                             (["unverifiable"], [("warning", "manifest/source-differs")]))

    def test_nothing_outside_the_root_is_read(self):
        self.write("outside.txt", "o")
        self.write("root/r.json", {"sha256": {"../outside.txt": sha("o"), "link.txt": sha("o"), "up/outside.txt": sha("o"),
                                              "abs.txt": sha("o"), str(self.dir / "outside.txt"): sha("o")}})
        (self.dir / "root/link.txt").symlink_to("../outside.txt")
        (self.dir / "root/abs.txt").symlink_to(self.dir / "outside.txt")
        (self.dir / "root/up").symlink_to("..")
        receipt = self.check("root/r.json")["root/r.json"]
        self.assertEqual((receipt["claims"]["verified"], receipt["claims"]["unverifiable"]), (0, 5))
        self.assertEqual(sum(f["count"] for f in findings(receipt, "manifest/outside-root")), 4)

    def test_links_inside_the_root_are_followed(self):
        self.write("raw/a.log", "a")
        (self.dir / "rel.log").symlink_to("raw/a.log")
        (self.dir / "abs.log").symlink_to(self.dir / "raw/a.log")
        self.assertEqual(statuses(self.audit({"sha256": {"rel.log": sha("a"), "abs.log": sha("a")}})), ["verified"] * 2)

    def test_fifos_and_loops_do_not_hang(self):
        os.mkfifo(self.dir / "pipe.log")
        (self.dir / "loop.log").symlink_to("loop.log")
        receipt = self.audit({"sha256": {"pipe.log": sha(""), "loop.log": sha("")}})
        self.assertEqual(alarms(receipt), [("error", "manifest/unreadable")] * 2)


class Causes(Manifests):
    def test_a_proven_cause_is_named_and_still_an_error(self):
        for stored, hashed, cause in [("a\r\nb\r\n", "a\nb\n", "line endings"), ("a\nb\n", "a\r\nb\r\n", "line endings"),
                                      ("a", "a\n", "lost its final newline"), ("[1]\n", "[1]", "gained a final newline"),
                                      ("", "a", "empty")]:
            with self.subTest(cause):
                self.write("a.txt", stored)
                [finding] = findings(self.audit({"sha256": {"a.txt": sha(hashed)}}), "manifest/", "error")
                self.assertIn(cause, finding["message"])
        self.write("a.txt", "a\r\nc\r\n")
        [finding] = findings(self.audit({"sha256": {"a.txt": sha("a\nb\n")}}), "manifest/", "error")
        self.assertNotIn("line endings", finding["message"])

    def test_git_lfs_pointers(self):
        self.write("m.bin", f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha('big')}\nsize 3\n")
        receipt = self.audit({"sha256": {"m.bin": sha("big")}})
        self.assertEqual((statuses(receipt), alarms(receipt)), (["unverifiable"], [("warning", "manifest/not-fetched")]))
        self.assertEqual(alarms(self.audit({"sha256": {"m.bin": sha("other")}})), MISMATCH)

    def test_unicode_forms(self):
        self.write("caf\u00e9/\u1ec7.log", "a")
        receipt = self.audit({"sha256": {"cafe\u0301/e\u0323\u0302.log": sha("a")}})
        self.assertEqual((statuses(receipt), alarms(receipt)), (["verified"], []))
        self.assertIn("Unicode", findings(receipt, "manifest/convention")[0]["message"])
        self.write("caf\u00e9/\u1eb9\u0302.log", "b")
        self.assertEqual(alarms(self.audit({"sha256": {"cafe\u0301/e\u0323\u0302.log": sha("a")}})), [("error", "manifest/conflict")])

    def test_moved_and_renamed_files(self):
        self.write("old/a.log", "a")
        self.write("here.log", "h")
        for name in ["new/a.log", "b.log"]:
            receipt = self.audit({"sha256": {name: sha("a")}})
            self.assertEqual((statuses(receipt), alarms(receipt)), (["verified"], []))
            self.assertIn("`old/a.log`", findings(receipt, "manifest/convention")[0]["message"])
            listed = self.audit(f"{sha('a')}  {name}\n{sha('h')}  here.log\n", "SHA256SUMS")
            self.assertIn("`old/a.log`", findings(listed, "manifest/missing", "error")[0]["message"])

    def test_decompressed_content(self):
        self.write("a.o.gz", gzip.compress(b"object"))
        self.write("b.o.zst", subprocess.run(["zstd", "-c"], input=b"object", capture_output=True, check=True).stdout)
        for name in ["a.o.gz", "a.o", "b.o.zst"]:
            self.assertEqual(statuses(self.audit({"path": name, "sha256": sha("object")})), ["verified"])
        self.assertEqual(alarms(self.audit({"path": "a.o.gz", "sha256": sha("other")})), MISMATCH)

    def test_a_program_on_another_machine_is_not_missing(self):
        for path, expected in (("/work/out/rows.csv", ABSENT), ("/work/out/solver", []), ("features", [])):
            self.assertEqual(alarms(self.audit(f"{sha('one')}  {path}\n", "a.sha256")), expected)

    def test_a_template_of_a_digest(self):
        for text, severity in (("<the-64-lowercase-digits-of-the-digest>", "warning"), ("f" * 63, "error")):
            self.assertEqual(alarms(self.audit({"files": [{"path": "a.log", "sha256": text}]})), [(severity, "manifest/malformed")])

    def test_a_quoted_passage(self):
        self.write("a.log", "one\ntwo\n")
        for text, expected in (("two", []), ("three", MISMATCH)):
            self.assertEqual(alarms(self.audit({"files": [{"path": "a.log", "sha256": sha("two"), "text": text}]})), expected)

    def test_a_file_too_large_to_commit_is_not_missing(self):
        for size, expected in ((4000, ABSENT), (4_000_000_000, [])):
            self.assertEqual(alarms(self.audit({"files": [{"path": "a.log", "sha256": sha("one"), "bytes": size}]})), expected)

    def test_contained_content(self):
        content = {"z": 1.5, "ids": [1, 2, 3], "a": "x\n"}
        self.write("p.json", content)
        for text in ["[1,2,3]", json.dumps(content, sort_keys=True)]:
            self.assertEqual(statuses(self.audit({"ids_path": "p.json", "ids_sha256": sha(text)})), ["verified"])
        self.assertEqual(alarms(self.audit({"ids_path": "p.json", "ids_sha256": sha("[1,2,4]")})), MISMATCH)


class ChecksumLists(Manifests):
    def test_what_coreutils_writes(self):
        names = ["a b.log", "back\\slash", "new\nline", "p) = (q.log"]
        for name in names:
            self.write(name, name)
        for command in [["sha256sum"], ["sha256sum", "-b"], ["sha256sum", "--tag"], ["sha256sum", "-z"], ["sha512sum"], ["md5sum", "--tag"]]:
            with self.subTest(command):
                text = subprocess.run([*command, *names], cwd=self.dir, capture_output=True, check=True).stdout
                self.assertEqual(statuses(self.audit(text, "list.txt")), ["verified"] * 4)

    def test_tolerated_forms(self):
        self.write("a.log", "a")
        h = sha("a")
        for name, text in [("SHA256SUMS", f"# comment\r\n\r\n  {h.upper()}\ta.log\r\n"), ("SHA256SUMS", f"SHA2-256(a.log)= {h}"),
                           ("a.log.sha256", h + "\n"), ("a.log.sha256", f"{h}  /tmp/build/a.log\n"), ("a.log.sha256", f"{h}  -\n"),
                           ("checksums.txt", f"\ufeff{h} a.log\n"),
                           ("SHA256SUMS.asc", f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{h}  a.log\n-----BEGIN PGP SIGNATURE-----\nx\n")]:
            with self.subTest(text):
                receipt = self.audit(text, name)
                self.assertEqual((statuses(receipt), alarms(receipt)), (["verified"], []))

    def test_a_missing_file_is_an_error_if_others_are_there(self):
        text = f"{sha('a')}  a.log\n{sha('b')}  b.log\n"
        self.assertEqual(alarms(self.audit(text, "SHA256SUMS")), ABSENT)
        self.write("a.log", "a")
        self.assertEqual(alarms(self.audit(text, "SHA256SUMS")), [("error", "manifest/missing")])

    def test_an_empty_list_fails_in_a_walk(self):
        self.write("SHA256SUMS", "")
        self.assertEqual(alarms(self.check(exit=1)["SHA256SUMS"]), [("error", "manifest/empty")])

    def test_damaged_lines(self):
        self.write("a.log", "a")
        for damaged in [f"{sha('b')[:60]}  b.log", sha("b")[:20] + "("]:
            self.assertEqual(alarms(self.audit(f"{sha('a')}  a.log\n{damaged}\n", "SHA256SUMS")), [("error", "manifest/malformed")])

    def test_a_log_of_commits_is_no_list(self):
        self.write("commits.txt", f"{'a1' * 20} Fix main.c\n{'b2' * 20} Add a test\n")
        self.run_tool("check", exit=2)

    def test_many_files_give_the_same_report_on_any_number_of_threads(self):
        for i in range(100):
            self.write(f"raw/{i}.bin", "edited" if i == 57 else str(i))
        self.write("SHA256SUMS", "".join(f"{sha(str(i))}  raw/{i}.bin\n" for i in range(100)))
        report = self.check(exit=1)
        self.assertEqual(report["SHA256SUMS"]["claims"], {"verified": 99, "refuted": 1, "unverifiable": 0})
        self.assertEqual(report, self.check("--jobs", "1"))


class FixtureBundle(Scenario):
    def test_it_passes_until_one_byte_changes(self):
        shutil.copytree(FIXTURES / "bundle", self.dir / "b")
        self.run_tool("check", "b", "--fail-on", "warning", exit=0)
        for artifact in (self.dir / "b/raw").iterdir():
            honest = artifact.read_bytes()
            artifact.write_bytes(bytes([honest[0] ^ 1]) + honest[1:])
            self.assertEqual(alarms(self.check("b", exit=1)["b/receipt.json"]), MISMATCH)
            artifact.write_bytes(honest)


if __name__ == "__main__":
    unittest.main()
