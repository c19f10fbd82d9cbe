"""`seal`, and `check` on seals and on other tools' attestations."""
import base64
import hashlib
import json
import os
import re
import shutil
import subprocess

from support import FIXTURES, PROJECT, Scenario, findings

SEAL = "bundle/benchaudit.seal.json"
KEY_TYPES = {"ed25519": ["ed25519"], "p256": ["EC", "-pkeyopt", "ec_paramgen_curve:P-256"],
             "p384": ["EC", "-pkeyopt", "ec_paramgen_curve:P-384"]}


def errors(receipt: dict) -> list[str]:
    return sorted(f["rule"] for f in findings(receipt, severity="error"))


class Sealing(Scenario):
    def setUp(self):
        super().setUp()
        shutil.copytree(FIXTURES / "bundle", self.dir / "bundle")
        self.write("bundle/notes.txt", "notes")

    def shell(self, *words, check=True):
        return subprocess.run(words, cwd=self.dir, capture_output=True, text=True, check=check)

    def make_keys(self, kind="ed25519", prefix=""):
        self.shell("openssl", "genpkey", "-algorithm", *KEY_TYPES[kind], "-out", f"{prefix}private.pem")
        self.shell("openssl", "pkey", "-in", f"{prefix}private.pem", "-pubout", "-out", f"{prefix}public.pem")

    def seal(self, *words, exit=0):
        return self.run_tool("seal", "bundle", *words, exit=exit)

    def read_seal(self):
        return json.loads((self.dir / SEAL).read_text())

    def edit_payload(self, edit):
        envelope = self.read_seal()
        envelope["payload"] = base64.b64encode(edit(base64.b64decode(envelope["payload"]))).decode()
        self.write(SEAL, envelope)


