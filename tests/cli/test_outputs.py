"""A command replaces only an earlier output of the same kind, and does not trip over its own."""
import json
import subprocess

from support import BINARY, FIXTURES, Scenario

HONEST = (FIXTURES / "first" / "honest.json").read_text()
FORMATS = ("text", "json", "sarif", "github", "junit", "markdown", "html")
WRITERS = {"report": ("check", "--output"), "baseline": ("check", "--write-baseline"), "pack": ("learn", "--output")}


class Outputs(Scenario):
    def setUp(self):
        super().setUp()
        self.write("r.json", HONEST)

    def assert_kept(self, name, *words):
        before = (self.dir / name).read_bytes()
        self.assertIn(f"{words[-1]} exists and is not", self.run_tool(*words, exit=2).stderr)
        self.assertEqual((self.dir / name).read_bytes(), before)

    def test_no_other_file_is_replaced(self):
        others = {"r.json": HONEST, "raw.log": "3 receipts were lost\n", "README.md": "## benchaudit\n\nWe use it.\n",
                  "tests.xml": '<?xml version="1.0"?>\n<testsuites name="pytest"/>\n', "own.toml": "[[check]]\n",
                  "scan.sarif": '{"$schema": "s", "runs": [{"tool": {"driver": {"name": "other", "rules": []}}}]}'}
        for name, content in others.items():
            self.write(name, content)
            for words in WRITERS.values():
                with self.subTest(name=name, words=words):
                    self.assert_kept(name, *words, name)

    def test_a_link_does_not_hide_a_receipt(self):
        (self.dir / "link").symlink_to("r.json")
        self.assert_kept("r.json", "check", "--output", "link")

    def test_merge_replaces_no_receipt(self):
        self.run_tool("check", "--format", "json", "--output", "audit.json", exit=0)
        self.assert_kept("r.json", "merge", "audit.json", "--output", "r.json")

    def test_each_kind_replaces_its_own_and_no_other(self):
        for kind, words in WRITERS.items():
            self.write(kind, "")
            self.run_tool(*words, kind, "r.json", exit=0)
        for kind, words in WRITERS.items():
            self.run_tool(*words, kind, "r.json", exit=0)
            for other in WRITERS.keys() - {kind}:
                self.assert_kept(other, *words, other)

    def test_a_report_of_any_format_is_replaced(self):
        self.write("faulty.json", (FIXTURES / "first" / "faulty.json").read_text())
        for receipts in (["r.json"], ["r.json", "faulty.json"], ["r.json", "--shard", "1/2"], ["r.json", "--shard", "2/2"]):
            for name in FORMATS:
                with self.subTest(receipts=receipts, format=name):
                    self.assertNotEqual(self.run_tool("check", *receipts, "--format", name, "--output", "out").returncode, 2)

    def test_two_outputs_cannot_share_a_file(self):
        self.assertIn("same file", self.run_tool("check", "--output", "a", "--write-baseline", "./a", exit=2).stderr)
        self.run_tool("check", "--output", "/dev/null", "--write-baseline", "/dev/null", exit=0)

    def redirected(self):
        with open(self.dir / "out" / "audit.json", "w") as out, open(self.dir / "errors.csv", "w") as errors:
            subprocess.run([BINARY, "check", ".", "--format", "json"], cwd=self.dir, stdout=out, stderr=errors)
        return {r["path"]: r["verdict"] for r in json.loads((self.dir / "out" / "audit.json").read_text())["receipts"]}

    def test_a_redirected_report_is_no_empty_receipt(self):
        (self.dir / "out").mkdir()
        self.assertEqual(self.redirected(), {"r.json": "consistent"})
        self.write("audit.json", "")
        self.assertEqual(self.redirected(), {"r.json": "consistent", "audit.json": "unreadable"})
