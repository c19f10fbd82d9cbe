"""The numbers of Markdown pages against the receipts behind them."""
import random

from repositories import GitScenario
from support import Scenario, findings

TIMES = {"parse": 41.2713, "sort": 1312.44, "merge": 208.581, "write": 77.902}
LATER = {"parse": 52.8841, "sort": 1498.02, "merge": 251.337, "write": 80.415}
CITED = "From [the receipt](results/run.json)."


def run_of(times):
    return {"cases": [{"name": name, "median_ms": time, "max_ms": round(time * 1.37 + 2, 4)} for name, time in times.items()]}


def table(*rows):
    lines = [f"| {' | '.join(map(str, row))} |\n" for row in rows]
    return "".join([lines[0], "|---" * len(rows[0]) + "|\n", *lines[1:]])


def page(merge="208.6 ms", lead=CITED, title="Results"):
    rows = [("Parse", "41.27 ms"), ("Sort", "**1.31 s**"), ("Merge", merge), ("Write", "77.9 ms")]
    return f"# {title}\n\n{lead}\n\n" + table(("Case", "Median"), *rows)


def said(receipt):
    return [(f["rule"].removeprefix("published/"), f["severity"], f["line"]) for f in findings(receipt, "published/")]


class Pages(Scenario):
    def audit(self, text, name="README.md"):
        self.write(name, text)
        return self.check(name, "--root", ".")[name]

    def assert_bound(self, text, count, right, wrong):
        """All numbers are verified, and one that is changed is found."""
        honest = self.audit(text)
        self.assertEqual((honest["format"], said(honest), honest["claims"]["verified"]), ("markdown", [], count))
        self.assertEqual(text.count(right), 1)
        line = text[:text.index(right)].count("\n") + 1
        faulty = self.audit(text.replace(right, wrong))
        self.assertEqual(said(faulty), [("mismatch", "warning", line)])
        return findings(faulty, "published/")[0]["message"]


