"""A digest is resolved by content first, and what is absent is judged by whose it is."""
import base64
import gzip
import hashlib
import json
import subprocess

from repositories import GitScenario, alarms, measured, sha256, status
from support import findings

KERNEL = "/source_sha256/src~1kernel.c"


def pinning(content, name="src/kernel.c", **fields):
    return measured(source_sha256={name: sha256(content)}, **fields)


class Content(GitScenario):
    def setUp(self):
        super().setUp()
        self.first = self.commit("Add the kernel", {"src/kernel.c": "one\n"})

    def outcome(self, pointer=KERNEL, *words, path="results/run.json"):
        receipt = self.audit(*words, path=path)
        return status(receipt, pointer), alarms(receipt)

    def test_a_snapshot_of_the_sources(self):
        path = "results/may/raw/run.json"
        self.commit("Measure", {path: pinning("two\n"), "results/may/snapshot/src/kernel.c": "other\n"})
        self.assertEqual(self.outcome(path=path), ("unverifiable", ["manifest/source-differs"]))
        self.assertNotIn("clone", self.run_tool("check", path).stdout)
        self.write("results/may/snapshot/src/kernel.c", "two\n")
        self.assertEqual(self.outcome(path=path), ("verified", []))

    def test_a_renamed_and_compressed_artifact(self):
        self.write("results/run.json", measured(raw="a.rows.jsonl", raw_sha256=sha256("[1]\n")))
        for content, expected in [(b"[2]\n", ("unverifiable", ["manifest/missing"])), (b"[1]\n", ("verified", []))]:
            self.write("results/rows.jsonl.gz", gzip.compress(content))
            self.assertEqual(self.outcome("/raw_sha256"), expected)

    def test_a_copy_does_not_excuse_an_edited_artifact(self):
        self.commit("Measure", {"results/run.log": "edited", "results/old/run.log": "a",
                                "results/run.json": measured(sha256={"run.log": sha256("a")})})
        self.assertEqual(self.outcome("/sha256/run.log"), ("refuted", ["manifest/digest"]))

    def test_a_source_under_its_former_names(self):
        self.commit("Rename", {"src/kernel.c": None, "lib/kernel.c": "two\n"})
        self.commit("Rename again", {"lib/kernel.c": None, "lib/gemm.c": "three\n", "results/run.json": pinning("one\n", "lib/gemm.c")})
        self.assertEqual(self.outcome("/source_sha256/lib~1gemm.c"), ("verified", []))
        self.assertIn("former name src/kernel.c", findings(self.audit(), "provenance/stale")[0]["message"])

    def test_a_rename_in_two_commits(self):
        self.commit("Copy", {"src/gemm.c": "two\n"})
        self.commit("Remove", {"src/kernel.c": None, "results/run.json": pinning("one\n", "src/gemm.c", commit=self.first)})
        self.assertEqual(self.outcome("/source_sha256/src~1gemm.c"), ("verified", []))

    def test_a_patch_that_the_receipt_does_not_name(self):
        self.write("src/kernel.c", "two\n")
        self.write("results/work.patch", self.git("diff", strip=False))
        self.git("checkout", "-q", "src")
        for content, dirty, expected in [("two\n", True, ("verified", [])), ("two\n", False, ("refuted", ["manifest/digest"])),
                                         ("three\n", True, ("unverifiable", ["manifest/source-differs", "provenance/dirty"]))]:
            self.write("results/run.json", pinning(content, commit=self.first, dirty=dirty))
            self.assertEqual(self.outcome(), expected)

    def test_the_commit_that_another_file_of_the_run_states(self):
        self.git("checkout", "-qb", "side")
        side = self.commit("Tune", {"src/kernel.c": "two\n"})
        self.git("checkout", "-q", "main")
        self.write("results/run.json", pinning("two\n"))
        self.assertEqual(self.outcome(), ("unverifiable", ["manifest/source-differs"]))
        self.write("results/meta.json", {"commit": side})
        self.assertEqual(self.outcome(), ("verified", []))

    def test_a_stale_source_warns_only_under_changed(self):
        self.commit("Measure", {"results/run.json": pinning("one\n"), "results/snapshot/kernel.c": "one\n"})
        self.write("src/kernel.c", "two\n")
        self.assertEqual(self.outcome(), ("verified", []))
        self.assertEqual(self.outcome(KERNEL, "--changed", "main"), ("verified", ["provenance/stale"]))

    def test_a_result_that_another_builds_on(self):
        for path, expected in [("data/summary.json", ["provenance/stale"]), ("data/manifest.json", [])]:
            digest = sha256(self.write(path, measured(2.5)).read_bytes())
            self.commit("Measure", {"results/run.json": measured(source_path=path, source_sha256=digest)})
            self.commit("Edit", {path: measured(3)})
            self.assertEqual(self.outcome("/source_sha256"), ("verified", expected))

    def test_whose_absent_file_it_is(self):
        digest = sha256("gone")
        lost = [{"samples": "pair-1.json", "samples_sha256": digest}, {"sha256": {"raw/1.csv": digest}},
                {"model": {"log": "load.txt", "log_sha256": digest}}, {"sha256": {"src/pool.c": digest}},
                {"sha256": {"1.json": digest, "1.log": digest}}, {"sha256": {"kept.bin": sha256("kept"), "gone.bin": digest}}]
        never_kept = [{"artifacts": {"model.safetensors": digest}}, {"checkpoint": {"files": {"index.json": digest}}},
                      {"artifacts": {"/opt/tools/cc.exe": digest}}, {"peer/tests/samples/a.txt": digest}, {"sha256": {"vendor/lib/logs.c": digest}},
                      {"sha256": {"peer/src/main.c": digest}}, {"artifacts": {f"cache/{digest}.json": sha256("other")}}]
        self.write("results/kept.bin", "kept")
        for fields in lost + never_kept:
            with self.subTest(fields):
                self.write("results/run.json", {"median_ms": 2.5, **fields})
                self.assertEqual([f["severity"] for f in findings(self.audit(), "manifest/missing")],
                                 ["warning" if fields in lost else "note"])

    def test_unlisted_files_that_are_accounted_for(self):
        for name in "123":
            self.write(f"results/{name}.json", name)
        manifest = self.write("results/run.json", {"sha256": {f"{name}.json": sha256(name) for name in "123"}})
        self.write("results/4.json", {"amends": sha256(manifest.read_bytes())})
        self.write("results/._1.json", "resource fork")
        self.assertEqual(alarms(self.audit()), [])
        self.write("results/4.json", "4")
        self.assertEqual(alarms(self.audit()), ["manifest/unlisted"])
        self.write("results/SHA256SUMS", sha256("4") + "  4.json\n")
        self.assertEqual(alarms(self.audit()), [])


