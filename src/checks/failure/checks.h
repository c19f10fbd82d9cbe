// The parts of `failure::check`.
#pragma once

#include <vector>

#include "checks/failure/outcomes.h"

namespace benchaudit::failure {

/// A whole number that counts the cases with one ending.
struct Counter {
  Value value;
  Tally tally;
};

/// In source order.
std::vector<Counter> find_counters(const Receipt& receipt);

/// Enters the failures that the receipt admits in its facts, and reports them.
void disclose(Receipt& receipt, const Outcomes& outcomes, const std::vector<Counter>& counters);
/// Reports failures that a pack entered in the facts without a finding of its own.
void disclose_for_packs(Receipt& receipt);
void check_gates(Receipt& receipt, const Outcomes& outcomes);
/// Completeness flags, and results of cases that failed.
void check_failed_cases(Receipt& receipt, const Outcomes& outcomes);
void check_failed_runs(Receipt& receipt, const Outcomes& outcomes);
void check_plan(Receipt& receipt, const Outcomes& outcomes, const std::vector<Counter>& counters);

}  // namespace benchaudit::failure
