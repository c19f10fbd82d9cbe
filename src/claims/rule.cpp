#include "claims/rule.h"

#include <algorithm>
#include <vector>

namespace benchaudit {
namespace {

constinit const BuiltinRule* g_newest_rule = nullptr;

}  // namespace

BuiltinRule::BuiltinRule(const Rule& rule) noexcept : Rule(rule), next_(g_newest_rule) {
  g_newest_rule = this;
}

std::span<const Rule* const> builtin_rules() {
  static const std::vector<const Rule*> rules = [] {
    std::vector<const Rule*> all;
    for (const BuiltinRule* rule = g_newest_rule; rule != nullptr; rule = rule->next_) all.push_back(rule);
    std::sort(all.begin(), all.end(), [](const Rule* a, const Rule* b) { return a->id < b->id; });
    return all;
  }();
  return rules;
}

const Rule* find_builtin_rule(std::string_view id) {
  const auto rules = builtin_rules();
  const auto found =
      std::partition_point(rules.begin(), rules.end(), [&](const Rule* r) { return r->id < id; });
  return found != rules.end() && (*found)->id == id ? *found : nullptr;
}

std::string_view family_of(std::string_view rule_id) {
  return rule_id.substr(0, rule_id.find('/'));
}

bool selects(std::string_view selector, std::string_view rule_id) {
  if (selector.ends_with("/*")) selector.remove_suffix(1);
  if (selector.ends_with('/')) selector.remove_suffix(1);
  return selector == rule_id || selector == family_of(rule_id);
}

}  // namespace benchaudit
