"""Shorthand for the scenarios of the failure, limitation and suspicious rules."""
import statistics

from support import Scenario, findings

STEADY = [10.12, 10.05, 10.21, 9.98, 10.09]


def timed(samples: list[float], **fields: object) -> dict:
    """An honest record of these samples."""
    return {**fields, "samples_ms": samples, "median_ms": statistics.median(samples)}


class RuleScenario(Scenario):
    def audit(self, content, *words):
        self.write("run.json", content)
        receipt = self.check("run.json", *words)["run.json"]
        self.assertEqual(findings(receipt, "input/audit-failed"), [])
        return receipt

    def one(self, content, rule, severity="warning", pointer=None):
        """The only finding of the rule."""
        receipt = self.audit(content)
        found = findings(receipt, rule)
        self.assertEqual([f["severity"] for f in found], [severity], receipt["findings"])
        if pointer is not None:
            self.assertEqual(found[0]["pointer"], pointer)
        return found[0]

    def silent(self, rule, *contents):
        """No content raises a warning or an error of the rule or family."""
        for content in contents:
            with self.subTest(content=content):
                self.assertEqual([f for f in findings(self.audit(content), rule) if f["severity"] != "note"], [])

    def status(self, receipt, rule, pointer):
        return [c["status"] for c in receipt["checks"] if c["rule"].startswith(rule) and c["pointer"] == pointer]
