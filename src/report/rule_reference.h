// The rule table, as `benchaudit rules` and `benchaudit explain` print it. `rules` is sorted by id.
#pragma once

#include <string>
#include <vector>

#include "claims/rule.h"

namespace benchaudit::report {

/// One line for each rule.
std::string rules_as_text(const std::vector<const Rule*>& rules);
/// With the thresholds.
std::string rules_as_json(const std::vector<const Rule*>& rules);
/// With the thresholds: the page docs/rules.md.
std::string rules_as_markdown(const std::vector<const Rule*>& rules);

std::string explain_rule(const Rule& rule);

}  // namespace benchaudit::report
