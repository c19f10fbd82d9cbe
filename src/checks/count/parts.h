// The count rules, and what they share.
#pragma once

#include <set>

#include "claims/receipt.h"

namespace benchaudit::count {

inline const WordList k_setting_words("count.settings");
inline const WordList k_not_succeeded_words("count.not_succeeded");
inline const WordList k_number_of_words("count.number_of");
inline const WordList k_row_number_words("count.row_numbers");
inline const WordList k_total_words("count.totals");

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
         is_plain_or_sum(name.statistic);
}

}  // namespace benchaudit::count
