// The count rules, and what they share.
#pragma once

#include <set>

#include "claims/receipt.h"

namespace benchaudit::count {

inline const WordList k_setting_words("count.settings");

void check_samples(Receipt& receipt);
void check_lengths(Receipt& receipt);
void check_totals(Receipt& receipt);
void check_labels(Receipt& receipt);
void check_grids(Receipt& receipt);

/// The objects with a field which says that a list in them was cut short.
std::set<NodeId> objects_with_cut_lists(const Receipt& receipt);

/// Whether the value could be a number of things.
inline bool is_count(const Receipt& receipt, Value value) {
  const Name& name = receipt.name(value);
  return value.is_integer() && value.number() >= 0 && name.unit.dimension == Dimension::none &&
         (name.statistic == Statistic::none || name.statistic == Statistic::sum);
}

/// Whether a pack or an earlier rule has decided the value.
inline bool is_decided(const Receipt& receipt, Value value) {
  return receipt.ledger.has_claim(value, ClaimStatus::verified) ||
         receipt.ledger.has_claim(value, ClaimStatus::refuted);
}

}  // namespace benchaudit::count
