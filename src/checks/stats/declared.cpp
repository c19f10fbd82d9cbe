#include "checks/stats/declared.h"

#include <algorithm>
#include <optional>

#include "checks/stats/words.h"

namespace benchaudit::stats {
namespace {

const WordList k_repetition_words("count.repetitions");
const WordList k_maybe_repetition_words("count.maybe_repetitions");
const WordList k_plain_count_words("count.plain");
const WordList k_configuration_words("count.configuration");

constexpr std::size_t k_most_per_scope = 12;

std::optional<Declared::Role> role_of(const Receipt& receipt, const Name& name) {
  if (name.unit.dimension != Dimension::none || !is_plain_or_sum(name.statistic)) return std::nullopt;
  if (name.has(k_warmup_words)) return Declared::Role::warmups;
  const auto says_only = [&](const WordList& list) {
    return name.is(list) ||
           (name.has(list) && std::all_of(name.words.begin(), name.words.end(), [&](const std::string& word) {
              const Name& meaning = receipt.name(word);
              return meaning.is(list) || meaning.is(k_plain_count_words) || word == "sample";
            }));
  };
  if (!name.has(k_repetition_words))
    return says_only(k_maybe_repetition_words) ? std::optional(Declared::Role::maybe_repetitions)
                                               : std::nullopt;
  // "inner_repeats" and "failed_runs" count something else.
  const bool plain = says_only(k_repetition_words);
  return plain && name.statistic == Statistic::none ? Declared::Role::repetitions
                                                    : Declared::Role::maybe_repetitions;
}

}  // namespace

Declarations::Declarations(const Receipt& receipt) : scopes_(receipt.document) {
  const auto add = [&](Value scope, const Declared& declared) {
    const std::size_t place = scopes_.add(scope, by_scope_.size());
    std::vector<Declared>& list = place < by_scope_.size() ? by_scope_[place] : by_scope_.emplace_back();
    if (list.size() < k_most_per_scope) list.push_back(declared);
  };
  for (KeyId key = 1; key < receipt.document.key_count(); ++key) {
    const auto role = role_of(receipt, receipt.name(key));
    if (!role) continue;
    for (const NodeId id : receipt.document.members(key)) {
      const Value value = receipt.document.value(id);
      if (!value.is_integer() || value.number() < 0) continue;
      Value scope = value.parent();
      add(scope, {value, *role});
      while (receipt.name(scope).ends_with(k_configuration_words) && scope.parent().is_object()) {
        scope = scope.parent();
        add(scope, {value, *role, 1});
      }
    }
  }
}

std::vector<Declared> Declarations::around(Value object) const {
  std::vector<Declared> found;
  if (by_scope_.empty()) return found;
  for (int level = 0; object; object = object.parent(), ++level) {
    const auto scope = scopes_.find(object);
    if (!scope) continue;
    for (const Declared& declared : by_scope_[*scope])
      found.push_back({declared.value, declared.role, level + declared.level});
  }
  return found;
}

}  // namespace benchaudit::stats
