// Turns what the audit found in a trusted receipt into proposals for checks.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "claims/receipt.h"
#include "learn/check.h"
#include "learn/notation.h"

namespace benchaudit::learn {

class Proposer {
 public:
  Proposer(const Receipt& receipt, Proposals& proposals, bool receipts_in_list)
      : receipt(receipt), places(receipts_in_list), proposals_(proposals) {}

  const Receipt& receipt;
  Places places;

  /// `claim` lies in `item`, below objects only. `check` lacks its `each` and `field`.
  void propose(Check check, Value item, Value claim);
  void propose_equal(Topic topic, Value item, Value claim, const std::optional<std::string>& expression);
  bool has_proposal(Value value) const { return proposed_.contains(value.id()); }

 private:
  Proposals& proposals_;
  std::unordered_set<NodeId> proposed_;
};

// In this order: each leaves alone the values that an earlier one has a proposal for.
void propose_statistics(Proposer& proposer);
void propose_counts(Proposer& proposer);
void propose_derived_values(Proposer& proposer);
void propose_identities(Proposer& proposer);

}  // namespace benchaudit::learn
