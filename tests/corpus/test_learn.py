"""A pack learnt from real receipts passes them, and refuses them once a value or a field is changed."""
import json
import unittest
from pathlib import Path

from support import PROJECT, Scenario

RECEIPTS = PROJECT.parent / "shared" / "receipts"


def setUpModule() -> None:
    if not RECEIPTS.is_dir():
        raise unittest.SkipTest("the corpus is absent")


def sample_of(project: Path) -> list[Path]:
    """The largest few of a project's small receipts: size adds time, but hardly a shape."""
    small = [path for path in project.rglob("*.json") if path.stat().st_size < 30_000]
    return sorted(small, key=lambda path: (-path.stat().st_size, path))[:3]


def pack_findings(receipt: dict) -> list[dict]:
    return [f for f in receipt["findings"] if "/learned" in f["rule"] or f["rule"].startswith("input/pack")]


def container_of(document: object, pointer: str) -> tuple[object, object]:
    *way, last = [part.replace("~1", "/").replace("~0", "~") for part in pointer.split("/")[1:]]
    for part in way:
        document = document[int(part) if isinstance(document, list) else part]
    return document, last


class LearnFromCorpus(Scenario):
    def audit(self, *paths):
        return self.check(*paths, "--rules", self.dir / "pack.toml", "--no-packs", "--no-replay")

    def test_each_project_passes_its_own_pack_until_it_is_changed(self):
        changed = 0
        for source in [RECEIPTS / "featured", *sorted((RECEIPTS / "wild").iterdir())]:
            with self.subTest(source.name):
                paths = []
                for index, original in enumerate(sample_of(source)):
                    paths.append(f"{source.name}/{index}.json")
                    self.write(paths[-1], original.read_text())
                if not paths:
                    continue
                self.run_tool("learn", *paths, "--output", "pack.toml", exit=0)
                later = {}
                for path, receipt in self.audit(*paths).items():
                    self.assertEqual(pack_findings(receipt), [], path)
                    later |= self.spoil(path, receipt)
                for path, receipt in (self.audit(*later) if later else {}).items():
                    self.assertIn((later[path], "error"), [(f["rule"], f["severity"]) for f in pack_findings(receipt)], path)
                    changed += 1
        self.assertGreater(changed, 20)

    def spoil(self, path, receipt):
        """Writes copies with one learnt value tripled, and with it dropped. Returns the rule that each must break."""
        claims = [c for c in receipt["checks"] if c["rule"] in ("stats/learned", "derived/learned")]
        if not claims:
            return {}
        document = json.loads((self.dir / path).read_text())
        container, key = container_of(document, claims[0]["pointer"])
        container[key] = container[key] * 3 + 7
        self.write(path + ".wrong.json", document)
        first = document[0] if isinstance(document, list) else document
        del first[next(key for key, value in first.items() if value is not None)]
        self.write(path + ".short.json", document)
        return {path + ".wrong.json": claims[0]["rule"], path + ".short.json": "input/learned-field"}
