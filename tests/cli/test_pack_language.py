"""The pack language: checks, selectors, expressions, tolerance and mistakes."""
import json
import random
import tomllib

from planting import PackScenario, statuses
from support import PROJECT, findings

RATE = """
[[check]]
id     = "derived/element-rate"
each   = "$.rows[*]"
field  = "elements_per_s"
equals = "elements / median_s"
"""


def check(**keys: object) -> str:
    return "[[check]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in ({"id": "own/rule"} | keys).items())


class PackLanguage(PackScenario):
    def under(self, pack, document):
        self.write("pack.toml", pack)
        return self.audit(document, "--rules", "pack.toml", "--select", "own" if "own/" in pack else "derived/element-rate",
                          "--select", "input")

    def outcome(self, text, heading="", **keys):
        """The status of the field `x` of a receipt that is given as text, so that its digits are as written."""
        return statuses(self.under(heading + check(field="x", **keys), text), "/x")

    def test_a_single_check_is_a_pack(self):
        rows = [{"elements": 100, "median_s": 0.25, "elements_per_s": rate} for rate in (400.0, 450.0)] + [{"elements_per_s": 1}]
        receipt = self.under(RATE, {"rows": rows})
        self.assertEqual([c["status"] for c in receipt["checks"]], ["verified", "refuted", "unverifiable"])
        self.assertEqual(receipt["checks"][2]["reason"], "`elements` is missing")
        [finding] = findings(receipt, severity="error")
        self.assertEqual((finding["stated"], finding["computed"]), (450, 400))
        self.assertEqual(finding["related"], ["/rows/1/elements", "/rows/1/median_s"])
        self.assertEqual(self.under(RATE, {"rows": [{"other": 1}]})["packs"], [])

    def test_keys_match_in_another_casing(self):
        receipt = self.under(RATE, {"Rows": [{"Elements": 100, "medianS": 0.25, "elements-per-s": 450.0}]})
        self.assertEqual(receipt["verdict"], "refuted")
        self.assertEqual(self.outcome('{"x": 1, "N": 1, "in": {"n": 2}}', equals="n"), {"unverifiable"})

    def test_match_decides_by_shape(self):
        pack = '[match]\nformat = "json"\nhas = ["$.a"]\nany = ["$.b", "$.c"]\nlacks = ["$.d"]\n' + check(holds="true")
        for keys, matches in [("ab", True), ("ac", True), ("a", False), ("b", False), ("abd", False)]:
            self.assertEqual(bool(self.under(pack, dict.fromkeys(keys, 1))["packs"]), matches, keys)

    def test_a_folder_walk_audits_what_a_pack_recognises(self):
        self.write("pack.toml", check(field="colour", equals="'red'"))
        self.write("data/a.json", {"colour": "blue"})
        self.assertEqual(self.check("data", "--rules", "pack.toml")["data/a.json"]["verdict"], "refuted")

    def test_selectors(self):
        document = {"r": [{"k": "a", "n": 1}, {"k": "b", "n": 2, "in": {"n": 3}}, {"n": None}], "p.q": 4, "b": [{"ok": False}, {"ok": True}]}
        cases = {"$.r[-1]": ["/r/2"], "$.r[1:]": ["/r/1", "/r/2"], "$.r[0,0,1].k": ["/r/0/k", "/r/1/k"], "$['p.q']": ["/p.q"],
                 "$..in..n": ["/r/1/in/n"], "$.r[?@.k != 'a' && @.n > 1]": ["/r/1"], "$.r[?(!@.k || @.in.n == 3)]": ["/r/1", "/r/2"],
                 "$.r[?@.n == null].*": ["/r/2/n"], "$.r[7]": [],
                 "$ .r\n  [?@.k\n&& @[ 'n' ]\t== 1\r\n]\n  .k \n": ["/r/0/k"],
                 "$.b[?@.ok < true]": [], "$.b[?@.ok <= true]": ["/b/1"], "$.b[?@.ok != true]": ["/b/0"]}
        pack = "".join(check(id=f"own/{i}", each=each, holds="true") for i, each in enumerate(cases))
        checks = self.under(pack, document)["checks"]
        self.assertEqual({each: [c["pointer"] for c in checks if c["rule"] == f"own/{i}"] for i, each in enumerate(cases)}, cases)

    def test_expressions(self):
        document = {"median": 2, "s": [3, 1, 2], "gap": [1, None, 3], "o": {"b": 1, "a": 2}, "big": 4000000000,
                    "rows": [{"k": "a", "d": [1, 2], "v": 1}, {"k": "b", "d": [1, 2], "v": 2}, {"k": "a", "d": [3], "v": 4}]}
        truths = [
            "median(s) == median and mean(s) == 2 and stdev(s) == 1 and variance(s) == 1 and mad(s) == 1",
            "near(pstdev(s), math.sqrt(2 / 3)) and near(geomean({2, 8}), 4) and product(s) == 6 and sum({}) == 0",
            "quantile(s, 0.25) == 1.5 and quantile(rows, 0.5, 'lower', 'v') == 2 and max(1, 5, 2) == 5 and min(o) == 1",
            "near(t_quantile(0.975, 10), 2.228139, 1e-6)",
            "sum(where(rows, {k = 'a'}), 'v') == 5 and #where(rows, {d = rows[1].d}) == 2 and #where(rows, {k = 'z'}) == 0",
            "find(filter(rows, 'v'), {k = 'b'}).v == 2 and #group(rows, 'k')[1] == 2 and #distinct(rows, 'k', 'd') == 3",
            "same(sorted(s), {1, 2, 3}) and same(map(sorted(rows, function(r) return -r.v end), 'v'), {4, 2, 1})",
            "same(flatten(rows, 'd'), {1, 2, 1, 2, 3}) and same(select('$.rows[*].d[0]'), {1, 1, 3}) and count(gap) == 2",
            "get('absent', 7) == 7 and get(it, 'o.a') == 2 and not has('o.c') and kind(o) == 'object' and type(s) == 'table'",
            "key(rows[2]) == 2 and key(parent(rows[2])) == 'rows' and join(keys(o), '') == 'ba'",
            "local t = {} for k in pairs({z = 1, b = 1, [2] = 1}) do t[#t + 1] = k end return join(t, '') == '2bz'",
            "local function median(x) return x end return median(5) == 5",
            "big * big * big > 6e28",
            "local t = {5, 3, 9, 1, 7} table.sort(t, function(a, b) return a > b end) return table.concat(t) == '97531'",
            "('k=v1, x=22'):gsub('(%w+)=(%w+)', '%2:%1') == 'v1:k, 22:x' and ('abc'):gsub('', '-') == '-a-b-c-'",
            "('f(a(b))c'):match('%b()') == '(a(b))' and ('THE (q)'):find('%f[%l]%l') == 6 and ('a.b'):find('.', 1, true) == 2",
            "('  x y '):match('^%s*(.-)%s*$') == 'x y' and ('abab'):match('(ab)%1()') == 'ab' and not ('ab'):find('^b')",
            "local n = 0 for w in ('a-1]b'):gmatch('[]a-c]+') do n = n + #w end return n == 3",
        ]
        checks = self.under("".join(check(id=f"own/{i}", holds=t) for i, t in enumerate(truths)), document)["checks"]
        self.assertEqual({truths[int(c["rule"][4:])]: c["status"] for c in checks}, dict.fromkeys(truths, "verified"))

    def test_a_missing_field_is_never_verified_or_refuted(self):
        for test in ("state ~= 'failed'", "state == 'ok'", "empty == nil", "mean(none) > 0", "file_text('../../out') == ''"):
            self.assertEqual(self.outcome('{"x": 1, "empty": null, "none": []}', holds=test), {"unverifiable"}, test)
        self.assertEqual(self.outcome('{"x": 1}', holds="false", when="state == 'ok'"), set())

    def test_rounding_is_carried_through_formulas(self):
        for formula, operands, inside, outside in [
            ("100 / t", '"t": 0.3', "399.0", "401.0"), ("a - b", '"a": 1.0, "b": 0.9', "0.199", "0.202"),
            ("math.sqrt(t ^ 2)", '"t": 2.0', "2.049", "2.052"), ("mean(s)", '"s": [1.0, 2.0]', "1.549", "1.552"),
            ("sum(map(s, function(v) return 2 * v end))", '"s": [1.0, 2.0]', "6.199", "6.202"),
            ("t == 2.0 and 3 * t or 0", '"t": 2.0', "6.14", "6.17"), ("a * b", '"a": 4000000, "b": 3000000', "12000000000000", "12000000000001"),
        ]:
            self.assertEqual(self.outcome(f'{{"x": {inside}, {operands}}}', equals=formula), {"verified"}, formula)
            self.assertEqual(self.outcome(f'{{"x": {outside}, {operands}}}', equals=formula), {"refuted"}, formula)
        self.assertEqual(self.outcome('{"x": 399.0, "t": 0.3}', "rounded = false\n", equals="100 / t"), {"refuted"})
        self.assertEqual(self.outcome('{"x": true, "a": 1.2, "b": 1.2}', equals="a < b"), {"unverifiable"})
        self.assertEqual(self.outcome('{"x": true, "a": 1.4, "b": 1.2}', equals="a < b"), {"refuted"})

    def test_honestly_rounded_rows_are_never_refuted(self):
        dice, rows = random.Random(11), []
        for _ in range(200):
            a, b, digits = [dice.uniform(1, 9) for _ in range(5)], dice.uniform(1, 9), dice.randrange(1, 5)
            centre = sum(a) / 5
            x = (sum((v - centre) ** 2 for v in a) / 4) ** 0.5 / b + sorted(a)[2]
            rows.append({"a": [round(v, digits) for v in a], "b": round(b, digits), "x": round(x, 6)})
        receipt = self.under(check(each="$[*]", field="x", equals="stdev(a) / b + median(a)"), rows)
        self.assertEqual(receipt["claims"], {"verified": 200, "refuted": 0, "unverifiable": 0})

    def test_bounds_tolerance_and_severity(self):
        self.assertEqual(self.outcome('{"x": 5}', at_least=5, at_most="2 + 3"), {"verified"})
        self.assertEqual(self.outcome('{"x": 6}', at_most=5), {"refuted"})
        self.assertEqual(self.outcome('{"x": 4}', at_least=5, severity="warning"), {"unverifiable"})
        loose = check(field="x", equals=100) + "tolerance = { relative = 0.02 }\n"
        self.assertEqual([self.under(loose, {"x": x})["claims"]["verified"] for x in (101.9, 102.2)], [1, 0])

    def test_evidence_is_traced_through_let_and_functions(self):
        pack = ("[let]\ntotal = \"sum(root.rows, 'n')\"\nown = 'twice(n)'\n[functions]\nlua = 'function twice(v) return 2 * v end'\n"
                + check(each="$.rows[*]", field="x", equals="own / total", message="{{{n}}} of {total}"))
        [finding] = findings(self.under(pack, {"rows": [{"n": 1, "x": 0.5}, {"n": 3, "x": 0.5}]}), "own/")
        self.assertEqual((finding["message"], set(finding["related"])), ("{3} of 4", {"/rows", "/rows/0/n", "/rows/1/n"}))

    def test_a_rule_definition_sets_severity_and_verdict(self):
        rule = '[[rule]]\nid = "own/rule"\nsummary = "Half done"\nseverity = "warning"\neffect = "incomplete"\n'
        self.assertEqual(self.under(rule + check(forbids="x == 1"), {"x": 1})["verdict"], "incomplete")

    def test_a_run_time_error_is_one_finding_with_the_line(self):
        pack = "[functions]\nlua = '''\nfunction f(v)\n  return v + 1\nend\n'''\n" + check(each="$[*]", field="x", equals="f(x)")
        [finding] = findings(self.under(pack, [{"x": True}, {"x": True}]), severity="error")
        self.assertEqual((finding["rule"], finding["count"]), ("input/pack-error", 2))
        self.assertIn("pack.toml:4: attempt to perform arithmetic", finding["message"])
        looped = self.under("[let]\na = 'b'\nb = 'a'\n" + check(holds="a"), {"x": 1})
        self.assertIn("in terms of itself", findings(looped, "input/pack-error")[0]["message"])

    def test_mistakes_name_the_file_and_line(self):
        self.write("receipt.json", {"x": 1})
        for pack, line, cause in [
            ("\n[[check]\n", 2, ""), ("version = 2\n", 1, "version 1"), (check(equal="1"), 3, "did you mean `equals`"),
            (check(holds="true", each="$.a["), 4, "selector"), (check(equals="1 +"), 3, "unexpected symbol"),
            (check(equals="mediam(s)"), 3, "did you mean `median`"), (check(field="x"), 1, "exactly one of"),
            (check(id="rate", holds="true"), 2, "family/name"), (check(holds="true", severity="fatal"), 4, "`severity`"),
            (check(holds="true", message="{x"), 4, "never closed"), ("[check]\n", 1, "[[check]]"),
            ("[functions]\nlua = '''\n\nfunction (\n'''\n", 4, "expected"), ("a" + ".a" * 100000 + " = 1", 1, "dots"),
        ]:
            self.write("pack.toml", pack)
            message = self.run_tool("check", "receipt.json", "--rules", "pack.toml", exit=2).stderr
            self.assertIn(f"pack.toml:{line}:", message)
            self.assertIn(cause, message)

    def test_built_in_packs_compile_and_use_documented_rules(self):
        packs = sorted((PROJECT / "rules" / "packs").rglob("*.toml"))
        self.audit({"x": 1}, *(word for pack in packs for word in ("--rules", pack)))
        listed = self.run_tool("rules", exit=0).stdout.split()
        for pack in packs:
            tables = tomllib.loads(pack.read_text())
            self.assertEqual([c["id"] for c in tables.get("check", []) if c["id"] not in listed], [], pack.name)
            self.assertTrue(all(rule["explanation"] and rule["remedy"] for rule in tables.get("rule", [])), pack.name)
