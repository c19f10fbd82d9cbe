// A baseline lists the findings that an archive already had, so that only new ones fail an audit.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "benchaudit/report.h"

namespace benchaudit::adoption {

/// Holds no line, column or message, so it survives reformatting and rewording.
struct KnownFinding {
  std::string rule;
  Severity severity = Severity::error;
  std::string pointer;
  std::string fingerprint;
  std::size_t count = 1;
  std::vector<std::string> members;  ///< The `related` values of a group that does not list its members.
};

/// By the receipt's path from the audit root.
using Baseline = std::map<std::string, std::vector<KnownFinding>, std::less<>>;

Baseline make_baseline(const Report& report);

/// The baseline's entry for the receipt, or `end()`.
Baseline::const_iterator find_receipt(const Baseline& baseline, const ReceiptReport& receipt);

/// Removes from `findings`, which belong to `receipt`, those that the baseline knows. Returns how many.
std::size_t apply_baseline(const Baseline& baseline, const ReceiptReport& receipt,
                           std::vector<Finding>& findings);

}  // namespace benchaudit::adoption