class Seals(Sealing):
    def test_the_statement(self):
        self.seal()
        statement = self.read_seal()
        files = {str(path.relative_to(self.dir / "bundle")): hashlib.sha256(path.read_bytes()).hexdigest()
                 for path in (self.dir / "bundle").rglob("*") if path.is_file() and path != self.dir / SEAL}
        self.assertEqual({subject["name"]: subject["digest"]["sha256"] for subject in statement["subject"]}, files)
        self.assertEqual((statement["_type"], statement["predicate"]["verdict"]), ("https://in-toto.io/Statement/v1", "consistent"))
        self.assertEqual(self.check("bundle", "--fail-on", "warning", exit=0)[SEAL]["claims"]["verified"], len(files))

    def test_the_git_state(self):
        self.shell("git", "init", "-q")
        self.shell("git", "add", ".")
        self.shell("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "Add a bundle")
        commit = self.shell("git", "rev-parse", "HEAD").stdout.strip()
        for _ in range(2):
            self.seal("--force")
            self.assertEqual(self.read_seal()["predicate"]["git"], {"commit": commit, "dirty": False})
        self.check("bundle", "--fail-on", "warning", exit=0)
        self.write("bundle/notes.txt", "edited")
        self.seal("--force")
        self.assertTrue(self.read_seal()["predicate"]["git"]["dirty"])
        self.check("bundle", exit=0)

    def test_changed_missing_and_added_files(self):
        self.make_keys()
        for flags in [(), ("--key", "private.pem")]:
            for name, content, rule in [("notes.txt", "edited", "manifest/digest"), ("notes.txt", None, "manifest/missing"),
                                        ("node_modules/.hidden", "", "manifest/unlisted")]:
                with self.subTest(flags=flags, rule=rule):
                    self.write("bundle/notes.txt", "notes")
                    shutil.rmtree(self.dir / "bundle/node_modules", ignore_errors=True)
                    self.seal("--force", *flags)
                    self.check("bundle", exit=0)
                    if content is None:
                        (self.dir / "bundle" / name).unlink()
                    else:
                        self.write(f"bundle/{name}", content)
                    self.assertEqual(errors(self.check("bundle", exit=1)[SEAL]), [rule])

    def test_a_seal_is_replaced_only_by_force(self):
        self.seal()
        first = self.read_seal()
        self.write("bundle/more.txt", "more")
        self.assertIn("--force", self.seal(exit=2).stderr)
        self.assertEqual(self.read_seal(), first)
        self.seal("--force")
        self.assertEqual(self.read_seal()["predicate"]["verdict"], "consistent")
        self.check("bundle", exit=0)

    def test_a_refuted_bundle_is_sealed_only_by_force(self):
        self.write("bundle/raw/merge.log", "edited")
        self.seal(exit=1)
        self.assertFalse((self.dir / SEAL).exists())
        self.seal("--force")
        self.assertEqual(self.read_seal()["predicate"]["verdict"], "refuted")

    def test_what_cannot_be_sealed(self):
        self.write("outside.txt", "kept")
        for name, make in [("odd", os.mkfifo), ("odd", lambda path: path.symlink_to("../outside.txt")),
                           ("benchaudit.seal.json", lambda path: path.symlink_to("../outside.txt"))]:
            make(self.dir / "bundle" / name)
            self.assertIn(name, self.seal("--force", exit=2).stderr)
            (self.dir / "bundle" / name).unlink()
        self.assertEqual((self.dir / "outside.txt").read_text(), "kept")
        self.run_tool("seal", "absent", exit=2)

    def test_a_seal_of_another_version_is_refused(self):
        self.seal()
        self.write(SEAL, {**self.read_seal(), "predicateType": "urn:benchaudit:seal:v2"})
        self.assertEqual(errors(self.check("bundle")[SEAL]), ["manifest/malformed"])


class Signatures(Sealing):
    def test_both_key_types_verify_here_and_by_the_documented_steps(self):
        page = (PROJECT / "docs/archives.md").read_text().split("### Verifying with openssl alone")[1]
        unpack, ed25519, p256, files = re.findall(r"```sh\n(.*?)```", page, re.S)[:4]
        for kind, verify in [("ed25519", ed25519), ("p256", p256)]:
            with self.subTest(kind):
                self.make_keys(kind)
                self.seal("--force", "--key", "private.pem")
                report = self.check("bundle", "--key", "public.pem", "--fail-on", "warning", exit=0)
                self.assertEqual(report[SEAL]["claims"]["unverifiable"], 0)
                self.assertIn("notes.txt: OK", self.shell("sh", "-ec", unpack + verify + files).stdout)
                self.edit_payload(lambda text: text.replace(b"consistent", b"suspicious"))
                self.assertEqual(errors(self.check("bundle", "--key", "public.pem", exit=1)[SEAL]), ["manifest/signature"])
                self.assertNotEqual(self.shell("sh", "-ec", unpack + verify, check=False).returncode, 0)

    def test_without_a_key_the_signature_is_unverifiable(self):
        self.make_keys()
        shutil.copy(self.dir / "public.pem", self.dir / "bundle")
        self.seal("--key", "private.pem")
        checks = self.check("bundle", exit=0)[SEAL]["checks"]
        self.assertEqual([check["status"] for check in checks if check["rule"] == "manifest/signature"], ["unverifiable"])

    def test_a_key_requires_its_own_signed_seal(self):
        self.make_keys()
        self.make_keys(prefix="other-")
        self.assertEqual(errors(self.check("bundle", "--key", "public.pem", exit=1)["bundle/receipt.json"]), ["manifest/unsealed"])
        for flags in [(), ("--key", "other-private.pem")]:
            self.seal("--force", *flags)
            self.assertEqual(errors(self.check("bundle", "--key", "public.pem", exit=1)[SEAL]), ["manifest/signature"])

    def test_settings_inside_a_bundle_cannot_silence_its_seal(self):
        self.make_keys()
        self.seal("--key", "private.pem")
        self.write("bundle/notes.txt", "edited")
        for settings in ['ignore = ["manifest"]', 'select = ["stats"]', 'exclude = ["*.seal.json"]',
                         '[severity]\nmanifest = "note"', '[[waiver]]\nrule = "manifest"\nreason = "none"']:
            self.write("bundle/benchaudit.toml", settings)
            self.run_tool("check", "bundle", "--key", "public.pem", exit=1)

    def test_an_unusable_public_key_is_a_usage_error(self):
        self.make_keys("p384")
        self.assertIn("--key public.pem", self.run_tool("check", "bundle", "--key", "public.pem", exit=2).stderr)

    def test_a_receipt_audited_alone_is_compared_with_the_seal(self):
        self.make_keys()
        self.seal("--key", "private.pem")
        self.check("bundle/receipt.json", "--key", "public.pem", exit=0)
        self.write("bundle/copy.json", (self.dir / "bundle/receipt.json").read_text())
        self.write("bundle/receipt.json", (self.dir / "bundle/receipt.json").read_text() + "\n")
        for name in ["bundle/receipt.json", "bundle/copy.json"]:
            self.assertEqual(errors(self.check(name, "--key", "public.pem")[name]), ["manifest/unsealed"])

    def test_a_sealed_bundle_in_an_archive(self):
        self.make_keys()
        self.seal("--key", "private.pem")
        self.shell("tar", "-czf", "b.tar.gz", "bundle")
        self.check("b.tar.gz", "--key", "public.pem", exit=0)

    def test_unusable_private_keys(self):
        self.make_keys("p384")
        self.shell("openssl", "genpkey", "-algorithm", "ed25519", "-aes256", "-pass", "pass:example", "-out", "locked.pem")
        for name in ["private.pem", "public.pem", "locked.pem", "absent.pem"]:
            self.assertIn(name, self.seal("--key", name, exit=2).stderr)
        self.assertFalse((self.dir / SEAL).exists())


class Attestations(Scenario):
    def test_other_tools_statements(self):
        subjects = [{"name": f"{text}.bin", "digest": {"sha256": hashlib.sha256(text.encode()).hexdigest()}} for text in "ab"]
        statement = {"_type": "https://in-toto.io/Statement/v0.1", "predicateType": "https://example.org/run",
                     "subject": subjects}
        envelope = {"payloadType": "application/vnd.in-toto+json", "signatures": [],
                    "payload": base64.urlsafe_b64encode(json.dumps(statement).encode()).decode().rstrip("=")}
        for name, content in [("s.intoto", statement), ("s.intoto.jsonl", (json.dumps(envelope) + "\n") * 2),
                              ("s.sigstore.json", {"dsseEnvelope": envelope})]:
            with self.subTest(name):
                path = f"of-{name}/{name}"
                self.write(path, content)
                self.assertEqual(self.check(f"of-{name}", exit=0)[path]["verdict"], "incomplete")
                self.write(f"of-{name}/a.bin", "a")
                self.assertEqual(self.check(f"of-{name}", exit=0)[path]["verdict"], "incomplete")
                self.write(f"of-{name}/b.bin", "edited")
                self.assertEqual(set(errors(self.check(f"of-{name}")[path])), {"manifest/digest"})
                self.write(f"of-{name}/b.bin", "b")
                self.write(f"of-{name}/added.txt", "")
                self.assertEqual(self.check(f"of-{name}", exit=0)[path]["verdict"], "consistent")

    def test_a_payload_that_is_no_statement(self):
        for payload in ["!!!", base64.b64encode(b"[1]").decode()]:
            self.write("s.json", {"payloadType": "application/vnd.in-toto+json", "payload": payload})
            self.assertEqual(errors(self.check("s.json")["s.json"]), ["manifest/malformed"])