class Checkouts(GitScenario):
    def test_files_that_a_sparse_checkout_leaves_out(self):
        self.write("results/x86/a.log", "a")
        self.write("results/arm/b.log", "b")
        self.write("results/SHA256SUMS", f"{sha256('a')}  x86/a.log\n{sha256('b')}  arm/b.log\n")
        self.write("results/run.json", pinning("one\n"))
        self.run_tool("seal", "results", exit=0)
        self.commit("Measure", {"src/kernel.c": "one\n"})
        for index in ("--no-sparse-index", "--sparse-index"):
            self.git("sparse-checkout", "set", index, "results/x86")
            for receipt in self.check(exit=0).values():
                self.assertEqual((alarms(receipt), findings(receipt, "provenance"), receipt["claims"]["unverifiable"]), ([], [], 0))
        self.git("sparse-checkout", "disable")
        self.commit("Edit", {"results/arm/b.log": "edited"})
        self.git("sparse-checkout", "set", "results/x86")
        self.assertEqual(alarms(self.audit(path="results/SHA256SUMS", exit=1)), ["manifest/digest"])

    def test_mixed_line_endings(self):
        commit = self.commit("Start", {".gitattributes": "* text=auto\n", "src/kernel.c": "a\r\nb\n"})
        for content, expected in [("a\r\nb\n", "verified"), ("a\r\nc\n", "refuted")]:
            self.write("src/kernel.c", content)
            self.write("results/run.json", pinning(content, commit=commit, dirty=False))
            self.assertEqual(status(self.audit(), KERNEL), expected)

    def test_expanded_ids(self):
        commit = self.commit("Start", {".gitattributes": "*.c ident\n*.log ident\n", "src/kernel.c": "$Id$\n", "results/run.log": "$Id$\n"})
        self.move_to_clone()
        expanded = (self.dir / "src/kernel.c").read_text()
        self.commit("Measure", {"results/run.json": pinning(expanded, commit=commit, dirty=False, sha256={"run.log": sha256(expanded)})})
        self.git("update-index", "--split-index")
        self.assertEqual(status(self.audit(exit=0), KERNEL), "verified")
        self.assertEqual(status(self.audit("--rev", "HEAD", exit=0), "/sha256/run.log"), "unverifiable")

    def test_a_bag_of_git_lfs_pointers(self):
        self.commit("Bag", {"bagit.txt": "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
                            "data/a": f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256('one')}\nsize 3\n",
                            "manifest-sha256.txt": sha256("one") + "  data/a\n"})
        for oxum, exit in [("3.1", 0), ("4.1", 1)]:
            self.write("bag-info.txt", f"Payload-Oxum: {oxum}\n")
            self.run_tool("check", exit=exit)

    def test_a_list_that_does_not_name_its_algorithm(self):
        self.write("checksums.txt", "".join(f"{hashlib.new(name, b'a').hexdigest()}  {name}.log\n" for name in ("blake2b", "sha3_256")))
        for content, counts in [("a", (2, 0)), ("edited", (0, 2))]:
            for name in ("blake2b", "sha3_256"):
                self.write(f"{name}.log", content)
            claims = self.audit(path="checksums.txt")["claims"]
            self.assertEqual((claims["verified"], claims["refuted"]), counts)


