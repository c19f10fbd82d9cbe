"""If the full audit after a change has a new error, `--changed` has it too."""
import json
import os
import random
import re
import shutil
import subprocess

from repositories import GitScenario, measured, sha256
from support import findings

WAIVER = '[[waiver]]\nrule = "stats/median"\npath = "old/waived.json"\nreason = "Kept as it was published"\n'
PACK = """[match]
has = ["$.budget_of"]
[[check]]
id = "budget/limit"
field = "median_ms"
holds = "median_ms <= file('/far/away/' .. budget_of .. '.json').limit_ms"
"""


def errors(receipts):
    return {(path, f["rule"], f["pointer"]) for path, receipt in receipts.items() for f in findings(receipt, severity="error")}


def pair(raw, summary, level):
    times = [level + fraction for fraction in (0.113, 0.427, 0.238, 0.351, 0.589, 0.172, 0.466)]
    return {raw: "".join(f'{{"time_ms":{time:.3f}}}\n' for time in times),
            summary: (f'{{"min_time_ms":{level}.113,"p25_time_ms":{level}.205,'
                      f'"median_time_ms":{level}.351,"max_time_ms":{level}.589}}\n')}


class RandomEdits(GitScenario):
    ROUNDS = 40

    def make_archive(self):
        files = {"old/waived.json": measured(9.5), "old/known.json": measured(8.5), "old/excluded.json": measured(7.5),
                 "store/v1/kernel.bin": "kernel 1\n", "store/notes.log": "notes 1\n", "sealed/deep/down/here/run.json": measured(),
                 "linked/run.json": measured(sha256={"latest/kernel.bin": sha256("kernel 1\n"), "run.log": sha256("notes 1\n")}),
                 "listed/a/b/c/1.log": "log 1\n", "listed/2.log": "log 2\n",
                 "listed/SHA256SUMS": sha256("log 1\n") + "  a/b/c/1.log\n" + sha256("log 2\n") + "  2.log\n"}
        for level in range(10, 30):
            files |= pair(f"flat/k{level}-raw.jsonl", f"flat/k{level}-summary.json", level)
            files |= pair(f"runs/{level}/raw.jsonl", f"runs/{level}/summary.json", level)
        for name, content in files.items():
            self.write(name, content)
        (self.dir / "linked/latest").symlink_to("../store/current")
        (self.dir / "store/current").symlink_to("v1")
        (self.dir / "linked/run.log").symlink_to("../store/notes.log")
        self.run_tool("seal", "sealed", exit=0)
        self.run_tool("check", "old/known.json", "--write-baseline", "known.baseline")
        self.commit("Archive", {"benchaudit.toml": f'baseline = "known.baseline"\nexclude = ["old/excluded.json"]\n{WAIVER}'})

    def edit(self, chance):
        folder = chance.choice(["flat", "flat", "runs", "runs", "store", "listed", "sealed", "linked", "."])
        names = self.git("ls-files", folder).splitlines() if folder != "." else ["benchaudit.toml"]
        path = self.dir / chance.choice(names)
        kind = chance.choice(["number", "number", "line", "delete", "rename", "copy"])
        if not path.is_file() or kind == "delete":
            path.unlink(missing_ok=True)
        elif folder == ".":
            path.write_text(chance.choice([path.read_text().replace(WAIVER, ""), path.read_text().partition("\n")[2],
                                           re.sub("exclude.*", "", path.read_text())]))
        elif kind == "rename":
            path.rename(path.with_name("moved-" + path.name))
        elif kind == "copy":
            shutil.copy(path, path.with_name("more-" + path.name))
        elif kind == "line":
            path.write_text(path.read_text().partition("\n")[2])
        else:
            path.write_text(re.sub(r"\d\.589|1$", "9.999", path.read_text(), count=1, flags=re.MULTILINE))

    def test_no_new_error_is_missed(self):
        self.make_archive()
        self.assertEqual(errors(self.check()), set())
        broken = set()
        for seed in range(self.ROUNDS):
            chance = random.Random(seed)
            for _ in range(chance.choice([1, 2, 3])):
                self.edit(chance)
            with self.subTest(seed=seed, change=self.git("status", "--short")):
                new = errors(self.check())
                self.assertLessEqual(new, errors(self.check("--changed", "main")))
                broken |= {path.partition("/")[0] for path, _, _ in new}
            self.git("reset", "-q", "--hard")
            self.git("clean", "-qfd")
        self.assertEqual(broken, {"flat", "runs", "linked", "listed", "sealed", "old"})