class Cells(Pages):
    def setUp(self):
        super().setUp()
        self.write("results/run.json", run_of(TIMES))

    def test_a_wrong_cell_is_a_warning_with_the_right_value(self):
        message = self.assert_bound(page(), 4, "208.6", "308.6")
        self.assertEqual(message, "`Median` of `Merge` is 308.6 ms, but /cases/2/median_ms in results/run.json gives 208.6 ms")

    def test_claims_say_where_each_number_is_from(self):
        check = self.audit(page())["checks"][1]
        self.assertEqual((check["pointer"], check["reason"]), ("/tables/0/1/Median", "/cases/1/median_ms in results/run.json"))

    def test_a_slip_in_the_last_digit_is_a_note(self):
        self.assertEqual(said(self.audit(page("208.7 ms"))), [("mismatch", "note", 9)])

    def test_a_wrong_unit_or_the_neighbouring_field_is_found(self):
        for cell in ("208.6 s", "287.8 ms"):
            self.assertEqual(said(self.audit(page(cell))), [("mismatch", "warning", 9)], cell)

    def test_more_that_is_wrong_is_not_quieter(self):
        text = page("308.6 ms").replace("41.27", "51.27").replace("1.31", "2.31").replace("77.9", "87.9")
        [finding] = findings(self.audit(text), "published/")
        self.assertEqual((finding["severity"], finding["count"]), ("warning", 4))

    def test_a_second_wrong_cell_does_not_hide_the_first(self):
        text = page("308.6 ms", lead="").replace("41.27", "51.27")
        self.assertEqual(said(self.audit(text)), [("mismatch", "warning", 7), ("mismatch", "warning", 9)])

    def test_cells_as_people_write_them(self):
        for cell in ("`208.6ms`", "208.6&nbsp;ms", "208.6 ms¹", "208.6 ms[^1]", "208.6 ms<sup>2</sup>", "~~300~~ 208.6 ms",
                     "🏆 *0.209 s*", "~200 ms", "208,581 µs", "208.6 ms (1.2x)", "208.6 ± 0.3 ms"):
            receipt = self.audit(page(cell))
            self.assertEqual((said(receipt), receipt["claims"]["verified"]), ([], 4), cell)

    def test_a_bound_and_a_time_in_two_units_are_not_compared(self):
        for cell in ("150+ ms", "1m 27s", "1 min 27 s"):
            receipt = self.audit(page(cell))
            self.assertEqual((said(receipt), receipt["claims"]["verified"]), ([], 3), cell)

    def test_a_file_that_explains_little_of_a_table_may_be_another_run(self):
        def wide(merge, lead):
            rows = [(name, time, 17 + i, 230 - i) for i, (name, time) in enumerate({**TIMES, "merge": merge}.items())]
            return lead + "\n\n" + table(("Case", "Median (ms)", "Files", "Lines"), *rows)

        for merge, lead, severity in ((341.907, "Our results.", "note"), (341.907, CITED, "warning"), (308.581, "Our results.", "warning")):
            self.assertEqual(said(self.audit(wide(merge, lead))), [("mismatch", severity, 7)])

    def test_a_short_number_may_have_been_rounded_twice(self):
        self.write("results/run.json", run_of({**TIMES, "merge": 11.49}))
        for cell, severity in (("12 ms", "note"), ("13 ms", "warning")):
            self.assertEqual(said(self.audit(page(cell))), [("mismatch", severity, 9)])

    def test_a_run_that_failed_is_not_the_one_quoted(self):
        self.write("results/run.json", run_of({**TIMES, "merge": 0.0}))
        for lead in (CITED, "Our results."):
            self.assertEqual(said(self.audit(page(lead=lead))), [("mismatch", "note", 9)])

    def test_a_word_may_carry_the_sign(self):
        self.write("results/run.json", {"cases": [{"name": n, "gain_percent": g} for n, g in (("sort", 3.19), ("scan", 7.42), ("join", -1.83))]})
        for cell, count in (("1.83% slower", 0), ("1.83% faster", 1)):
            rows = table(("Case", "Gain"), ("sort", "3.19% faster"), ("scan", "7.42% faster"), ("join", cell))
            self.assertEqual(len(said(self.audit(CITED + "\n\n" + rows))), count, cell)

    def test_a_range_may_end_at_the_value_and_a_factor_is_no_time(self):
        for cell in ("190.2-208.6 ms",  "3.8x real time"):
            self.assertEqual(said(self.audit(page(cell))), [], cell)
        self.assertEqual(said(self.audit(page("150.2-168.6 ms"))), [("mismatch", "warning", 9)])

    def test_slower_turns_a_speedup_round(self):
        speedups = {"parse": 4.127, "sort": 13.12, "merge": 0.25, "write": 7.79}
        self.write("results/run.json", {"cases": [{"name": name, "speedup": x} for name, x in speedups.items()]})
        for cell, expected in (("4.0x slower", []), ("4.0x faster", [("mismatch", "warning", 7)])):
            rows = [(name, cell if x < 1 else f"{x}x faster") for name, x in speedups.items()]
            self.assertEqual(said(self.audit(CITED + "\n\n" + table(("Case", "Speedup"), *rows))), expected)

    def test_decimal_commas(self):
        text = CITED + "\n\n" + table(("Caso", "Mediana (ms)"), ("parse", "41,27"), ("sort", "1.312,44"), ("merge", "208,58"))
        self.assertIn("gives 1.312,44", self.assert_bound(text, 3, "1.312,44", "2.312,44"))

    def test_a_page_as_people_save_it(self):
        text = page("308.6 ms")
        for saved in (text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16")):
            self.assertEqual(said(self.audit(saved)), [("mismatch", "warning", 9)])
        [finding] = findings(self.audit(text.replace(").\n\n", ").\n")), "published/")
        self.assertEqual((finding["line"], finding["column"]), (8, 11))

    def test_one_dash_may_underline_a_header(self):
        [finding] = findings(self.audit(page("308.6 ms").replace("|---|---|", "|-|-:|")), "published/")
        self.assertEqual((finding["line"], finding["column"]), (9, 11))

    def test_a_table_in_a_code_block_is_an_example(self):
        self.write("README.md", f"```\n{page('308.6 ms')}```\n")
        self.assertNotIn("README.md", self.check())

    def test_values_alone_bind_nothing(self):
        self.write("README.md", CITED + "\n\n" + table(("Fruit", "Median"), *zip(("fig", "pear", "plum"), TIMES.values())))
        self.assertNotIn("README.md", self.check())

    def test_a_row_that_the_receipt_lacks_is_no_claim(self):
        receipt = self.audit(page() + "| Sort, reversed | 2.48 s |\n| Scan | 5.1 ms |\n")
        self.assertEqual((said(receipt), len(receipt["checks"])), ([], 4))

    def test_a_cited_file_that_is_gone(self):
        text = page(lead=CITED + " See [the rest](results/more.csv) and [theirs](https://example.invalid/a.csv).")
        self.assertEqual(said(self.audit(text)), [("missing-file", "warning", 3)])

    def test_a_copied_page_keeps_the_links_of_its_first_place(self):
        self.assertEqual(said(self.audit(page(), "site/copy.md")), [])


class Shapes(Pages):
    def test_each_anchor(self):
        self.write("bench/out/run.json", run_of(TIMES))
        self.write("bench/README.md", "How we measure.\n")
        for name, lead in [("docs/a.md", "See `bench/out/run.json`."), ("docs/b.md", "See [the runs](../bench/out)."),
                           ("docs/c.md", "See [how](../bench/README.md)."), ("bench/d.md", ""), ("bench/out/run.md", "")]:
            self.assertEqual(said(self.audit(page("308.6 ms", lead), name)), [("mismatch", "warning", 9)], name)

    def test_reworded_labels_in_two_columns(self):
        self.write("q.csv", "dataset,method,recall\nscifact,ann_hnsw,0.78331\nscifact,exact_dense,0.79125\n"
                            "longbench,ann_hnsw,0.61248\nlongbench,exact_dense,0.64467\n")
        text = table(("Data", "Method", "Recall"), ("SciFact", "HNSW ANN", "78.33%"), ("", "Exact dense", "79.13%"),
                     ("LongBench", "HNSW ANN", "61.25%"), ("", "Exact dense", "64.47%"))
        self.assert_bound(text, 4, "61.25", "71.25")

    def test_the_column_chooses_among_rows_of_one_label(self):
        rows = [f"{name},{path},{time * factor * 1e6}" for name, time in TIMES.items() for path, factor in (("r", 1), ("w", 3.1))]
        self.write("rates.csv", "\n".join(["bench,path,msgs_per_sec", *rows, ""]))
        text = table(("Bench", "In", "Out"), *((name, f"{time:.2f}", f"{time * 3.1:.2f}") for name, time in TIMES.items()))
        self.assert_bound(text, 8, "646.60", "746.60")

    def test_a_transposed_table(self):
        self.write("http.json", {"native": {"p99_us": 105.113, "rps": 12389.2}, "jvm": {"p99_us": 237.71, "rps": 6576.4}})
        text = table(("Metric", "Native", "JVM"), ("Throughput (req/s)", "12,389", "6,576"), ("p99 (µs)", "105.11", "237.7"))
        self.assert_bound(text, 4, "105.11", "205.11")

    def test_rows_that_name_fields(self):
        self.write("run.json", {"load_s": 3.1416, "peak_memory_bytes": 1987654321, "hit_rate": 0.87342})
        text = table(("Metric", "Value"), ("Load time", "3.14 s"), ("Peak memory", "1.85 GiB"), ("Hit rate", "87.3%"))
        self.assert_bound(text, 3, "1.85", "2.85")

    def test_one_file_for_each_row(self):
        for version, factor in (("old", 2.2), ("new", 1)):
            for cores, time in zip((1, 2, 4, 8), TIMES.values()):
                self.write(f"runs/{version}_c{cores}.json", {"wall_s": round(time * factor, 4)})
        self.assert_bound(table(("Cores", "Wall"), (1, "41.3 s"), (2, "1,312 s"), (4, "209 s"), (8, "77.9 s")), 4, "209", "309")

    def test_statistics_of_raw_rows(self):
        rows = [f"{name},{run},{time + step}" for name, time in TIMES.items() for run, step in enumerate((0, 1.5, 9))]
        self.write("raw.csv", "\n".join(["case,run,elapsed_ms", *rows, ""]))
        text = table(("Case", "p50", "mean"), *((name, f"{time + 1.5:.2f}", f"{time + 3.5:.2f}") for name, time in TIMES.items()))
        self.assertIn("the mean of 3 values", self.assert_bound(text, 8, "212.08", "312.08"))

    def test_ratios_of_bound_columns(self):
        self.write("run.json", [{"name": name, "old_ms": LATER[name], "new_ms": time} for name, time in TIMES.items()])
        text = table(("Case", "Base", "Ours", "Gain"), *((n, f"{LATER[n]:.1f}", f"{t:.1f}", f"{LATER[n] / t:.2f}x") for n, t in TIMES.items()))
        self.assertIn("`Base` / `Ours` gives 1.28x", self.assert_bound(text, 12, "1.28x", "2.28x"))
        self.assert_bound(text, 12, "251.3", "351.3")

    def test_a_ratio_in_millions(self):
        self.write("run.json", [{"name": name, "old_s": LATER[name], "new_us": time / 100} for name, time in TIMES.items()])
        text = table(("Case", "Old", "New", "Gain"), *((n, f"{LATER[n]:.1f} s", f"{t / 100:.3f} us", f"{100 * LATER[n] / t:.1f}M×") for n, t in TIMES.items()))
        self.assertIn("gives 128.1Mx", self.assert_bound(text, 12, "128.1M", "228.1M"))

    def test_a_ratio_of_binary_sizes(self):
        sizes = {"parse": (1_795_162, 1_028_403), "sort": (5_976_883, 4_872_025), "merge": (58_615_398, 35_364_812), "write": (9_428_800, 7_115_007)}
        self.write("run.json", [{"name": name, "plain_bytes": a, "packed_bytes": b} for name, (a, b) in sizes.items()])

        def shown(size):
            return f"{size / 2**20:.2f} MB" if size > 2**20 else f"{size / 2**10:.1f} KB"
        text = table(("Case", "Plain", "Packed", "Saved"), *((n, shown(a), shown(b), f"{1 - b / a:.1%}") for n, (a, b) in sizes.items()))
        self.assert_bound(text, 12, "42.7%", "47.7%")

    def test_small_counts_fit_no_formula_by_their_rounding(self):
        counts = {f"suite {letter}{letter}": (5, 5) for letter in "abcdefghijkl"} | {"suite mm": (4, 5), "suite nn": (10, 10)}
        self.write("run.json", [{"name": name, "passed": passed} for name, (passed, _) in counts.items()])
        text = "From [the run](run.json).\n\n" + table(("Suite", "Passed", "Rate"), *((n, f"{a}/{b}", f"{a / b:.0%}") for n, (a, b) in counts.items()))
        self.assertEqual(said(self.audit(text)), [])
        self.assertIn("mismatch", [finding[0] for finding in said(self.audit(text.replace("4/5", "2/5")))])

    def test_a_label_that_is_also_the_number_of_a_repetition(self):
        rates = {1: (81.37, 97.92, 84.11), 2: (151.28, 166.41, 149.73), 4: (263.55, 270.18, 281.96), 8: (402.64, 415.09, 391.87)}
        self.write("run.csv", "threads,rep,rate_tps\n" + "".join(f"{n},{i},{rate}\n" for n, some in rates.items() for i, rate in enumerate(some)))
        text = "From [the runs](run.csv).\n\n" + table(("Threads", "Mean rate"), *((n, f"{sum(some) / 3:.2f}") for n, some in rates.items()))
        self.assertEqual(said(self.audit(text)), [])
        self.assertEqual([finding[0] for finding in said(self.audit(text.replace("87.80", "77.80")))], ["mismatch"])

    def test_a_dead_link_beside_a_table_of_sentences(self):
        for remark, expected in (("Done", ["missing-file"]), ("The reader and the writer agree on each field. " * 20, [])):
            text = "See [the list](fields.json).\n\n" + table(("Step", "Days", "State"), ("Read", 12, remark), ("Write", 31, remark))
            self.write("run.json", run_of(TIMES))
            self.assertEqual([finding[0] for finding in said(self.audit(text))], expected)

    def test_a_row_from_another_run_is_a_note(self):
        self.write("results/run.json", run_of(TIMES))
        self.write("results/rerun.json", run_of(LATER))
        self.assertEqual(said(self.audit(page("251.3 ms"))), [("mismatch", "note", 9)])

    def test_invented_numbers_are_not_bound(self):
        draw = random.Random(7)
        names = [f"case {letter}{letter}" for letter in "abcdef"]
        for run in range(12):
            self.write(f"runs/{run}.json", [{"name": n, **{f"m{k}_ms": round(draw.uniform(1, 99), 3) for k in range(20)}} for n in names])
        for number in range(20):
            self.write(f"{number}.md", table(("Case", "A", "B"), *((n, *(f"{draw.uniform(1, 99):.1f}" for _ in "ab")) for n in names)))
        self.assertEqual([path for path in self.check() if path.endswith(".md")], [])

    def test_the_source_among_many_like_files(self):
        draw = random.Random(3)
        for run in range(40):
            self.write(f"runs/{run}.json", run_of({name: round(time * draw.uniform(0.5, 2), 3) for name, time in TIMES.items()}))
        self.write("runs/z.json", run_of(TIMES))
        self.assertIn("runs/z.json", self.assert_bound(page(lead=""), 4, "208.6", "308.6"))

    def test_rows_that_name_one_half_of_a_key_and_columns_the_other(self):
        self.write("run.json", {f"{level}_{name}_ms": round(time * factor, 4) for name, time in TIMES.items()
                                for level, factor in (("mean", 1), ("p99", 3.1))})
        text = table(("Step", "Mean", "p99"), *((name, f"{time:.2f} ms", f"{time * 3.1:.2f} ms") for name, time in TIMES.items()))
        self.assert_bound(text, 8, "646.60", "746.60")

    def test_a_remark_after_each_label(self):
        self.write("run.json", run_of(TIMES))
        text = table(("Case", "Median"), *((f"{name} ({remark})", f"{time:.2f} ms") for (name, time), remark in zip(
            TIMES.items(), ("cold page cache", "already half ordered", "eight way tournament", "without any flush"))))
        self.assert_bound(text, 4, "208.58", "308.58")

    def test_a_cell_with_a_gap_between_its_slashes(self):
        self.write("run.json", run_of(TIMES))
        rows = [(name, f"{time:.2f} / {time * 1.37 + 2:.2f}") for name, time in TIMES.items() if name != "merge"]
        self.assert_bound(table(("Case", "Median / max (ms)"), *rows, ("merge", "— / 287.76")), 7, "287.76", "387.76")

    def test_a_ratio_to_a_baseline_that_has_no_receipt(self):
        self.write("run.json", run_of(TIMES))
        text = table(("Case", "Theirs", "Median", "Gain"), *((n, f"{LATER[n]:.1f}", f"{t:.2f}", f"{LATER[n] / t:.2f}x") for n, t in TIMES.items()))
        self.assert_bound(text, 8, "1.28x", "2.28x")

    def test_a_search_that_is_cut_short_says_so(self):
        for run in range(3):
            self.write(f"runs/{run}.json", {"unrelated_ms": run + 0.5})
        self.write("benchaudit.toml", "[thresholds]\nmax_page_files = 2\n")
        self.assertEqual(said(self.audit(page(lead="See [the runs](runs)."))), [("search-limit", "note", 5)])


class HonestPages(Pages):
    """Words that lead to a value which the page never meant."""

    def assert_quiet(self, text):
        self.write("README.md", text)
        self.write("unrelated.json", {"samples_ms": [1.5, 2.5, 3.5], "median_ms": 2.5})
        self.assertEqual([line for receipt in self.check().values() for line in said(receipt)], [])

    def test_a_model_of_another_size(self):
        sizes = {"tiny-1b": 412.731, "small-4b": 233.118, "base-8b": 141.907, "large-32b": 38.2264}
        self.write("run.json", [{"model": name, "tokens_per_s": rate} for name, rate in sizes.items()])
        self.assert_quiet(table(("Model", "Tokens/s"), ("tiny-1b", 412.7), ("small-4b", 233.1), ("base-8b", 141.9), ("large-70b", 17.4)))

    def test_a_limit_that_is_also_a_count_of_some_row(self):
        self.write("README.json", [{"rate": rate, "peak": peak, "output_tps": tps} for rate, peak, tps in ((0.1, 5, 48.2), (0.5, 10, 228.4), (1, 35, 452.3))])
        self.assert_quiet(table(("Latency under", "Output TPS"), ("5 s", 452), ("10 s", 452)))

    def test_a_header_that_is_a_part_of_another_key(self):
        self.write("README.json", [{"name": name, "wall_decode_ms": time * 1.2, "engine_ms": time} for name, time in (("a", 40.66), ("b", 37.64))])
        self.assert_quiet(table(("Model", "Decode"), ("a", "40.7 ms"), ("b", "37.6 ms")))

    def test_a_mean_that_leaves_out_a_failed_run(self):
        rows = [f"{name},{time + step}" for name, time in TIMES.items() for step in (0, 1.5, 9)]
        self.write("raw.csv", "\n".join(["case,elapsed_ms", *rows, "merge,0.0", ""]))
        self.assert_quiet(table(("Case", "Mean"), *((name, f"{time + 3.5:.2f}") for name, time in TIMES.items())))

    def test_a_cell_that_gives_the_value_in_brackets(self):
        self.write("run.json", [{"name": name, "messages": int(time * 1000)} for name, time in TIMES.items()])
        rows = [(name, f"{int(time * 1000):,}") for name, time in TIMES.items() if name != "merge"]
        self.assert_quiet(table(("Case", "Messages"), *rows, ("merge", "800 passes (208,581)")))


class Links(Pages):
    def setUp(self):
        super().setUp()
        self.write("results/run.json", run_of(TIMES))

    def test_a_linked_table(self):
        lead = "<!-- benchaudit: results/run.json -->"
        self.assertEqual(self.audit(page(lead=lead))["claims"]["verified"], 4)
        receipt = self.audit(page("208.7 ms", lead).replace("-->\n", "-->"))
        self.assertEqual((said(receipt), receipt["verdict"]), ([("mismatch", "error", 8)], "refuted"))

    def test_a_linked_table_lists_what_it_could_not_check(self):
        receipt = self.audit(page(lead="<!-- benchaudit: results/run.json -->") + "| Scan | 5.1 ms |\n")
        self.assertEqual((said(receipt), receipt["claims"]), ([], {"verified": 4, "refuted": 0, "unverifiable": 1}))

    def test_a_selector_picks_the_part_of_the_file(self):
        self.write("both.json", {"before": run_of(TIMES), "after": run_of(LATER)})
        self.assertEqual(said(self.audit(page(lead="<!-- benchaudit: both.json $.before -->"))), [])
        self.assertEqual(self.audit(page(lead="<!-- benchaudit: both.json $.after -->"))["claims"]["refuted"], 4)

    def test_a_number_in_a_sentence(self):
        sentence = "On 8 cores a sort takes **{}** <!-- benchaudit: /results/run.json $.cases[?@.name=='sort'].median_ms --> at most.\n"
        self.assertEqual(self.audit(sentence.format("1.3 seconds"), "docs/a.md")["claims"]["verified"], 1)
        self.assertEqual(said(self.audit(sentence.format("1.1 seconds"), "docs/a.md")), [("mismatch", "error", 1)])

    def test_a_link_that_checks_nothing_is_an_error(self):
        for text, cause in [(page(lead="<!-- benchaudit: gone.json -->"), "does not exist"),
                            (page(lead="<!-- benchaudit: ../run.json -->"), "no path inside"),
                            (page(lead="<!-- benchaudit: results/run.json $.none -->"), "selects nothing"),
                            (page(lead="<!-- benchaudit: results/run.json $[ -->"), "malformed"),
                            ("<!-- benchaudit: results/run.json -->\n" + table(("A", "B"), ("fig", 1), ("pear", 2)), "no row"),
                            ("It takes 3 ms <!-- benchaudit: results/run.json -->\n", "8 numbers"),
                            ("It is fast <!-- benchaudit: results/run.json -->\n", "follows no number"),
                            ("It takes 3 MB <!-- benchaudit: results/run.json $.cases[0].max_ms -->\n", "converted"),
                            ("<!-- benchaudit: results/run.json -->\n\nIt takes 3 ms.\n", "stands neither")]:
            [finding] = findings(self.audit(text), "published/link", "error")
            self.assertIn(cause, finding["message"])


class OnlyRecord(Pages):
    def test_a_named_table_is_a_receipt(self):
        self.write("bench.md", table(("test", "min", "median", "t/s"), ("pp", "950 ms", "1.2 s", "81.5 ± 0.4"), ("tg", "4 s", "2 s", "9.1 ± 0.2")))
        self.write("other.json", run_of(TIMES))
        self.assertNotIn("bench.md", self.check())
        receipt = self.check("bench.md")["bench.md"]
        self.assertEqual(receipt["format"], "markdown-table")
        self.assertEqual({f["line"] for f in findings(receipt, "stats/")}, {4})


class History(GitScenario):
    def measure_again(self, text, name="README.md"):
        self.commit("Measure", {name: text, "results/run.json": run_of(TIMES)})
        self.commit("Describe", {"results/run.json": {"cpu": "x", **run_of(TIMES)}})
        return self.commit("Measure again", {"results/run.json": run_of(LATER)})

    def test_a_stale_table_is_one_warning(self):
        commit = self.measure_again(page(lead=""))
        self.commit("Reword", {"README.md": page(lead="Medians.")})
        receipt = self.audit(path="README.md")
        [finding] = receipt["findings"]
        self.assertEqual((finding["rule"], finding["severity"], finding["line"]), ("published/stale", "warning", 7))
        self.assertEqual([other["line"] for other in finding["others"]], [8, 9, 10])
        self.assertIn(commit[:12], finding["message"])
        self.assertEqual([check["reason"].split("gives ")[1] for check in receipt["checks"]], ["52.88 ms", "1.50 s", "251.3 ms", "80.4 ms"])

    def test_a_page_that_says_it_is_old_gets_a_note(self):
        pages = {"CHANGELOG.md": page(), "a.md": page(title="Run of 2024-05-01"), "b.md": page(lead="At commit 1a2b3c4:"),
                 "README.md": page(lead="The previous release:"), "adr.md": page(lead="Date: 2024-05-01\n\n## Measurements")}
        self.commit("Write", pages)
        self.measure_again(page(lead="Generated on 2024-05-01\n\n## Measurements"), "c.md")
        self.assertEqual({name: said(receipt)[0][1] for name, receipt in self.check().items() if name.endswith(".md")},
                         {**dict.fromkeys(pages, "note"), "c.md": "warning"})

    def test_the_commit_that_wrote_the_table_is_found_among_many(self):
        self.commit("Begin", {"README.md": "# Speed\n", "results/run.json": run_of(LATER)})
        self.measure_again(page(lead=""))
        for i in range(5):
            self.commit("Reword", {"README.md": page(lead="Medians" + "." * i), "results/run.json": {"cpu": f"x{i}", **run_of(LATER)}})
        self.assertEqual([f["rule"] for f in self.audit(path="README.md")["findings"]], ["published/stale"])

    def test_the_page_of_a_numbered_step_is_dated(self):
        pages = {"phase3-results.md": "note", "sprint_12.md": "note", "two-phase.md": "warning", "int8.md": "warning"}
        self.commit("Write", dict.fromkeys(pages, page()))
        self.measure_again(page())
        self.assertEqual({name: said(receipt)[0][1] for name, receipt in self.check().items() if name in pages}, pages)

    def test_a_label_that_fits_two_rows_is_not_stale_while_one_has_the_number(self):
        def run(there, back):
            pairs = [("red", "blue", there), ("blue", "red", back), *((name, "oak", time) for name, time in TIMES.items())]
            return {"rows": [{"solver": a, "input": b, "max_ms": time} for a, b, time in pairs]}
        text = CITED + "\n\n" + table(("Solver", "Input", "Max (ms)"), ("red", "blue", 2.3), *((name, "oak", time) for name, time in TIMES.items()))
        self.commit("Measure", {"README.md": text, "results/run.json": run(2.9, 2.31)})
        for there, expected in ((2.32, []), (2.9, [("stale", "warning", 5)])):
            self.commit("Measure again", {"results/run.json": run(there, 2.6)})
            self.assertEqual(said(self.audit(path="README.md")), expected)

    def test_stale_statistics_of_raw_rows(self):
        def raw(times):
            return "case,elapsed_ms\n" + "".join(f"{name},{time + step}\n" for name, time in times.items() for step in (0, 1.5, 9))
        text = table(("Case", "Mean"), *((name, f"{time + 3.5:.2f}") for name, time in TIMES.items()))
        self.commit("Measure", {"README.md": text, "raw.csv": raw(TIMES)})
        self.commit("Measure again", {"raw.csv": raw(LATER)})
        self.assertEqual(said(self.audit(path="README.md")), [("stale", "warning", 3)])

    def test_a_stale_linked_table_is_an_error(self):
        self.measure_again(page(lead="<!-- benchaudit: results/run.json -->"))
        self.assertEqual(said(self.audit(path="README.md")), [("stale", "error", 7)])

    def test_before_and_after_is_not_stale(self):
        self.measure_again(CITED + "\n\n" + table(("Case", "v1", "v2"), *((name, TIMES[name], LATER[name]) for name in TIMES)))
        self.assertEqual(said(self.audit(path="README.md")), [])

    def test_a_change_audits_the_pages_that_it_affects(self):
        self.commit("Measure", {"README.md": page(lead=""), "results/run.json": run_of(TIMES), "results/other.json": {"a": 1}})
        self.write("results/other.json", {"samples_ms": [1.5, 2.5, 3.5], "median_ms": 2.5})
        self.assertNotIn("README.md", self.check("--changed", "main"))
        self.write("results/run.json", run_of(LATER))
        [finding] = self.check("--changed", "main")["README.md"]["findings"]
        self.assertIn("since an uncommitted edit", finding["message"])
        self.git("checkout", ".")
        self.write("README.md", page("308.6 ms", ""))
        self.assertEqual(said(self.check("--changed", "main")["README.md"]), [("mismatch", "warning", 9)])


class WorthMending(GitScenario):
    def said_of(self, text):
        self.write("README.md", text)
        return [severity for _, severity, _ in said(self.audit(path="README.md"))]

    def test_a_table_that_has_hardly_moved(self):
        self.commit("Measure", {"README.md": page(), "results/run.json": run_of(TIMES)})
        for factor, severity in ((1.01, "note"), (1.03, "warning")):
            self.commit("Measure again", {"results/run.json": run_of({name: time * factor for name, time in TIMES.items()})})
            self.assertEqual(self.said_of(page()), [severity])

    def test_a_zero_is_printed_for_none(self):
        self.write("results/run.json", run_of(TIMES))
        self.assertEqual([self.said_of(page(cell)) for cell in ("341.9 ms", "0.0 ms")], [["warning"], ["note"]])

    def test_a_row_that_stands_for_several_records(self):
        run = run_of(TIMES)
        run["cases"].append({"name": "merge", "median_ms": 251.337, "max_ms": 301.5})
        self.write("results/run.json", run)
        self.assertNotIn("warning", self.said_of(page("229.9 ms")))
        self.assertEqual(self.said_of(page("108.6 ms")), ["warning"])

    def test_shares_of_nothing_show_no_formula(self):
        times = {**TIMES, **{f"{name} again": time for name, time in LATER.items()}}
        self.write("results/run.json", run_of(times))
        rows = [(name, f"{time:.2f}", 0, "91.2%" if name == "write" else "100.0%") for name, time in times.items()]
        self.assertEqual(self.said_of(CITED + "\n\n" + table(("Case", "Median (ms)", "Stale", "Delivered"), *rows)), [])

    def test_one_in_a_large_count(self):
        for size, severity in ((402_626, "note"), (254, "warning")):
            counts = {"parse": 113_948, "sort": 677_260, "merge": size, "write": 474_014}
            self.write("results/run.json", {"cases": [{"name": name, "token_count": count} for name, count in counts.items()]})
            rows = {**counts, "merge": size - 1}.items()
            self.assertEqual(self.said_of(CITED + "\n\n" + table(("Case", "Token count"), *rows)), [severity])
