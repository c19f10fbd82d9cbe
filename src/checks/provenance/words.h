// The words that more than one provenance rule needs.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::provenance {

inline const WordList k_address_words("provenance.repository_address");
inline const WordList k_baseline_words("provenance.baseline");
inline const WordList k_foreign_words("provenance.foreign");
inline const WordList k_overlay_words("provenance.overlay");
inline const WordList k_surely_commit_words("provenance.surely_commit");

/// Whether the value's key, or one above it, has a word of the list.
inline bool is_under(const Receipt& receipt, Value value, const WordList& words) {
  for (; value; value = value.parent()) {
    if (receipt.name(value).has(words)) return true;
  }
  return false;
}

/// As `is_under`, for a pin. Its own key is passed over where that is the file's name.
inline bool is_under(const Receipt& receipt, const Pin& pin, const WordList& words) {
  return is_under(receipt, pin.claim.key() == pin.written ? pin.claim.parent() : pin.claim, words);
}

}  // namespace benchaudit::provenance
