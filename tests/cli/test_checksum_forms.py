"""Checksum lists and bags as other tools write them. Python's hashlib gives the digests."""
import hashlib
import os

from support import Scenario, findings

CONTENT = b"one\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


def statuses(receipt: dict) -> list[str]:
    return [check["status"] for check in receipt["checks"] if check["rule"] == "manifest/digest"]


class Lists(Scenario):
    def assert_guards(self, name, text, file="a.log"):
        self.write(name, text)
        self.write(file, CONTENT)
        self.assertEqual(statuses(self.check(name, "--fail-on", "warning", exit=0)[name]), ["verified"])
        self.write(file, "edited")
        self.assertEqual(statuses(self.check(name, exit=1)[name]), ["refuted"])

    def test_the_name_of_a_list_gives_its_algorithm(self):
        for name, algorithm in {"B2SUMS": "blake2b", "a.log.blake2s": "blake2s", "SHA3-224SUMS": "sha3_224",
                                "a.log.sha3-256": "sha3_256", "v2-sha3_384sums.txt": "sha3_384", "SHA3-512SUMS": "sha3_512",
                                "SHA512256SUMS": "sha512_256", "sha512-224sum.txt": "sha512_224"}.items():
            with self.subTest(name):
                self.assert_guards(name, f"{hashlib.new(algorithm, CONTENT).hexdigest()}  a.log\n")

    def test_the_tag_of_a_line_gives_its_algorithm(self):
        for tag, algorithm in {"BLAKE2b ": "blake2b", "BLAKE2S-256": "blake2s", "SHA3-256": "sha3_256",
                               "SHA2-512/256": "sha512_256", "SHA512/224 ": "sha512_224"}.items():
            with self.subTest(tag):
                self.assert_guards("CHECKSUMS", f"{tag}(a.log) = {hashlib.new(algorithm, CONTENT).hexdigest()}\n")

    def test_an_algorithm_that_is_not_computed_is_unverifiable(self):
        self.write("a.log", CONTENT)
        for name in ("B3SUMS", "a.log.blake3", "SM3SUMS", "B2SUMS"):
            with self.subTest(name):
                self.write(name, f"{hashlib.blake2b(CONTENT, digest_size=32).hexdigest()}  a.log\n")
                self.assertEqual(self.check(name, exit=0)[name]["claims"], {"verified": 0, "refuted": 0, "unverifiable": 1})

    def test_the_files_decide_between_two_readings_of_a_name(self):
        for number, (rest, file) in enumerate([("   b.log", " b.log"), ("   b.log", "b.log"), (" Ub.log", "b.log"),
                                               (" Ub.log", "Ub.log")]):
            with self.subTest(rest=rest, file=file):
                self.assert_guards(f"{number}/SHA256SUMS", f"{SHA256}{rest}\n", f"{number}/{file}")

    def test_a_sidecar_from_standard_input(self):
        self.assert_guards("a.log.sha256", f"SHA2-256(stdin)= {SHA256}\n")

    def test_names_that_are_not_utf8_stay_apart(self):
        lines = b""
        for name in (b"caf\xe9.log", b"caf\xe8.log"):
            self.write(os.fsdecode(name), name)
            lines += hashlib.sha256(name).hexdigest().encode() + b"  " + name + b"\n"
        self.write("SHA256SUMS", lines)
        self.assertEqual(statuses(self.check("SHA256SUMS", exit=0)["SHA256SUMS"]), ["verified"] * 2)
        self.write(os.fsdecode(b"caf\xe8.log"), "edited")
        for name in ("text", "json", "sarif", "junit", "html"):
            self.run_tool("check", "SHA256SUMS", "--format", name, exit=1)  # Its output is decoded strictly.


class Bags(Scenario):
    def bag(self, file="a.log", encoding="UTF-8", algorithms=("sha256",)):
        self.write("bagit.txt", f"BagIt-Version: 1.0\nTag-File-Character-Encoding: {encoding}\n")
        self.write(f"data/{file}", CONTENT)
        for algorithm in algorithms:
            line = f"{hashlib.new(algorithm, CONTENT).hexdigest()}  data/{file}\n"
            self.write(f"manifest-{algorithm}.txt", line.encode(encoding))

    def test_manifests_of_other_algorithms(self):
        algorithms = ("sha256", "blake2b", "sha3_256")
        self.bag(algorithms=algorithms)
        report = self.check(".", exit=0)
        self.assertEqual([statuses(report[f"manifest-{name}.txt"]) for name in algorithms], [["verified"]] * 3)

    def test_tag_files_are_in_the_declared_encoding(self):
        for encoding in ("ISO-8859-2", "UTF-16BE", "UTF-16"):
            with self.subTest(encoding):
                self.bag("łódź.log", encoding)
                self.assertEqual(statuses(self.check(".", exit=0)["manifest-sha256.txt"]), ["verified"])

    def test_an_unknown_encoding_is_named(self):
        self.bag()
        self.write("bagit.txt", "BagIt-Version: 1.0\nTag-File-Character-Encoding: runes\n")
        (finding,) = findings(self.check(".", exit=1)["manifest-sha256.txt"], "input/unreadable")
        self.assertIn("unknown encoding `runes`", finding["message"])

    def test_an_indented_line_continues_a_tag(self):
        self.bag()
        for oxum, status in (("4.1", 0), ("\n\t4.1", 0), ("5.1", 1)):
            self.write("bag-info.txt", f"External-Description: the old bag had\n  Payload-Oxum: 99.9\nPayload-Oxum: {oxum}\n")
            self.check(".", exit=status)
