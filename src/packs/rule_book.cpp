#include "packs/rule_book.h"

namespace benchaudit::packs {

const Rule* RuleBook::find(std::string_view id) const {
  if (const Rule* builtin = find_builtin_rule(id)) return builtin;
  if (const auto own = rules_.find(id); own != rules_.end()) return &own->second;
  return outer_ != nullptr ? outer_().find(id) : nullptr;
}

const Rule& RuleBook::define(Rule rule) {
  for (std::string_view* text : {&rule.id, &rule.summary, &rule.explanation, &rule.remedy})
    *text = texts_.emplace_back(*text);
  return rules_.emplace(rule.id, rule).first->second;
}

std::vector<const Rule*> RuleBook::rules() const {
  std::vector<const Rule*> all;
  all.reserve(rules_.size());
  for (const auto& [id, rule] : rules_) all.push_back(&rule);
  return all;
}

}  // namespace benchaudit::packs