class Subjects(GitScenario):
    def statement(self, *subjects):
        return {"_type": "https://in-toto.io/Statement/v1", "predicateType": "https://example.invalid/run",
                "subject": [{"name": name, "digest": {"sha256": sha256(content)}} for name, content in subjects]}

    def attest(self, *subjects):
        self.write("attestation.json", self.statement(*subjects))
        receipt = self.audit(path="attestation.json")
        return receipt["claims"]["verified"], [f["severity"] for f in findings(receipt, "manifest") if f["severity"] != "note"]

    def test_base_names_images_and_colons(self):
        self.commit("Run", {"run.log": "a", "arm/run.log": "b", "run-12:00.log": "c"})
        both = [("run.log", "a"), ("run.log", "b")]
        every = [*both, ("run-12:00.log", "c")]
        self.assertEqual(self.attest(*every), (3, []))
        self.assertEqual(self.attest(*every, ("ghcr.io/acme/bench", "x"), ("bench:latest", "y")), (3, []))
        self.assertEqual(self.attest(*every, ("run.log", "absent")), (3, ["warning"]))
        self.assertEqual(self.attest(*both, ("run-12:00.log", "before the edit")), (2, ["error"]))

    def test_an_ecdsa_signature_as_r_and_s(self):
        def openssl(*words, **options):
            return subprocess.run(["openssl", *words], cwd=self.outside, check=True, capture_output=True, **options).stdout

        openssl("genpkey", "-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256", "-out", "private.pem")
        openssl("pkey", "-in", "private.pem", "-pubout", "-out", "public.pem")
        payload, kind = json.dumps(self.statement(("run.log", "a"))), "application/vnd.in-toto+json"
        der = openssl("dgst", "-sha256", "-sign", "private.pem", input=f"DSSEv1 {len(kind)} {kind} {len(payload)} {payload}".encode())
        r, s = (part[-32:].rjust(32, b"\0") for part in (der[4:4 + der[3]], der[6 + der[3]:]))
        self.write("run.log", "a")
        for signature, exit in [(r + s, 0), (s + r, 1)]:
            self.write("attestation.json", {"payloadType": kind, "payload": base64.b64encode(payload.encode()).decode(),
                                            "signatures": [{"sig": base64.b64encode(signature).decode()}]})
            self.run_tool("check", "--key", self.outside / "public.pem", exit=exit)
