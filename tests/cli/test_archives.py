"""Archives and BagIt bags."""
import gzip
import hashlib
import io
import shutil
import subprocess
import tarfile
import zipfile

from support import FIXTURES, Scenario, findings

RECEIPT = b'{"samples_ms": [2.47, 2.5, 2.54], "median_ms": 2.5}'
PACKERS = {"b.tar": ["tar", "-cf"], "b.tar.gz": ["tar", "-czf"], "b.tar.zst": ["tar", "--zstd", "-cf"], "b.zip": ["zip", "-qry"]}


def errors(report: dict) -> list[str]:
    return sorted(f["rule"] for receipt in report.values() for f in findings(receipt, severity="error"))


def claims_by_name(report: dict) -> dict:
    return {path.rsplit("/", 1)[-1]: (receipt["verdict"], receipt["checks"]) for path, receipt in report.items()}


class Archives(Scenario):
    def tar(self, members, name="a.tar"):
        """A member is (name, bytes) or (name, type, link target)."""
        with tarfile.open(self.dir / name, "w") as archive:
            for member in members:
                info = tarfile.TarInfo(member[0])
                if len(member) == 2:
                    info.size = len(member[1])
                else:
                    info.type, info.linkname = member[1:]
                archive.addfile(info, io.BytesIO(member[1]) if len(member) == 2 else None)

    def test_every_format_gives_the_claims_of_the_folder(self):
        shutil.copytree(FIXTURES / "bundle", self.dir / "top")
        self.write("top/caf\u00e9.log", "x")
        self.write("top/MD5SUMS", hashlib.md5(b"x").hexdigest() + "  caf\u00e9.log\n")
        for broken in (False, True):
            if broken:
                self.write("top/raw/merge.log", "edited")
            expected = claims_by_name(self.check("top", exit=int(broken)))
            for name, command in PACKERS.items():
                for folder, content in [("top", "."), (".", "top")]:
                    with self.subTest(name=name, content=content, broken=broken):
                        (self.dir / name).unlink(missing_ok=True)
                        subprocess.run([*command, self.dir / name, content], cwd=self.dir / folder, check=True)
                        self.assertEqual(claims_by_name(self.check(name, exit=int(broken))), expected)

    def test_zip_names_in_utf8(self):
        with zipfile.ZipFile(self.dir / "a.zip", "w") as archive:
            archive.writestr("r\u00e9sultat.json", RECEIPT)
        self.assertEqual(list(self.check("a.zip", exit=0)), ["a.zip/r\u00e9sultat.json"])

    def test_members_that_leave_the_root_are_refused_and_the_rest_audited(self):
        for name in ["../up.txt", "a/../../up.json", "/absolute.json"]:
            with self.subTest(name):
                self.tar([(name, RECEIPT), ("r.json", RECEIPT)])
                report = self.check("a.tar", exit=1)
                self.assertEqual(errors(report), ["input/unreadable"])
                self.assertGreater(report["a.tar/r.json"]["claims"]["verified"], 0)
                self.assertEqual([path.name for path in self.dir.iterdir()], ["a.tar"])

    def test_repeated_names(self):
        self.tar([("r.json", RECEIPT), ("./r.json", RECEIPT)])
        self.check("a.tar", exit=0)
        for second in [("./r.json", RECEIPT + b" "), ("r.json/below.txt", b"x")]:
            self.tar([("r.json", RECEIPT), second])
            self.assertEqual(self.check("a.tar", exit=1)["a.tar/r.json"]["verdict"], "unreadable")

    def test_links(self):
        self.write("outside.log", "a")
        sums = "".join(f"{hashlib.sha256(b'a').hexdigest()}  {name}\n" for name in ["hard", "soft", "out", "loop", "pipe"])
        self.tar([("raw/a", b"a"), ("hard", tarfile.LNKTYPE, "raw/a"), ("soft", tarfile.SYMTYPE, "raw/a"),
                  ("out", tarfile.SYMTYPE, "../outside.log"), ("loop", tarfile.SYMTYPE, "loop"), ("pipe", tarfile.FIFOTYPE, ""),
                  ("SHA256SUMS", sums.encode())])
        checks = self.check("a.tar", exit=1)["a.tar/SHA256SUMS"]["checks"]
        self.assertEqual([check["status"] for check in checks], ["verified"] * 2 + ["refuted"] * 3)

    def test_damaged_archives_are_unreadable(self):
        self.tar([("r.json", RECEIPT), ("big.bin", bytes(50000))])
        self.write("cut.tar", (self.dir / "a.tar").read_bytes()[:20000])
        self.write("text.tar.gz", "no archive")
        with zipfile.ZipFile(self.dir / "a.zip", "w") as archive:
            archive.writestr("r.json", RECEIPT)
        self.write("crc.zip", (self.dir / "a.zip").read_bytes().replace(b"2.47", b"2.48"))
        self.write("cut.zip", (self.dir / "a.zip").read_bytes()[:-30])
        for name in ["cut.tar", "text.tar.gz", "crc.zip", "cut.zip"]:
            with self.subTest(name):
                self.assertEqual(self.check(name, exit=1)[name]["verdict"], "unreadable")

    def zstd(self, content, *flags):
        return subprocess.run(["zstd", *flags], input=content, capture_output=True, check=True).stdout

    def test_damage_after_the_last_member_is_found(self):
        self.tar([("r.json", RECEIPT), ("s.json", RECEIPT)])
        whole = (self.dir / "a.tar").read_bytes()
        padded = whole + bytes(300_000)  # As with a large blocking factor.
        gz, zst = gzip.compress(padded), self.zstd(padded)
        for name, content, cause in [
            ("between.tar", whole[:1024], "cut off after 1 member"), ("between.tgz", gzip.compress(whole[:2048]), "cut off after 2"),
            ("crc.tgz", gz[:-6] + bytes([gz[-6] ^ 1]) + gz[-5:], "gzip stream is damaged"), ("cut.tgz", gz[:-4], "ends early"),
            ("sum.tar.zst", zst[:-1] + bytes([zst[-1] ^ 1]), "Zstandard stream is damaged"), ("cut.tar.zst", zst[:-2], "ends early"),
            ("huge-window.tar.zst", self.zstd(whole, "--long=31"), "at most `--long=30`"),
        ]:
            with self.subTest(name):
                self.write(name, content)
                self.assertIn(cause, findings(self.check(name, exit=1)[name], "input/unreadable")[0]["message"])

    def test_unusual_but_whole_archives_are_read(self):
        self.tar([("r.json", RECEIPT)])
        whole = (self.dir / "a.tar").read_bytes()
        for name, content in {
            "one-block.tar": whole[:1536], "padded.tgz": gzip.compress(whole) + bytes(70_000),
            "members.tgz": gzip.compress(whole[:700]) + gzip.compress(whole[700:]),
            "frames.tar.zst": self.zstd(whole[:700]) + self.zstd(whole[700:]), "long.tar.zst": self.zstd(whole, "--long=30"),
        }.items():
            with self.subTest(name):
                self.write(name, content)
                self.assertEqual(self.check(name, exit=0)[f"{name}/r.json"]["verdict"], "consistent")

    def test_limits(self):
        self.tar([("r.json", RECEIPT), ("a.bin", bytes(3000)), ("b.bin", b"")])
        self.write("r.json", RECEIPT)
        for setting in ["max_archive_members", "max_archive_gb"]:
            self.write("benchaudit.toml", f"[thresholds]\n{setting} = {2 if 'members' in setting else 2e-6}\n")
            report = self.check("a.tar", "r.json", exit=1)
            self.assertIn(setting, report["a.tar"]["findings"][0]["message"])
            self.assertGreater(report["r.json"]["claims"]["verified"], 0)


