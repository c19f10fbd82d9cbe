"""Every claim and finding on the fixtures, as text, so that a change of behaviour shows as a diff.

`scripts/snapshots` rewrites them."""
import os
import shutil
from pathlib import Path

from support import FIXTURES, Scenario

SNAPSHOTS = Path(__file__).resolve().parent / "snapshots"
# Replays stay on the processor, so that a machine with a GPU says the same.
FLAGS = ("--device", "cpu")
OWN_FLAGS = {"packs": ("--rules", "experiment.toml")}


def describe(report):
    lines = []
    for path, receipt in sorted(report.items()):
        lines.append(f"{path}: {receipt['verdict']}")
        lines += sorted(f"  {c['rule']} {c['pointer'] or '-'} {c['status']}" for c in receipt["checks"])
        lines += sorted(f"  {f['severity']}: {f['rule']} {f['pointer'] or '-'} {f['message']}" for f in receipt["findings"])
    return "".join(line + "\n" for line in lines)


class Snapshots(Scenario):
    maxDiff = None

    def test_each_folder_of_fixtures(self):
        said = {}
        for folder in sorted(path.name for path in FIXTURES.iterdir() if path.is_dir()):
            # A copy has no repository around it, so commits and uncommitted edits cannot change the report.
            root = shutil.copytree(FIXTURES / folder, self.dir / folder)
            report = self.check(".", "--root", ".", *FLAGS, *OWN_FLAGS.get(folder, ()), cwd=root)
            said[f"{folder}.txt"] = describe(report)
        if os.environ.get("BENCHAUDIT_UPDATE_SNAPSHOTS"):
            for old in SNAPSHOTS.glob("*.txt"):
                old.unlink()
            for name, text in said.items():
                self.write(SNAPSHOTS / name, text)
        self.assertEqual(sorted(path.name for path in SNAPSHOTS.glob("*.txt")), sorted(said), "run scripts/snapshots")
        for name, text in said.items():
            with self.subTest(name):
                self.assertEqual((SNAPSHOTS / name).read_text(encoding="utf-8"), text, "if intended, run scripts/snapshots")
