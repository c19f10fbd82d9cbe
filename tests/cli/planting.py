"""Shared by the tests of rule packs: plants a fault in each verified value and expects a finding about it."""
import copy
from typing import Any

from support import Scenario


def holder_of(document: Any, pointer: str) -> tuple[Any, Any]:
    """The container and the key that a JSON pointer ends in."""
    holder, key = [document], 0
    for part in pointer.split("/")[1:]:
        holder = holder[key]
        key = int(part) if isinstance(holder, list) else part.replace("~1", "/").replace("~0", "~")
    return holder, key


def changed(document: Any, pointer: str, value: Any) -> Any:
    result = copy.deepcopy(document)
    holder, key = holder_of(result, pointer)
    holder[key] = value
    return result


def alarms(receipt: dict) -> list[str]:
    """The errors, and the warnings of the families that packs check."""
    families = ("stats/", "count/", "derived/", "pattern/", "input/pack")
    return [f"{f['rule']} {f['message']}" for f in receipt["findings"]
            if f["severity"] == "error" or f["severity"] == "warning" and f["rule"].startswith(families)]


def flags(receipt: dict, pointer: str, severity: str = "error") -> bool:
    return any(f["severity"] == severity and pointer in [f.get("pointer"), *f.get("related", [])]
               for f in receipt["findings"])


def statuses(receipt: dict, pointer: str) -> set[str]:
    return {check["status"] for check in receipt["checks"] if check["pointer"] == pointer}


class PackScenario(Scenario):
    def audit(self, document: Any, *words: str, name: str = "receipt.json") -> dict:
        self.write(name, document)
        return self.check(name, "--no-replay", *words)[name]

    def assert_guarded(self, document: Any, pack: str, expected: list[str], bounds: tuple[str, ...] = ()) -> dict:
        """The document is clean, `expected` are verified, and a 5% fault in any verified value is an error.

        Values whose pointer ends in one of `bounds` only have a lower limit, so raising them proves nothing."""
        honest = self.audit(document)
        self.assertIn(pack, honest["packs"])
        self.assertEqual(alarms(honest), [])
        verified = {check["pointer"] for check in honest["checks"] if check["status"] == "verified"}
        self.assertEqual(set(expected) - verified, set())
        planted = {}
        for pointer in sorted(verified):
            holder, key = holder_of(document, pointer)
            value = holder[key]
            if isinstance(value, (int, float)) and not pointer.endswith(bounds):
                wrong = not value if isinstance(value, bool) else value + 1 if isinstance(value, int) else value * 1.05 or 1.5
                planted[f"planted-{len(planted)}.json"] = pointer
                self.write(f"planted-{len(planted) - 1}.json", changed(document, pointer, wrong))
        receipts = self.check(*planted, "--no-replay")
        self.assertEqual([pointer for name, pointer in planted.items() if not flags(receipts[name], pointer)], [])
        return honest