class Bags(Scenario):
    def bag(self, payload, version="1.0", folder="bag"):
        shutil.rmtree(self.dir / folder, ignore_errors=True)
        self.write(f"{folder}/bagit.txt", f"BagIt-Version: {version}\nTag-File-Character-Encoding: UTF-8\n")
        self.write(f"{folder}/bag-info.txt", f"Payload-Oxum: {sum(map(len, payload.values()))}.{len(payload)}\n")
        for name, content in payload.items():
            self.write(f"{folder}/data/{name}", content)
        for algorithm in ["md5", "sha512"]:
            self.write(f"{folder}/manifest-{algorithm}.txt", "".join(
                f"{hashlib.new(algorithm, content).hexdigest()}  data/{name.replace('%', '%25')}\n" for name, content in payload.items()))

    def test_a_valid_bag_passes_as_a_folder_and_in_an_archive(self):
        self.bag({"r.json": RECEIPT, "100%.bin": bytes(20000)})
        expected = claims_by_name(self.check("bag", "--fail-on", "warning", exit=0))
        self.assertEqual(len(expected), 5)
        subprocess.run(["tar", "-czf", "bag.tgz", "bag"], cwd=self.dir, check=True)
        self.assertEqual(claims_by_name(self.check("bag.tgz", exit=0)), expected)

    def test_the_receipts_inside_are_audited(self):
        self.bag({"r.json": RECEIPT.replace(b": 2.5", b": 3.5")})
        self.assertEqual(errors(self.check("bag")), ["stats/median"])

    def test_faults(self):
        md5 = hashlib.md5(b"a").hexdigest()
        for name, content, expected in [
            ("data/a.txt", "b", ["manifest/digest"] * 2),
            ("data/a.txt", None, ["manifest/missing"] * 2),
            ("data/extra.txt", "", ["manifest/bag", "manifest/unlisted"]),
            ("bagit.txt", None, ["manifest/bag"]),
            ("bagit.txt", "BagIt-Version : 1.0\nTag-File-Character-Encoding: UTF-8\n", ["manifest/bag"]),
            ("bag-info.txt", "Payload-Oxum: 2.1\n", ["manifest/bag"]),
            ("manifest-md5.txt", "", ["manifest/unlisted"]),
            ("manifest-md5.txt", f"{md5} data/a.txt\n" * 2, ["manifest/bag"]),
            ("manifest-md5.txt", f"{md5} data/a.txt\n{md5} ../a.txt\n", ["manifest/outside-root"]),
            ("tagmanifest-md5.txt", f"{md5} bagit.txt\n", ["manifest/digest"]),
            ("fetch.txt", "https://example.org/x - ../x\n", ["manifest/outside-root"]),
        ]:
            with self.subTest(name=name, content=content):
                self.bag({"a.txt": b"a"})
                if content is None:
                    (self.dir / "bag" / name).unlink()
                else:
                    self.write(f"bag/{name}", content)
                self.assertEqual(errors(self.check("bag", exit=1)), expected)

    def test_a_draft_needs_each_file_in_only_one_manifest(self):
        self.bag({"a.txt": b"a"}, version="0.97")
        self.write("bag/manifest-md5.txt", "")
        self.check("bag", exit=0)

    def test_a_file_to_fetch_makes_it_incomplete(self):
        self.bag({"a.txt": b"a", "b c.txt": b"b"})
        (self.dir / "bag/data/b c.txt").unlink()
        self.write("bag/fetch.txt", "https://example.org/b 1 data/b c.txt\n")
        self.assertEqual(self.check("bag", exit=0)["bag/manifest-md5.txt"]["verdict"], "incomplete")

    def test_a_broken_bag_in_the_payload_is_only_payload(self):
        self.bag({"a.txt": b"a"}, folder="inner")
        self.write("inner/data/a.txt", "b")
        self.check("inner", exit=1)
        self.bag({str(path.relative_to(self.dir)): path.read_bytes() for path in (self.dir / "inner").rglob("*.txt")})
        self.assertTrue(findings(self.check("bag", exit=0)["bag/data/inner/manifest-md5.txt"], "manifest/digest", "warning"))
