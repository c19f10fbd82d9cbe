#include "checks/failure/failure.h"

#include "checks/failure/checks.h"

namespace benchaudit::failure {

void check(Receipt& receipt) {
  if (receipt.covered("failure")) {
    disclose_for_packs(receipt);
    // A pack says which runs failed, but not what the statistics would be without them.
    if (!receipt.facts.failures.empty()) check_failed_runs(receipt, Outcomes(receipt));
    return;
  }
  const Outcomes outcomes(receipt);
  const std::vector<Counter> counters = find_counters(receipt);
  disclose(receipt, outcomes, counters);
  check_gates(receipt, outcomes);
  check_failed_cases(receipt, outcomes);
  check_failed_runs(receipt, outcomes);
  check_plan(receipt, outcomes, counters);
}

}  // namespace benchaudit::failure
