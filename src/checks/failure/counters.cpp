// Finds the counts of failures and successes that a receipt states.
#include <map>

#include "checks/failure/checks.h"
#include "checks/failure/words.h"
#include "claims/cases.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::failure {
namespace {

/// "timeout: 30" is a setting, "error: 2" a margin and "skip: 10" a warm-up.
bool may_count(const Name& key) {
  if (ending_named(key) == Ending::unknown || key.ends_with(words::k_exit_code)) return false;
  if (is_phrase(key.words.back(), "word.ambiguous_count"))
    return key.words.size() > 1 && key.starts_with(words::k_counting) && key.statistic == Statistic::none;
  return !is_phrase(key.words[0], "word.instruction") && !key.ends_with(words::k_error_text);
}

}  // namespace

std::vector<Counter> find_counters(const Receipt& receipt) {
  std::vector<Counter> counters;
  std::map<KeyId, Tally> tallies;
  for (const Value value : receipt.members([](const Name& key) { return may_count(key); })) {
    if (!value.is_integer() || value.number() < 0 || value.number() > 1e15) continue;
    const auto [place, added] = tallies.try_emplace(value.key_id());
    if (added) place->second = tally_of(receipt, receipt.name(value));
    if (place->second.ending != Ending::unknown && !is_setting(receipt, value))
      counters.push_back({value, place->second});
  }
  return counters;
}

}  // namespace benchaudit::failure
