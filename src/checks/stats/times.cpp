#include "checks/stats/times.h"

#include <fmt/core.h>

#include <cmath>

#include "checks/stats/words.h"

namespace benchaudit::stats {
namespace {

const BuiltinRule k_invalid_time({
    .id = "stats/invalid-time",
    .severity = Severity::warning,
    .effect = Verdict::suspicious,
    .summary = "A time is negative or not finite",
    .explanation =
        "No run takes `{\"elapsed_ms\": -3}` or `NaN` milliseconds: the value is a placeholder, a clock that "
        "jumped, or a subtraction of overhead gone too far. Differences, offsets and the lower ends of "
        "intervals may be negative and are not reported.",
    .remedy = "Use a monotonic clock, and record a run that gave no time as failed.",
});

const WordList k_difference_words("stats.differences");

bool may_be_negative(const Receipt& receipt, Value value) {
  for (int level = 0; value && level < 4; ++level, value = value.parent()) {
    const Name& name = receipt.name(value);
    if (name.has(k_difference_words) || name.has(k_interval_words) || name.has(k_interval_low_words) ||
        name.ends_with(k_limit_words))
      return true;
  }
  return false;
}

}  // namespace

void check_times(Receipt& receipt) {
  for (NodeId id = 0; id < receipt.document.node_count(); ++id) {
    const Value value = receipt.document.value(id);
    if (!value.is_number() || (value.number() >= 0 && std::isfinite(value.number()))) continue;
    const bool finite = std::isfinite(value.number());
    if (!receipt.is_time(value) || (finite && may_be_negative(receipt, value))) continue;
    receipt.ledger.report(k_invalid_time, value,
                          {.message = fmt::format("the time `{}` is {}", path_label(value), show(value)),
                           .stated = value.number(),
                           .cause = finite ? "negative" : "not finite"});
  }
}

}  // namespace benchaudit::stats
