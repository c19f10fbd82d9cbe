import json
import os
import pty
import subprocess
import xml.etree.ElementTree as ElementTree

import html5lib
from reporting import FORMATS, Reporting, receipt
from support import BINARY


def refuse_constant(word):
    raise ValueError(f"{word} is not JSON")


class Text(Reporting):
    def test_a_finding_has_place_excerpt_caret_values_and_remedy(self):
        self.write("a.json", '{\n\t"samples_ms": [1.25, 2.5, 7.75],\n\t"größe": "大", "median_ms": 1.75\n}\n')
        lines = self.render("text", "a.json", "--select", "stats", exit=1).splitlines()
        self.assertRegex(lines[0], r"^a\.json:3:29: error: .* \[stats/median\]$")
        self.assertEqual(lines[1:4], ['    3 | "größe": "大", "median_ms": 1.75',
                                      "      |                             ^~~~",
                                      "      = stated 1.75, computed 2.5; at /median_ms, with /samples_ms"])
        self.assertTrue(lines[4].startswith("      = help: "))
        self.assertEqual(lines[5:], ["", "a.json: refuted     0 verified, 1 refuted, 0 unverifiable", "",
                                     "1 receipt (1 refuted): 1 error"])

    def test_repeats_are_short_and_the_remedy_comes_once(self):
        report = self.many_receipts(1)
        (error,) = report["receipts"][0]["findings"]
        report["receipts"][0]["findings"] = [error] * 12 + [{**error, "rule": "a/b", "severity": "warning"}] * 8
        text = self.convert(report, "text")
        self.assertEqual([text.count(part) for part in (": error: ", ": warning: ", "help:", "^")], [12, 5, 1, 2])
        self.assertIn("3 more of a/b", text)
        self.assertLess(len(text.splitlines()), 45)

    def test_a_group_names_the_lines_of_its_members(self):
        self.write("a.json", receipt(False, True, False, False))
        self.assertIn("also on lines 40, 53\n", self.render("text", "--select", "stats/median", exit=1))

    def test_limitations_failures_and_replay_hardware_are_shown_briefly(self):
        report = self.many_receipts(1)
        report["replay_hardware"] = "Some CPU (AVX2)"
        report["receipts"][0].update(limitations=[f"limit {i}" for i in range(9)], failures=["case 3 timed out"])
        text = self.convert(report, "text")
        for expected in ("states 9 limitations", "- limit 2", "- case 3 timed out", "Replayed on Some CPU (AVX2)"):
            self.assertIn(expected, text)
        self.assertNotIn("limit 3", text)

    def test_claims_are_listed_on_request(self):
        self.write("a.json", receipt(True))
        self.assertRegex(self.render("text", "a.json", "--claims"), r"verified +/cases/0/median_ms \[stats/median\]")

    def on_terminal(self, **environment):
        reader, terminal = pty.openpty()
        subprocess.run([BINARY, "check", "--select", "stats"], cwd=self.dir, stdout=terminal, env=environment)
        shown = os.read(reader, 65536)
        os.close(terminal)
        os.close(reader)
        return shown

    def test_colour_only_on_a_terminal_that_wants_it(self):
        self.write("a.json", receipt(False))
        self.assertNotIn("\x1b", self.render("text"))
        self.assertIn(b"\x1b[1;31merror:", self.on_terminal(TERM="xterm"))
        self.assertIn(b"\x1b", self.on_terminal(TERM="xterm", NO_COLOR=""))
        self.assertNotIn(b"\x1b", self.on_terminal(TERM="xterm", NO_COLOR="1"))
        self.assertNotIn(b"\x1b", self.on_terminal(TERM="dumb"))


class Json(Reporting):
    def test_has_the_documented_shape(self):
        self.write("runs/a.json", receipt(True, False))
        report = self.report("runs", "--select", "stats/median", exit=1)
        (audited,) = report["receipts"]
        self.assertEqual((report["schema"], audited["path"], audited["format"], audited["verdict"]),
                         (1, "runs/a.json", "json", "refuted"))
        self.assertEqual(audited["claims"], {"verified": 1, "refuted": 1, "unverifiable": 0})
        self.assertNotIn("checks", audited)
        (finding,) = audited["findings"]
        self.assertEqual([finding[key] for key in ("rule", "severity", "pointer", "stated", "computed")],
                         ["stats/median", "error", "/cases/1/median_ms", 13.03, 11.03])
        self.assertIn("/cases/1/samples_ms", finding["related"])
        self.assertEqual([rule["id"] for rule in report["rules"]], ["stats/median"])
        checks = self.report("runs", "--select", "stats/median", "--claims")["receipts"][0]["checks"]
        self.assertEqual([check["status"] for check in checks], ["verified", "refuted"])

    def test_non_finite_numbers_keep_it_valid(self):
        report = self.many_receipts(1)
        report["receipts"][0]["findings"][0]["samples"] = [1.5, "NaN", "Infinity", "-Infinity", 1e308, -1e308]
        again = json.loads(self.convert(report, "json"), parse_constant=refuse_constant)
        self.assertEqual(again["receipts"], report["receipts"])
        self.assertNotRegex(self.convert(report, "html"), r'd="[^"]*(nan|inf)')
        self.write("a.json", '{"samples_ms": [1.5, 2.5, 3.5], "median_ms": NaN, "max_ms": Infinity}')
        json.loads(self.render("json", "a.json"), parse_constant=refuse_constant)


