// Gives a ledger entry its place in the source, its excerpt and its fingerprint.
#pragma once

#include <cstdint>

#include "benchaudit/report.h"
#include "claims/ledger.h"

namespace benchaudit::engine {

inline std::uint32_t offset_of(const Ledger::Entry& entry) {
  return entry.detail.offset.value_or(entry.at.offset());
}

/// `others` are the entries that have been grouped with `entry`.
Finding make_finding(const Document& document, const Ledger::Entry& entry,
                     const std::vector<Ledger::Entry>& others);

}  // namespace benchaudit::engine