class Setup(GitScenario):
    def test_a_removed_waiver_brings_up_only_its_own_finding(self):
        self.commit("Start", {"old/waived.json": measured(9.5), "old/other.json": measured(8.5), "benchaudit.toml": WAIVER})
        self.write("benchaudit.toml", "")
        self.assertEqual(errors(self.check("--changed", "main", exit=1)), {("old/waived.json", "stats/median", "/median_ms")})
        for shard in (1, 2):
            self.run_tool("check", "--changed", "main", "--shard", f"{shard}/2", "--format", "json", "--output", self.outside / f"{shard}.json")
        self.assertIn("old/waived.json", self.run_tool("merge", self.outside / "1.json", self.outside / "2.json", exit=1).stdout)

    def test_a_new_waiver_does_not_excuse_its_own_change(self):
        self.commit("Start", {"old/waived.json": measured()})
        self.write("old/waived.json", measured(9.5))
        self.write("benchaudit.toml", WAIVER)
        self.assertEqual(len(findings(self.check("--changed", "main", exit=1)["old/waived.json"], "stats/median")), 1)

    def test_broken_settings_packs_and_baselines(self):
        self.write("run.json", measured())
        self.run_tool("check", "--write-baseline", "known.baseline", exit=0)
        self.commit("Start", {"benchaudit.toml": 'rules = ["packs"]\nbaseline = "known.baseline"\n', "packs/budget.toml": PACK})
        for name in ("benchaudit.toml", "packs/budget.toml", "packs/new.toml", "known.baseline"):
            self.write(name, "ignore = [")
            self.assertIn(name, self.run_tool("check", "--changed", "main", exit=2).stderr)
            self.git("reset", "-q", "--hard")
            self.git("clean", "-qfd")

    def test_a_file_that_a_pack_reads_from_afar(self):
        self.commit("Start", {"benchaudit.toml": 'rules = ["budget.toml"]\n', "budget.toml": PACK,
                              "far/away/parse.json": {"limit_ms": 3}, "a/b/run.json": measured(budget_of="parse")})
        self.write("far/away/parse.json", {"limit_ms": 2})
        self.assertEqual(errors(self.check("--changed", "main")), {("a/b/run.json", "budget/limit", "/median_ms")})

    def test_a_receipt_cannot_opt_out(self):
        self.commit("Start", {"run.json": measured(), "book.json": measured(nbformat=4)})
        self.write("run.json", measured(9.5, nbformat=4))
        self.write("book.json", measured(9.5, nbformat=4))
        self.assertEqual(list(self.check("--changed", "main", exit=1)), ["run.json"])

    def test_a_new_file_that_is_no_receipt_stays_out(self):
        self.commit("Start", {"run.json": measured()})
        self.write("package.json", {"name": "app", "version": "1.0.0"})
        self.write("audit.json", self.run_tool("check", "run.json", "--format", "json").stdout)
        self.assertEqual(self.check("--changed", "main", exit=0), {})

    def sign(self, public):
        private = self.outside / "private.pem"
        subprocess.run(["openssl", "genpkey", "-algorithm", "ed25519", "-out", private], check=True)
        self.write(public, subprocess.run(["openssl", "pkey", "-in", private, "-pubout"], check=True, capture_output=True).stdout)
        self.run_tool("seal", "bundle", "--key", private, "--force", exit=0)

    def test_a_key_in_the_repository_is_read_from_the_base(self):
        self.commit("Start", {"bundle/run.json": measured(), ".gitignore": "ignored.pem\n"})
        self.sign("keys/public.pem")
        self.commit("Seal")
        self.write("bundle/added.log", "text")
        self.sign("keys/public.pem")
        changed = ("check", "bundle", "--changed", "main", "--key")
        self.assertIn("manifest/signature", self.run_tool(*changed, "keys/public.pem", exit=1).stdout)
        (self.dir / "keys").rename(self.dir / "new")
        (self.dir / "keys").symlink_to("new")
        self.run_tool(*changed, "keys/public.pem", exit=1)
        self.assertIn("not in the base", self.run_tool(*changed, "new/public.pem", exit=2).stderr)
        for own in (self.dir / "ignored.pem", self.outside / "public.pem"):
            shutil.copy(self.dir / "new/public.pem", own)
            self.run_tool(*changed, own, exit=0)


