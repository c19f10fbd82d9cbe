"""The layout and the manual keep their promises."""
import re
import shlex
import shutil
import unittest

from support import FIXTURES, PROJECT, Scenario


class Layout(unittest.TestCase):
    def test_stages_include_only_earlier_stages(self):
        stages = re.search(r"foreach\(stage ([^)]*)\)", (PROJECT / "CMakeLists.txt").read_text())[1].split()
        self.assertIn("engine", stages)

        def rank(path):
            return next(i for i, stage in enumerate(stages) if path.startswith(stage + "/"))

        for file in [*PROJECT.glob("src/**/*.cpp"), *PROJECT.glob("src/**/*.h")]:
            name = str(file.relative_to(PROJECT / "src"))
            for included in re.findall(r'#include "([^"]+)"', file.read_text()):
                if (PROJECT / "src" / included).exists():
                    self.assertLessEqual(rank(included), rank(name), f"{name} includes {included}")

    def test_public_headers_include_only_each_other_and_the_standard_library(self):
        for header in PROJECT.glob("include/benchaudit/*.h"):
            for included in re.findall(r"#include (.*)", header.read_text()):
                self.assertRegex(included, r'^(<[a-z_]+>|"benchaudit/\w+\.h")$', header.name)


class Manual(unittest.TestCase):
    pages = [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]

    def test_links_lead_somewhere(self):
        for page in self.pages:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for target, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose):
                linked = page.parent / target if target else page
                self.assertTrue(linked.exists(), f"{page.name} links to {target}")
                if anchor:
                    titles = re.findall(r"^#+ (.*)", linked.read_text(), flags=re.M)
                    anchors = [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]
                    self.assertIn(anchor, anchors, page.name)

    def test_the_readme_lists_every_page(self):
        readme = self.pages[0].read_text()
        for page in self.pages[1:]:
            self.assertIn(f"(docs/{page.name})", readme)


class Examples(Scenario):
    def test_the_readme_shows_what_the_program_prints(self):
        command, shown = re.search(r"```console\n\$ scripts/run (.*?)\n(.*?)```", (PROJECT / "README.md").read_text(), re.S).groups()
        self.assertEqual(self.run_tool(*command.split(), cwd=PROJECT, exit=1).stdout, shown)

    def test_the_readmes_figures_are_those_of_the_benchmarks_receipt(self):
        self.write("docs/bench.json", (PROJECT / "docs/bench.json").read_text())
        page = (PROJECT / "README.md").read_text()
        self.write("README.md", page)
        self.assertEqual(self.check("README.md", exit=0)["README.md"]["claims"]["verified"], page.count("<!-- benchaudit:"))
        self.write("README.md", re.sub(r"[\d.]+(x <!-- benchaudit:)", r"99.9\1", page))
        self.check("README.md", exit=1)

    def test_the_first_commands_run(self):
        shutil.copytree(FIXTURES, self.dir / "fixtures")
        commands = re.findall(r"^benchaudit (.*)", (PROJECT / "docs/getting-started.md").read_text().split("```")[1], re.M)
        self.assertTrue(commands)
        for command in commands:
            self.run_tool(*shlex.split(command, comments=True), exit=0)

    def test_the_example_settings_load(self):
        self.write("benchaudit.toml", (PROJECT / "docs/settings.md").read_text().split("```")[1].removeprefix("toml"))
        self.write("audit/packs/README", "")
        shutil.copy(FIXTURES / "first/honest.json", self.dir)
        self.run_tool("check", exit=0)
