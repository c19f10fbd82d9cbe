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

const BuiltinRule k_not_a_number({
    .id = "stats/not-a-number",
    .severity = Severity::warning,
    .effect = Verdict::suspicious,
    .summary = "A list of samples holds something that is no number",
    .explanation = "In `{\"samples\": [1.5, true, 3.5]}` one run left no measurement, and a script that "
                   "reads `true` as 1 "
                   "would hide that. The statistics of such a list are unverifiable. `null` is taken for a "
                   "run that is known to be missing.",
    .remedy = "Record a run that gave no number as failed, apart from the samples.",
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

void check_sample_types(Receipt& receipt) {
  for (const Value list : receipt.members([](const Name& name) { return name.has(k_sample_words); })) {
    if (!list.is_array()) continue;
    std::size_t numbers = 0;
    Value odd;
    for (const Value item : list) {
      numbers += item.is_number() ? 1 : 0;
      if (!odd && (item.is_boolean() || item.is_string())) odd = item;
    }
    if (!odd || 2 * numbers <= list.size()) continue;
    receipt.ledger.report(
        k_not_a_number, odd,
        {.message = fmt::format("`{}` holds {} among its numbers", path_label(list), show(odd)),
         .related = {list},
         .cause = "type"});
  }
}

}  // namespace

void check_times(Receipt& receipt) {
  check_sample_types(receipt);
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
