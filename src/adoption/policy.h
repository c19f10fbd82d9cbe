// What the settings of an audit root say about findings once they are made.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "adoption/baseline.h"
#include "claims/settings.h"

namespace benchaudit {
namespace adoption {

struct Policy {
  Settings settings;  ///< Only `select`, `ignore` and `severities` are filled.
  std::vector<WaiverUse> waivers;
  std::shared_ptr<const Baseline> baseline;  ///< May be null; roots often share one.
};

/// Removes from `findings` what a waiver or the baseline covers, and counts it in `receipt`. The verdict and
/// the claims stay as they were found.
void set_aside(Policy& policy, ReceiptReport& receipt, std::vector<Finding>& findings);

}  // namespace adoption

/// It holds all that the end of an audit needs, so `merge` runs without the receipts or the settings file.
struct Handover {
  std::string audit_id;  ///< Equal among the shards of one audit.
  bool changed_only = false;
  std::vector<adoption::Policy> policies;
  std::vector<std::size_t> owners;  ///< For each receipt, the index of its policy.
};

}  // namespace benchaudit
