// Audits small receipts in memory, for the tests of rules.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "benchaudit/report.h"
#include "claims/settings.h"

namespace benchaudit::testing {

struct Scene {
  std::string path = "receipt.json";
  std::vector<std::pair<std::string, std::string>> files;  ///< Other files of the source: (path, content).
  std::string pack;                                        ///< The text of a user's rule pack.
  Settings settings;
};

struct Audited : ReceiptReport {
  /// The findings of a rule or a family, of at least that severity.
  std::vector<Finding> found(std::string_view selector, Severity least = Severity::note) const;
  /// Whether a finding of the rule or family with exactly that severity points at the value, or relates it.
  bool flags(std::string_view selector, std::string_view pointer, Severity severity = Severity::error) const;
  /// Whether a warning or an error does.
  bool accuses(std::string_view selector, std::string_view pointer) const {
    return flags(selector, pointer) || flags(selector, pointer, Severity::warning);
  }
  /// "verified", "refuted", "unverifiable" or "none": the worst of the value's claims under the rule or
  /// family.
  std::string status(std::string_view selector, std::string_view pointer) const;
  /// The warnings and errors of a rule or a family, a line each: empty when there is none.
  std::string alarms(std::string_view selector) const;
  /// The errors of every rule, a line each.
  std::string errors() const;
};

Audited audited(std::string text, Scene scene = {});

/// `text` with the first `from` replaced by `to`. Throws if there is none, so that a planted fault cannot be
/// lost.
std::string replaced(std::string text, std::string_view from, std::string_view to);

}  // namespace benchaudit::testing
