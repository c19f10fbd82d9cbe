"""Files as people save them give the result of the clean file, and a walk tells receipts from other files."""
import gzip
import os
import re

from support import FIXTURES, Scenario, findings

CLEAN = {name: (FIXTURES / "formats" / name).read_text("utf-8") for name in ("runs.json", "runs.jsonl", "runs.csv")}
DECIMAL = r"\d+\.\d+"


def outcome(receipt: dict) -> tuple:
    others = sorted((f["rule"], f["severity"], f["pointer"]) for f in receipt["findings"] if f["rule"] != "input/repaired")
    return receipt["verdict"], [(c["rule"], c["pointer"], c["status"]) for c in receipt["checks"]], others


def numbered(text: str, pattern: str) -> str:
    return "".join(pattern.format(number, line) for number, line in enumerate(text.splitlines(), 1))


class SavedFiles(Scenario):
    def assert_same(self, name, forms, noted=True):
        """Both the honest file and one with a wrong value must come out as they do when clean."""
        for text in (CLEAN[name], re.sub(r"310\.25(?=[,}\n])(?!, 305)", "390.25", CLEAN[name])):
            self.write(f"clean/{name}", text)
            for form, save in forms.items():
                self.write(f"{form}/{name}", save(text))
            report = self.check("clean", *forms, "--ignore", "suspicious/reused-timings")  # They are copies.
            clean = report[f"clean/{name}"]
            self.assertEqual(clean["verdict"], "consistent" if text == CLEAN[name] else "refuted")
            self.assertFalse(findings(clean, "input/repaired"))
            for form in forms:
                with self.subTest(name=name, form=form):
                    self.assertEqual(outcome(report[f"{form}/{name}"]), outcome(clean))
                    self.assertEqual(bool(findings(report[f"{form}/{name}"], "input/repaired", "note")), noted)

    def test_encodings_and_wrappings(self):
        for name in CLEAN:
            self.assert_same(name, {
                "bom": lambda text: text.encode("utf-8-sig"),
                "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
                "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
                "utf-32": lambda text: text.encode("utf-32"),
                "latin-1": lambda text: text.replace("merge", "mêlée").encode("latin-1"),
                "gzip": lambda text: gzip.compress(text.encode()),
                "two members": lambda text: gzip.compress(text[:50].encode()) + gzip.compress(text[50:].encode()),
                "fence": lambda text: f"```\n{text}```\n",
                "log": lambda text: f"[INFO] starting\n{text}finished\n",
                "gutter": lambda text: numbered(text, "{:6}\t{}\n"),
            })
            self.assert_same(name, {"crlf": lambda text: text.replace("\n", "\r\n"),
                                    "old mac é": lambda text: text.replace("\n", "\r")}, noted=False)

    def test_a_stray_byte_is_reported_and_changes_nothing_else(self):
        self.write("r.json", '{"samples_µs": [1000.5, 2000.5, 3000.5], "median_ms": 2.9,\n"host": "caf'.encode() + b'\xe9"}')
        receipt = self.check("r.json", exit=1)["r.json"]
        self.assertTrue(findings(receipt, "stats/median", "error"))
        self.assertEqual([(f["line"], f["column"]) for f in findings(receipt, "input/repaired")], [(2, 13)])

    def test_a_unit_that_a_bad_byte_has_damaged_is_not_guessed(self):
        self.write("r.json", '{"samples_µs": [1000.5, 2000.5, 3000.5], "median_ms": 2.0005}'.encode("latin-1"))
        self.assertIn("not UTF-8", findings(self.check("r.json", exit=0)["r.json"], "input/repaired")[0]["message"])

    def test_counts_with_a_decimal_point(self):
        self.assert_same("runs.json", {"pandas": lambda text: text.replace(": 3,", ": 3.0,")}, noted=False)

    def test_json_forms(self):
        self.assert_same("runs.json", {
            "comments": lambda text: "// by hand\n" + text.replace("\n    }", ", /* end */\n    }"),
            "quoted": lambda text: re.sub(DECIMAL, r'"\g<0>"', text).replace(": 3,", ': "3",'),
            "glued": lambda text: "results/runs\n\n" + numbered(text, "{}{}"),
        })

    def test_table_forms(self):
        self.assert_same("runs.csv", {
            "european": lambda text: text.replace(",", ";").replace(".", ","),
            "title": lambda text: "Sorting, March\n# host: a\n\n" + text.replace("\nradix", "\n\nradix"),
            "units": lambda text: text.replace("1230.75", "1.23075 s").replace("100.50", "100500us").replace("8.00", "8.00x"),
        })

    def test_a_unit_in_cells_is_not_lost_when_the_header_has_none(self):
        for median, errors in (("0.9 ms", 0), ("0.7 ms", 1)):
            self.write("t.csv", f"name,min,median,max\na,800 us,{median},0.002 s\n")
            self.assertEqual(len(findings(self.check("t.csv")["t.csv"], "stats/order", "error")), errors)

    def test_text_is_doubtful_only_among_numbers(self):
        for cells, doubts in ((("logs/1.txt", "logs/2.txt"), 0), (("about 12", "3.5"), 1)):
            self.write("t.csv", "name,time_ms,stderr\n" + "".join(f"a,1.5,{cell}\n" for cell in cells))
            self.assertEqual(len(findings(self.check("t.csv")["t.csv"], "input/ambiguous")), doubts)

    def test_standard_input_in_any_locale(self):
        for text in CLEAN.values():
            for locale in ("C", "de_DE.UTF-8"):
                (receipt,) = self.check("-", input=text, env={**os.environ, "LC_ALL": locale}).values()
                self.assertEqual(receipt["verdict"], "consistent")

    def test_damaged_and_oversized_gzip(self):
        packed = gzip.compress(CLEAN["runs.json"].encode())
        self.write("cut.json.gz", packed[:-20])
        self.write("flipped.json.gz", packed[:-6] + bytes([packed[-6] ^ 1]) + packed[-5:])
        self.write("bomb.json.gz", gzip.compress(b" " * 3_000_000))
        self.write("good.json.gz", packed)
        self.write("benchaudit.toml", "[thresholds]\nmax_receipt_mb = 2\n")
        report = self.check(".", exit=1)
        self.assertIn("cut off", findings(report["cut.json.gz"], "input/unreadable")[0]["message"])
        self.assertIn("damaged", findings(report["flipped.json.gz"], "input/unreadable")[0]["message"])
        self.assertIn("more than 2 MB", findings(report["bomb.json.gz"], "input/over-limit")[0]["message"])
        self.assertEqual(report["good.json.gz"]["verdict"], "consistent")

    def test_a_long_gzip_receipt_is_read_whole(self):
        self.write("long.json.gz", gzip.compress(b" " * 17_000_000 + CLEAN["runs.json"].encode(), 1))
        self.assertEqual(self.check(".")["long.json.gz"]["verdict"], "consistent")