class WhereGitWorks(GitScenario):
    def setUp(self):
        super().setUp()
        self.commit("Start", {"results/a.json": measured(), "results/b.json": measured(8.5), ".gitignore": "scratch\n",
                              "src/k.c": "one", "results/pins.json": measured(source_sha256={"src/k.c": sha256("one")})})

    def assert_sees_the_change(self, base="main"):
        self.write("results/a.json", measured(9.5))
        self.write("results/new.json", measured())
        self.write("results/scratch/ignored.json", measured())
        self.assertEqual(list(self.check("--changed", base, exit=1)), ["results/a.json", "results/new.json"])

    def test_a_split_index(self):
        self.git("update-index", "--split-index")
        self.assert_sees_the_change()
        self.run_tool("seal", "results", "--force", exit=0)

    def test_a_sparse_index(self):
        self.git("sparse-checkout", "set", "--sparse-index", "results")
        self.assert_sees_the_change()

    def test_an_index_without_a_checksum(self):
        self.git("update-index", "--index-version", "4")
        index = self.dir / ".git/index"
        index.write_bytes(index.read_bytes()[:-20] + bytes(20))  # As `feature.manyFiles` has it from git 2.40 on.
        self.assert_sees_the_change()

    def test_a_work_tree_with_relative_paths(self):
        self.git("worktree", "add", "-q", "../linked")
        self.write("../linked/.git", "gitdir: ../work/.git/worktrees/linked\n")
        self.write(".git/worktrees/linked/gitdir", "../../../../linked/.git\n")
        self.write(".git/config", "[core]\nrepositoryformatversion = 1\n[extensions]\nrelativeWorktrees = true\n")
        self.dir = self.outside / "linked"
        self.assert_sees_the_change()

    def test_at_stands_for_head(self):
        self.commit("More", {"README": "text\n"})
        self.assert_sees_the_change("@~1")
        self.run_tool("check", "results/a.json", "--rev", "@^", exit=0)

    def test_reftable_names_the_way_out(self):
        self.write(".git/config", "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n")
        self.assertIn("git refs migrate", self.run_tool("check", "--changed", "main", exit=2).stderr)

    def test_a_repository_of_another_user(self):
        if os.geteuid() != 0:
            self.skipTest("only root can give files away")
        subprocess.run(["chown", "-R", "12345", self.dir], check=True)
        for entries, trusted in [([], False), (["*"], True), ([f"{self.outside}/*"], True), ([str(self.dir)], True),
                                 (["*", ""], False), ([f"{self.dir}/*"], False)]:
            self.write("../.gitconfig", "[safe]\n" + "".join(f"directory = {json.dumps(entry)}\n" for entry in entries))
            run = self.run_tool("check", "--changed", "main", exit=0 if trusted else 2)
            self.assertEqual("--add safe.directory" in run.stderr, not trusted)
        os.environ.update(GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0="safe.directory", GIT_CONFIG_VALUE_0="*")
        self.assert_sees_the_change()
