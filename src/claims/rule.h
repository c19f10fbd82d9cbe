// The rule table. It drives `rules`, `explain`, the rule reference and SARIF metadata.
#pragma once

#include <span>
#include <string_view>

#include "benchaudit/status.h"

namespace benchaudit {

struct Rule {
  std::string_view id;  ///< "family/name"; stable.
  Severity severity = Severity::error;
  /// The verdict that a warning of this rule leads to. An error always refutes, unless this is `unreadable`.
  Verdict effect = Verdict::suspicious;
  std::string_view summary;      ///< One line that names the fault.
  std::string_view explanation;  ///< What is checked and why, with a small faulty example.
  std::string_view remedy;       ///< One sentence: what to do.
};

/// Defining one at namespace scope, beside its logic, enters it in the table.
class BuiltinRule : public Rule {
 public:
  explicit BuiltinRule(const Rule& rule) noexcept;

 private:
  friend std::span<const Rule* const> builtin_rules();
  const BuiltinRule* next_;
};

/// Sorted by id.
std::span<const Rule* const> builtin_rules();
const Rule* find_builtin_rule(std::string_view id);

std::string_view family_of(std::string_view rule_id);
/// Whether `selector` is the id itself or its family, the latter with or without "/" or "/*".
bool selects(std::string_view selector, std::string_view rule_id);

}  // namespace benchaudit