class Walk(Scenario):
    def walked(self, files):
        for name, content in {"anchor.json": CLEAN["runs.json"], **files}.items():
            self.write(name, content)
        return {path: receipt for path, receipt in self.check(".").items() if path != "anchor.json"}

    def test_other_files_are_skipped(self):
        self.assertEqual(list(self.walked({
            "package.json": {"name": "x", "benchmarks": {"mean": 1}},
            "app/lock-of-deps.json": {"lockfileVersion": 3, "sha256": "a" * 64},
            "tsconfig.base.json": "{ // no end",
            "shape.json": {"$schema": "https://json-schema.org/draft/2020-12/schema", "mean": {"minimum": 0}},
            "scan.sarif": {"version": "2.1.0", "runs": [{"results": [{"line": 1}]}]},
            "plot.ipynb": {"nbformat": 4, "mean": 1},
            "server.json": {"port": 80, "timeout_ms": 500, "retry_delay_s": 2},
            "towns.csv": "town,people\nUlm,126000\n",
            "ragged.csv": "town,people\nUlm,126000,1,2\n",
            "events.json": [{"time": 1770000000, "user": "a"}],
            "service.log": '{"level": "info", "msg": "served", "duration_ms": 3}\n' * 2,
            "template.json": '{"name": {{ name }}, "port": 1}',
            "large.json": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
            "unit-tests.xml": '<Catch2TestRun name="t"><TestCase><OverallResult success="true"/></TestCase></Catch2TestRun>',
            "stderr.txt": "", "mlperf_log_trace.json": "", "._anchor.json": b"\0\5\x16\7",
        })), [])

    def test_evaluation_results_without_a_time_are_audited(self):
        self.assertEqual(list(self.walked({"eval.json": {"tp": 6, "fn": 4, "recall": 0.6}})), ["eval.json"])

    def test_verbose_names_the_skipped_files_as_text(self):
        self.walked({"towns\x1b[2J.csv": "town,people\nUlm,126000\n"})
        log = self.run_tool("check", ".", "--verbose").stderr
        self.assertRegex(log, r"skipped, as it is no receipt: towns\\.*\.csv")
        self.assertNotIn("\x1b", log)

    def test_own_reports_and_baselines_are_skipped(self):
        self.write("anchor.json", CLEAN["runs.json"].replace("1230.75\n", "9.5\n"))
        self.run_tool("check", "anchor.json", "--format", "json", "--claims", "--output", "report.json")
        self.run_tool("check", "anchor.json", "--format", "sarif", "--output", "scan.json")
        self.run_tool("check", "anchor.json", "--write-baseline", "known.json")
        self.assertTrue((self.dir / "known.json").exists())
        self.assertEqual(list(self.check(".")), ["anchor.json"])

    def test_whatever_reports_a_run_is_audited(self):
        files = {
            "a.json": {"latency": {"p99": 4}}, "b.json": {"elapsed_s": 1.5}, "c.json": {"samples": [1, 2]},
            "runs/d.json": {"files": {"gone.bin": "a" * 64}}, "e.json": {"failures": []}, "f.data": {"speedup": 2},
            "g.tsv": "case\tms\na\t1\n", "h.log": 'starting\n{"median": 1}\n', "i.md": '```json\n{"median": 1}\n```\n',
            "spin-lock.json": {"median": 1}, "own.json": {"schema": 1, "receipts": [{"median": 1}]},
            "zip.json": [{"level": 9, "message": "ok", "time_s": 2}],
            "j.txt.gz": gzip.compress(b'{"median": 1}'), "k.txt": '{"median": 1}'.encode("utf-16"),
        }
        self.assertEqual(sorted(self.walked(files)), sorted(files))

    def test_empty_and_cut_off_receipts_are_errors(self):
        files = {"a.json": "", "b.CSV": "", "c.jsonl": '{"t_ms": 1}\n{"t_', "d.json": '{"host": {"os": "linux", "cpu":',
                 "e.txt": '{"samples": [1, 2,', "f.csv": "case,time_ms,n\na,1,2\nb,1", "g.json": "Killed\n"}
        self.assertEqual({path: r["verdict"] for path, r in self.walked(files).items()}, dict.fromkeys(files, "unreadable"))

    def test_an_empty_payload_file_of_a_bag_is_no_damaged_receipt(self):
        report = self.walked({"bag/bagit.txt": "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
                              "bag/manifest-md5.txt": "d41d8cd98f00b204e9800998ecf8427e  data/empty.json\n", "bag/data/empty.json": ""})
        self.assertNotIn("bag/data/empty.json", report)

    def test_a_named_file_is_always_audited(self):
        self.write("package.json", {"name": "x"})
        self.assertEqual(self.check("package.json")["package.json"]["verdict"], "unchecked")
