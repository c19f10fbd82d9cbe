import json
import tarfile

from reporting import FORMATS, Reporting, case, receipt
from support import findings


class Adopting(Reporting):
    def remaining(self, *words, exit):
        """The pointers of the wrong medians that are still reported."""
        report = self.report(*words, exit=exit)
        return [f["pointer"] for audited in report["receipts"] for f in findings(audited, "stats/median")]


class Baseline(Adopting):
    def record(self, content):
        self.write("a.json", content)
        self.run_tool("check", "--write-baseline", "baseline.json", exit=0)

    def new(self, content, exit):
        self.write("a.json", content)
        return self.remaining("--baseline", "baseline.json", exit=exit)

    def test_known_findings_pass_and_stay_refuted(self):
        self.record(receipt(True, False))
        (audited,) = self.report("--baseline", "baseline.json", "--fail-on", "warning", exit=0)["receipts"]
        self.assertEqual((audited["findings"], audited["verdict"], audited["claims"]["refuted"]), ([], "refuted", 1))
        self.assertGreater(audited["baselined"], 0)

    def test_survives_reformatting(self):
        self.record(receipt(True, False))
        self.assertEqual(self.new(json.dumps(receipt(True, False), sort_keys=True).replace("13.03", "1.303e1"), 0), [])

    def test_a_new_fault_a_new_wrong_value_and_a_new_receipt_fail(self):
        self.record(receipt(True, False))
        self.assertEqual(self.new(receipt(False, True), 1), ["/cases/0/median_ms"])
        self.assertEqual(self.new(json.dumps(receipt(True, False)).replace("13.03", "14.03"), 1), ["/cases/1/median_ms"])
        self.write("copy/a.json", receipt(True, False))
        self.assertEqual(self.new(receipt(True, False), 1), ["/cases/1/median_ms"])

    def test_a_group_may_lose_members_but_not_gain_swap_or_change_them(self):
        self.record(receipt(False, False, False, True))
        self.assertEqual(self.new(receipt(True, False, False, True), 0), [])
        self.assertTrue(self.new(json.dumps(receipt(False, False, False, True)).replace("14.03", "15.03"), 1))
        self.assertTrue(self.new(receipt(False, False, True, False), 1))
        self.assertTrue(self.new(receipt(False, False, False, False), 1))
        self.assertIn("not in the baseline: /cases/3/median_ms (line 53)", self.render("text", "--baseline", "baseline.json"))

    def test_a_group_survives_a_new_order_of_keys(self):
        cases = {f"case{i}": case(5 * i, honest=False) for i in range(25)}
        self.record(cases)
        self.assertEqual(self.new(dict(reversed(cases.items())), 0), [])

    def test_holds_for_one_file_of_the_folder(self):
        self.write("runs/b.json", receipt(False))
        self.record(receipt(True))
        self.assertEqual(self.remaining("runs/b.json", "--baseline", "baseline.json", exit=0), [])

    def test_rewriting_keeps_what_the_configured_baseline_hides(self):
        self.write("benchaudit.toml", 'baseline = "baseline.json"\n')
        self.record(receipt(False))
        first = (self.dir / "baseline.json").read_text()
        self.record(receipt(False))
        self.assertEqual((self.dir / "baseline.json").read_text(), first)
        self.assertEqual(self.remaining(exit=0), [])
        self.assertEqual(self.remaining("--no-baseline", exit=1), ["/cases/0/median_ms"])

    def test_a_bad_baseline_is_refused(self):
        self.write("a.json", receipt(True))
        for content, expected in [("", "empty"), ("{", "JSON"), ("{}", "benchaudit_baseline"),
                                  ({"benchaudit_baseline": 2, "known": []}, "version 2"),
                                  ({"benchaudit_baseline": 1, "known": [{"rule": 1}]}, "not valid")]:
            self.write("old", content)
            self.assertIn(expected, self.run_tool("check", "a.json", "--baseline", "old", exit=2).stderr)
        self.assertIn("absent", self.run_tool("check", "--baseline", "absent", exit=2).stderr)


class Waivers(Adopting):
    def waive(self, *lines):
        self.write("benchaudit.toml", "\n".join(['[[waiver]]', 'rule = "stats/median"', 'reason = "old harness"', *lines]))

    def status(self):
        (waiver,) = self.report()["waivers"]
        return waiver["status"], waiver["findings"]

    def test_a_waiver_passes_the_audit_and_is_listed_in_every_format(self):
        self.write("a.json", receipt(False))
        self.waive("expires = 2999-01-01")
        (audited,) = self.report(exit=0)["receipts"]
        self.assertEqual((audited["verdict"], audited["claims"]["refuted"], audited["waived"]), ("refuted", 1, 1))
        self.assertEqual(self.status(), ("used", 1))
        for format in FORMATS:
            self.assertIn("old harness", self.render(format, exit=0))

    def test_path_and_pointer_narrow_it(self):
        self.write("old/a.json", receipt(True, False, *[True] * 8, False))
        self.write("new/a.json", receipt(True, False))
        self.waive('path = "old/*.json"', 'pointer = "/cases/1"')
        self.assertEqual(self.remaining("--root", ".", "new", exit=1), ["/cases/1/median_ms"])
        self.assertEqual(self.remaining("--root", ".", "old", exit=1), ["/cases/10/median_ms"])

    def test_a_group_is_set_aside_once_each_member_is_waived(self):
        self.write("a.json", {"cases": [case(5 * i, honest=False) for i in range(3)]})
        more = [("[[waiver]]", 'rule = "stats"', f'pointer = "/cases/{i}"', 'reason = "too"') for i in (1, 2)]
        self.waive('pointer = "/cases/0"', *more[1])
        self.assertIn("not waived: /cases/1/median_ms", self.render("text", exit=1))
        self.waive('pointer = "/cases/0"', *more[0], *more[1])
        self.assertEqual([waiver["status"] for waiver in self.report(exit=0)["waivers"]], ["used"] * 3)

    def test_a_path_tells_archives_apart(self):
        member = self.write("a.json", receipt(False))
        for name in ("old.tar", "new.tar"):
            with tarfile.open(self.dir / name, "w") as archive:
                archive.add(member, "a.json")
        self.waive('path = "old.tar*"')
        self.run_tool("check", "old.tar", exit=0)
        self.run_tool("check", "new.tar", exit=1)

    def test_expired_and_unused_waivers_are_reported(self):
        self.write("a.json", receipt(False))
        self.waive("expires = 2020-01-01")
        self.assertIn("expired waiver of stats/median until 2020-01-01", self.render("text", exit=1))
        self.assertEqual(self.status(), ("expired", 0))
        self.write("a.json", receipt(True))
        self.waive()
        self.assertIn("unused waiver of stats/median: old harness", self.render("text", exit=0))

    def test_a_waiver_needs_a_reason(self):
        self.write("a.json", receipt(False))
        self.write("benchaudit.toml", '[[waiver]]\nrule = "stats"\n')
        self.assertIn("needs a `reason`", self.run_tool("check", exit=2).stderr)

    def test_a_change_cannot_approve_itself(self):
        self.write("a.json", receipt(True))
        self.commit()
        self.write("b.json", receipt(False, seed=5))
        self.run_tool("check", "--write-baseline", "baseline.json", exit=0)
        self.waive()
        self.git("add", "--all")
        self.run_tool("check", "--baseline", "baseline.json", exit=0)
        self.assertEqual(self.remaining("--changed", "HEAD", "--baseline", "baseline.json", exit=1), ["/cases/0/median_ms"])
