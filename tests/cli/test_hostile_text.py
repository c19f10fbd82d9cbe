"""Text from a receipt stays text in every format, as parsers that share no code with benchaudit see it."""
import json
import os
import subprocess
import unicodedata
import xml.etree.ElementTree as ElementTree

import html5lib
from reporting import FORMATS, Reporting, case

HOSTILE = ("::error::a\n::warning::b\r\x1b[31m\x9b\u202e\u2028\ufffe\U000e0041 ##[error]c </script><img src=x> <!-- "
           "]]> &amp; \"' %0A | `d` **e** [f](https://example.invalid) www.example.invalid @g \\")


def elements_of(html: str) -> list[ElementTree.Element]:
    page = html5lib.HTMLParser(strict=True, namespaceHTMLElements=False).parse(html)
    return [element for element in page.iter() if isinstance(element.tag, str)]


class InAReceipt(Reporting):
    """The text is a file name, a key and a limitation."""

    def setUp(self):
        super().setUp()
        content = {HOSTILE: case(0, honest=False), "limitations": [HOSTILE]}
        self.name = HOSTILE.replace("/", "_") + os.fsdecode(b"\xff\xc0") + ".json"
        self.write(self.name, json.dumps(content, ensure_ascii=False))

    def output(self, format):
        return self.render(format, "--select", "stats/median", "--claims", exit=1)

    def test_no_format_holds_a_control_character_or_a_log_command(self):
        for format in FORMATS:
            with self.subTest(format):
                output = self.output(format)
                self.assertEqual({c for c in output if unicodedata.category(c) in ("Cc", "Cf", "Zl", "Cn")}, {"\n"})
                self.assertNotIn("##[", output)
                commands = [line.strip() for line in output.splitlines() if line.strip().startswith("::")]
                self.assertEqual([c[:13] for c in commands], ["::error file="] if format == "github" else [])

    def test_json_gives_the_text_back(self):
        (receipt,) = json.loads(self.output("json"))["receipts"]
        self.assertEqual(receipt["limitations"], [HOSTILE])
        self.assertIn(HOSTILE.replace("/", "~1"), receipt["findings"][0]["pointer"])
        self.assertEqual(bytes.fromhex(receipt["path_hex"]), os.fsencode(self.name))

    def test_an_annotation_has_only_its_own_properties(self):
        properties, message = self.output("github").splitlines()[0].removeprefix("::error ").split("::", 1)
        self.assertEqual([entry.split("=")[0] for entry in properties.split(",")],
                         ["file", "line", "endLine", "col", "endColumn", "title"])
        self.assertEqual(message.count("%0A"), 1)

    def test_sarif_has_a_plain_uri_and_no_link(self):
        (result,) = json.loads(self.output("sarif"))["runs"][0]["results"]
        self.assertRegex(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], r"^[\w%.~-]+$")
        self.assertNotIn("](", result["message"]["text"])

    def test_junit_gains_no_element(self):
        root = ElementTree.fromstring(self.output("junit"))
        self.assertEqual({e.tag for e in root.iter()}, {"testsuites", "testsuite", "testcase", "failure", "system-out"})
        self.assertIn("<img src=x>", root.find(".//failure").text)

    def test_html_gains_no_element(self):
        elements = elements_of(self.output("html"))
        self.assertEqual([e.tag for e in elements if e.tag in ("script", "img")], ["script"])
        self.assertEqual([e.get("href")[0] for e in elements if e.tag == "a"], ["#"])
        self.assertIn("<img src=x> <!-- ]]> &amp;", next(e for e in elements if e.get("class") == "name").text)

    def test_markdown_gains_no_markup(self):
        extensions = [word for name in ("table", "autolink", "strikethrough") for word in ("-e", name)]
        html = subprocess.run(["cmark-gfm", "--unsafe", *extensions], input=self.output("markdown"), check=True,
                              capture_output=True, encoding="utf-8").stdout
        elements = elements_of("<!DOCTYPE html>" + html)
        self.assertEqual([e.tag for e in elements if e.tag in ("script", "img", "a", "em")], [])
        cells = [e for e in elements if e.tag == "td"]
        self.assertEqual(len(cells), 6)
        self.assertIn("| `d` **e** [f](https:", "".join(cells[0].itertext()))

    def test_an_error_message_is_escaped_too(self):
        message = self.run_tool("check", "absent\n::error::a\x1b[31m", exit=2).stderr
        self.assertNotIn("\x1b", message)
        self.assertNotIn("\n::", message)


class InEveryField(InAReceipt):
    """The text is in every string of a report, as a rule pack or an edited report could put it."""

    def output(self, format):
        report = json.loads(super().output("json"))
        (receipt,) = report["receipts"]
        report["replay_hardware"] = HOSTILE
        report["rules"][0].update(dict.fromkeys(("id", "summary", "explanation", "remedy"), HOSTILE))
        report["waivers"] = [{**dict.fromkeys(("rule", "path", "pointer", "reason", "expires"), HOSTILE),
                              "status": "unused", "findings": 0}]
        receipt.update(format=HOSTILE, date=HOSTILE, commit=HOSTILE, machine=HOSTILE, packs=[HOSTILE], failures=[HOSTILE + "\0"])
        receipt["findings"][0].update(dict.fromkeys(("rule", "message", "stated", "computed", "excerpt"), HOSTILE))
        receipt["checks"][0].update(rule=HOSTILE, status="unverifiable", reason=HOSTILE)
        return self.convert(report, format)
