#include "replay/bound_claim.h"

namespace benchaudit::replay {
namespace {

const BuiltinRule k_value({.id = "replay/value",
                           .summary = "A recorded result differs from the reference kernel's",
                           .explanation = "The result is computed again from the workload's formula.",
                           .remedy = "Fix the measured code, and run the benchmark again."});

}  // namespace

void confirm(Receipt& receipt, const std::vector<BoundClaim>& claims) {
  for (const BoundClaim& bound : claims) {
    receipt.ledger.unverifiable(
        k_value, bound.claim,
        bound.unverifiable.empty() ? "there is no kernel named " + bound.kernel : bound.unverifiable);
  }
}

}  // namespace benchaudit::replay
