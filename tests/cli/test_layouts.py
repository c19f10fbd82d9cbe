"""Every kind of claim is checked in every layout. The table of both is in layouts.py."""
from layouts import SILENT, LayoutScenario

FAULTS = (0.1, 0.5, 0.97, 1.01, 1.3, 2, 10, 1000)


class Layouts(LayoutScenario):
    def test_an_honest_value_is_verified_without_a_warning(self):
        audits = [self.audit(seed=seed) for seed in range(3)]
        for pair in audits[0]:
            with self.subTest(pair):
                self.assertEqual([(audit[pair].statuses, audit[pair].alarms) for audit in audits], [({"verified"}, [])] * 3)

    def test_a_fault_of_any_size_is_flagged(self):
        audits = {factor: self.audit(factor=factor) for factor in FAULTS}
        for pair in audits[2]:
            with self.subTest(pair):
                self.assertEqual([factor for factor in FAULTS if audits[factor][pair].loudness == SILENT], [], "missed")
