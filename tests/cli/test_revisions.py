"""`check --rev`, and repositories with damaged objects."""
import gzip
import json
import random
import zlib
import subprocess

from repositories import GitScenario, measured, sha256
from support import findings


class Revisions(GitScenario):
    def test_a_revision_is_audited_without_its_files(self):
        self.commit("Wrong", {"results/run.json": measured(9.5)})
        self.git("tag", "-am", "A release", "v1")
        self.commit("Right", {"results/run.json": measured()})
        self.commit("Gone", {"results/run.json": None})
        self.assertEqual(self.audit("--rev", "v1", exit=1)["verdict"], "refuted")
        self.audit("--rev", "HEAD~1", exit=0)
        self.assertIn("results/run.json", self.run_tool("check", "results/run.json", "--rev", "HEAD", exit=2).stderr)
        self.assertIn("no revision `v2`", self.run_tool("check", "--rev", "v2", exit=2).stderr)
        self.assertEqual(list(self.check("--rev", "v1", cwd=self.dir / "results")), ["run.json"])

    def test_links_are_followed_only_inside_the_revision(self):
        (self.outside / "secret").write_text("a")
        self.write("data/real.log", "a")
        self.write("results/run.json", measured(sha256={"inside/real.log": sha256("a"), "out.log": sha256("a"), "loop.log": sha256("a")}))
        for name, target in [("inside", "../data"), ("out.log", "../../secret"), ("loop.log", "loop.log")]:
            (self.dir / "results" / name).symlink_to(target)
        self.commit("Measure")
        verified = [c["pointer"] for c in self.audit("--rev", "HEAD")["checks"] if c["rule"] == "manifest/digest" and c["status"] == "verified"]
        self.assertEqual(verified, ["/sha256/inside~1real.log"])

    def test_one_bundle_gives_the_same_claims_from_every_source(self):
        pins = {"run.log": sha256("log\n"), "edited.log": sha256("as written\n"), "absent.log": sha256("?")}
        self.commit("Measure", {
            "bundle/run.json": measured(sha256=pins), "bundle/run.log": "log\n", "bundle/edited.log": "as written\n",
            "bundle/deep/wrong.json": measured(9.5), "bundle/packed.json.gz": gzip.compress(json.dumps(measured()).encode()),
            "bundle/SHA256SUMS": sha256("log\n") + "  run.log\n"})
        self.commit("Edit", {"bundle/edited.log": "edited\n"})
        subprocess.run(["tar", "--zstd", "-cf", "../all.tar.zst", "bundle"], cwd=self.dir, check=True)
        subprocess.run(["zip", "-qr", "../all.zip", "bundle"], cwd=self.dir, check=True)

        def claims(*words):
            return {path.partition("bundle/")[2]: (receipt["verdict"], [(c["rule"], c["pointer"], c["status"]) for c in receipt["checks"]])
                    for path, receipt in self.check(*words, exit=1).items()}

        folder = claims("bundle")
        self.assertEqual(sorted(folder), ["SHA256SUMS", "deep/wrong.json", "packed.json.gz", "run.json"])
        self.assertEqual({claim[2] for claim in folder["run.json"][1]}, {"verified", "refuted", "unverifiable"})
        for words in (("--rev", "HEAD"), ("../all.tar.zst",), ("../all.zip",)):
            with self.subTest(words):
                self.assertEqual(claims(*words), folder)


class Damage(GitScenario):
    def setUp(self):
        super().setUp()
        self.first = self.commit("Add the kernel", {"src/kernel.c": "one\n"})
        receipt = measured(commit=self.first[:10], source_sha256={"src/kernel.c": sha256("one\n")})
        self.commit("Measure", {"results/run.json": receipt, "good/run.json": measured(note="whole")})
        self.commit("Tune", {"src/kernel.c": "two\n"})

    def damaged(self, revision):
        """Damages the object in one way after another."""
        path = self.loose_object(revision)
        whole = path.read_bytes()
        # Well formed, but no longer the content that its id promises.
        plain = zlib.decompress(whole)
        edited = zlib.compress(plain[:-2] + bytes([plain[-2] ^ 1]) + plain[-1:])
        for content in (whole[:len(whole) * 3 // 4], whole[:-1], b"", b"not an object", whole[:10] + bytes(8) + whole[18:], edited, None):
            path.unlink() if content is None else path.write_bytes(content)
            yield
        path.write_bytes(whole)

    def test_a_damaged_receipt_is_unreadable_and_the_others_are_audited(self):
        for _ in self.damaged("HEAD:results/run.json"):
            report = self.check("--rev", "HEAD", exit=1, timeout=30)
            self.assertEqual(report["results/run.json"]["verdict"], "unreadable")
            self.assertIn("git object", report["results/run.json"]["findings"][0]["message"])
            self.assertGreater(report["good/run.json"]["claims"]["verified"], 0)
            self.assertIn("git object", self.run_tool("history", "results", exit=2, timeout=30).stderr)

    def test_a_damaged_folder_or_commit_never_passes(self):
        for revision, exit in [("HEAD:results", 1), ("HEAD^{tree}", 2), ("HEAD", 2)]:
            for _ in self.damaged(revision):
                self.run_tool("check", "--rev", "HEAD", exit=exit, timeout=30)
                self.run_tool("check", "--changed", "HEAD", exit=2, timeout=30)

    def test_damaged_history_is_reported_and_the_rest_is_checked(self):
        for revision in (self.first, self.first + ":src/kernel.c"):
            for _ in self.damaged(revision):
                self.assertTrue(findings(self.audit(exit=0, timeout=30), "provenance/unreadable-history", "warning"))

    def test_a_damaged_pack_neither_hangs_nor_passes_for_whole(self):
        self.git("gc", "-q")
        [pack] = (self.dir / ".git/objects/pack").glob("*.pack")
        pack.chmod(0o644)
        whole = pack.read_bytes()
        expected = self.run_tool("history", "results", exit=0).stdout
        pack.write_bytes(whole[:len(whole) // 2])
        self.run_tool("history", "results", exit=2, timeout=30)
        chance = random.Random(5)
        for at in chance.sample(range(len(whole)), 15):
            pack.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1:])
            run = self.run_tool("history", "results", timeout=30)
            self.assertTrue(run.returncode == 2 or run.stdout == expected, run.stdout)
