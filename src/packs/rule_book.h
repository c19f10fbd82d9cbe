// The rules that packs define.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "claims/rule.h"

namespace benchaudit::packs {

class RuleBook {
 public:
  /// Ids that this book lacks are looked up in what `outer` gives, which is called only then.
  explicit RuleBook(const RuleBook& (*outer)() = nullptr) : outer_(outer) {}
  RuleBook(const RuleBook&) = delete;
  RuleBook& operator=(const RuleBook&) = delete;

  /// From the built-in table, this book or the outer one; null if none has it.
  const Rule* find(std::string_view id) const;
  /// Copies the rule's texts.
  const Rule& define(Rule rule);
  std::vector<const Rule*> rules() const;

 private:
  const RuleBook& (*outer_)();
  std::deque<std::string> texts_;
  std::map<std::string_view, Rule> rules_;
};

}  // namespace benchaudit::packs
