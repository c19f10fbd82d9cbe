#include "learn/proposer.h"

#include <algorithm>

namespace benchaudit::learn {

void Proposer::propose(Check check, Value item, Value claim) {
  std::vector<std::string_view> keys;
  for (Value at = claim; at != item; at = at.parent()) {
    if (!is_quotable(at.key())) return;
    keys.insert(keys.begin(), at.key());
  }
  const std::optional<std::string> each = places.selector(item, true);
  if (!each || keys.empty()) return;
  check.each = *each;
  check.field = relative_selector(keys);
  // Bounds leave room for a formula as well.
  if (check.makes_claims() && check.tests.size() == 1) proposed_.insert(claim.id());
  proposals_.add(std::move(check), places.selector(item, false).value_or(""));
}

void Proposer::propose_equal(Topic topic, Value item, Value claim,
                             const std::optional<std::string>& expression) {
  if (expression) propose({.topic = topic, .tests = {{"equals", *expression}}}, item, claim);
}

}  // namespace benchaudit::learn