class Sarif(Reporting):
    def run_of(self, *words):
        log = json.loads(self.render("sarif", *words, "--select", "stats"))
        self.assertEqual(log["version"], "2.1.0")
        return log["runs"][0]

    def test_has_what_code_scanning_requires(self):
        self.write("my runs/a.json", receipt(False))
        run = self.run_of("my runs")
        (rule,), (result,) = run["tool"]["driver"]["rules"], run["results"]
        for part in ("shortDescription", "fullDescription", "help"):
            self.assertTrue(rule[part]["text"])
        self.assertEqual((result["ruleId"], result["level"]), (rule["id"], "error"))
        self.assertEqual(result["locations"], [{"physicalLocation": {
            "artifactLocation": {"uri": "my%20runs/a.json"},
            "region": {"startLine": 14, "startColumn": 17, "endLine": 14, "endColumn": 22}}}])

    def test_fingerprints_survive_reformatting_and_differ_between_findings(self):
        def fingerprints():
            return [r["partialFingerprints"]["benchauditFinding/v1"] for r in self.run_of()["results"]]

        content = {"cases": [{**receipt(False)["cases"][0], "max_ms": 99.5}]}
        for name in ("a.json", "b.json"):
            self.write(name, content)
        before = fingerprints()
        self.write("a.json", "\n\n" + json.dumps(content))
        self.assertEqual(fingerprints(), before)
        self.assertEqual(len(set(before)), 4)

    def test_braces_in_a_message_are_no_placeholder(self):
        self.write("a.json", {"{0}": receipt(False)})
        self.assertIn("/{{0}}/cases/0", self.run_of()["results"][0]["message"]["text"])

    def test_paths_start_at_the_repository_from_any_folder(self):
        self.write("runs/a.json", receipt(False))
        self.commit()
        log = self.run_tool("check", "a.json", "--format", "sarif", cwd=self.dir / "runs").stdout
        self.assertIn('"uri": "runs/a.json"', log)

    def test_stays_within_the_upload_limit(self):
        report = self.many_receipts(1)
        (finding,) = report["receipts"][0]["findings"]
        report["receipts"][0]["findings"] = [{**finding, "severity": "note"}] * 25_000 + [finding]
        run = json.loads(self.convert(report, "sarif"))["runs"][0]
        self.assertEqual((len(run["results"]), run["results"][0]["level"]), (25_000, "error"))
        self.assertIn("Left out 1 finding", json.dumps(run["invocations"]))


class OtherFormats(Reporting):
    def test_annotations_stop_at_ten_and_count_the_rest(self):
        for name in ("a,b:c%", *"bcdefghijklm"):
            self.write(f"{name}.json", receipt(False))
        lines = self.render("github", "--select", "stats/median", exit=1).splitlines()
        self.assertTrue(lines[0].startswith(
            "::error file=a%2Cb%3Ac%25.json,line=14,endLine=14,col=17,endColumn=22,title=stats/median::"), lines[0])
        self.assertEqual(sum(line.startswith("::") for line in lines), 10)
        self.assertTrue(lines[10].startswith("3 more errors not annotated"))

    def test_a_junit_case_fails_when_its_receipt_fails_the_audit(self):
        self.write("bad.json", receipt(False))
        self.write("bare.json", {"median_ms": 12.5})
        self.write("cut.json", '{"samples_ms": [1, 2')
        self.write("good.json", receipt(True))
        words = ["bad.json", "bare.json", "cut.json", "good.json", "--select", "stats,input"]
        for fail_on, bare, failures in (("error", "skipped", "1"), ("warning", "failure", "2")):
            suite = ElementTree.fromstring(self.render("junit", *words, "--fail-on", fail_on)).find("testsuite")
            self.assertEqual([case[0].tag for case in suite.iter("testcase")], ["failure", bare, "error", "system-out"])
            self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["4", failures, "1"])

    def test_markdown_fits_a_job_summary(self):
        report = self.many_receipts(1000)
        report["receipts"][0]["findings"][0]["message"] = "*" * 5000
        page = self.convert(report, "markdown")
        self.assertLess(len(page.encode()), 1 << 20)
        self.assertRegex(page, r"And \d+ more runs")

    def test_markdown_sets_names_as_code(self):
        self.write("a.json", receipt(False))
        self.assertIn(": `median_ms` is 12.03", self.render("markdown"))

    def test_html_is_valid_and_loads_nothing(self):
        self.write("a.json", {**receipt(False), "limitations": ["One machine only."]})
        page = html5lib.HTMLParser(strict=True, namespaceHTMLElements=False).parse(self.render("html", "--claims"))
        self.assertEqual([e.tag for e in page.iter() if e.get("src") or e.get("href", "#")[0] != "#"], [])
        self.assertNotRegex(page.find(".//style").text, r"url\(|@import")
        self.assertEqual(page.find(".//mark").text, "12.03")
        self.assertIn("One machine only.", "".join(page.itertext()))
        self.assertIn("stated", [path.get("class") for path in page.iter("{http://www.w3.org/2000/svg}path")])

    def test_output_is_the_same_for_any_jobs_and_in_a_file(self):
        for i in range(12):
            self.write(f"runs/{i}.json", receipt(i % 3 > 0, True, seed=i))
        for format in FORMATS:
            with self.subTest(format):
                self.assertEqual(self.render(format, "runs", "--jobs", 4, "--output", "out", exit=1), "")
                self.assertEqual((self.dir / "out").read_text(), self.render(format, "runs", "--jobs", 1, exit=1))
