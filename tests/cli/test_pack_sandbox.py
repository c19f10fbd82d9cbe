"""A pack cannot reach the system, outlast its limits, or carry anything from one receipt to the next."""
import json

from planting import PackScenario
from support import findings


class Sandbox(PackScenario):
    def setUp(self):
        super().setUp()
        self.write("benchaudit.toml", "[thresholds]\nmax_pack_seconds = 0.1\nmax_pack_mb = 16\n")

    def pack(self, body):
        self.write("pack.toml", f"[functions]\nlua = '''\nlocal seen = 0\nfunction run()\n{body}\nend'''\n"
                                '[[check]]\nid = "own/rule"\nfield = "x"\nholds = "run()"\n')

    def outcome(self, body):
        self.pack(body)
        return self.audit({"x": 1}, "--rules", "pack.toml")

    def test_the_system_is_out_of_reach(self):
        names = ("io os load loadfile dofile require debug package coroutine pcall xpcall setmetatable getmetatable rawset "
                 "collectgarbage print next _G string.dump math.random table.move").split()
        self.assertEqual(self.outcome("return " + " and ".join(f"{name} == nil" for name in names))["claims"]["verified"], 1)

    def test_addresses_are_never_shown(self):
        self.assertEqual(self.outcome("return not (tostring({}) .. ('%s %s'):format(run, root)):find('0x')")["claims"]["verified"], 1)
        self.assertTrue(findings(self.outcome("return ('%p'):format({})"), "input/pack-error"))

    def test_files_outside_the_root_are_not_read(self):
        self.write("secret.txt", "a")
        self.write("inner/receipt.json", {"x": 1})
        (self.dir / "inner" / "link.txt").symlink_to("../secret.txt")
        for path in ("../secret.txt", "/../secret.txt", "link.txt", self.dir / "secret.txt"):
            self.pack(f"return file_text('{path}') == 'a'")
            receipt = self.check("inner", "--root", "inner", "--rules", "pack.toml")["inner/receipt.json"]
            self.assertEqual(receipt["claims"], {"verified": 0, "refuted": 0, "unverifiable": 1}, path)

    def test_limits_hold_inside_library_calls(self):
        for body, limit in [
            ("while true do end", "max_pack_seconds"),
            ("return ('a'):rep(50):find(('a*'):rep(30) .. 'b')", "max_pack_seconds"),
            ("return ('a'):rep(1e6):gsub('.-b', '')", "max_pack_seconds"),
            ("local s = ('a'):rep(4e6) while true do local t = s .. 'b' end", "max_pack_seconds"),
            ("local a, b = ('a'):rep(4e6), ('a'):rep(4e6) while a <= b do end", "max_pack_seconds"),
            ("local t = {} for i = 1, 2e5 do t[i] = -i end while true do table.sort(t) end", "max_pack_seconds"),
            ("local t = {} for i = 1, 40 do t = {t, t} end return same(t, t)", "max_pack_seconds"),
            ("return ('a'):rep(1e9)", "max_pack_mb"),
            ("local s = 'a' while true do s = s .. s end", "max_pack_mb"),
            ("local t = {} while true do t[#t + 1] = ('a'):rep(1e5) end", "max_pack_mb"),
        ]:
            if limit == "max_pack_mb":  # A slow build must not run out of time first.
                self.write("benchaudit.toml", "[thresholds]\nmax_pack_seconds = 60\nmax_pack_mb = 16\n")
            [finding] = findings(self.outcome(body), "input/pack-limit", "error")
            self.assertRegex(finding["message"], rf"pack\.toml:7: .*{limit}", body)

    def test_degenerate_calls_end_at_once(self):
        self.assertEqual(self.outcome("return (''):rep(1 << 62) == ''")["claims"]["verified"], 1)
        self.assertEqual(self.outcome("local t = {1, 2, 3, 4, 5} table.sort(t, function() return true end) return #t == 5")["claims"]["verified"], 1)
        self.assertTrue(findings(self.outcome("return map({1}, run)"), "input/pack-error"))

    def test_other_receipts_are_audited_after_a_limit(self):
        self.pack("while root.x == 1 do end return true")
        for x in (1, 2):
            self.write(f"data/{x}.json", {"x": x})
        receipts = self.check("data", "--rules", "pack.toml", "--jobs", "1", exit=1)
        self.assertEqual([receipt["verdict"] for receipt in receipts.values()], ["unreadable", "consistent"])

    def test_nothing_survives_to_the_next_receipt(self):
        for x in range(8):
            self.write(f"data/{x}.json", {"x": x})
        self.pack("seen, total = seen + 1, (total or 0) + 1 local ok = sum sum = nil return seen + total == 2 and ok")
        reports = [self.check("data", "--rules", "pack.toml", "--jobs", jobs) for jobs in (1, 4)]
        self.assertEqual(json.dumps(reports[0]), json.dumps(reports[1]))
        self.assertEqual({receipt["claims"]["verified"] for receipt in reports[0].values()}, {1})
        for body in ("string.kept = 1", "math.pi = 3", "root.x = 2"):
            self.assertTrue(findings(self.outcome(body), "input/pack-error"), body)
