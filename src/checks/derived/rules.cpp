#include "checks/derived/rules.h"

namespace benchaudit::derived {
namespace {

const BuiltinRule k_speedup_rule({
    .id = "derived/speedup",
    .summary = "A speedup is not the ratio of the results that it compares",
    .explanation =
        "A speedup is recomputed from its two arms: sibling values, like-named values of two objects, or a "
        "row "
        "and its baseline row. Either direction is accepted. `{\"baseline\": 10, \"candidate\": 8, "
        "\"speedup\": 1.5}` is wrong, since 10 / 8 is 1.25. It is an error if the names leave no doubt about "
        "the arms, and a warning if they only make them likely.",
    .remedy = "Compute the speedup from the results that the receipt records, or name what it compares.",
});

const BuiltinRule k_ratio_rule({
    .id = "derived/ratio",
    .summary = "A ratio is not the quotient of the values that it names",
    .explanation =
        "A ratio is recomputed from the two values that its key names, or from a baseline and a candidate. "
        "`{\"gpu_ms\": 2.0, \"cpu_ms\": 8.0, \"gpu_over_cpu\": 0.4}` is wrong, since 2 / 8 is 0.25.",
    .remedy = "Compute the ratio from the values that the receipt records.",
});

const BuiltinRule k_change_rule({
    .id = "derived/change",
    .summary = "A change or a difference does not follow from the results that it compares",
    .explanation =
        "An improvement, reduction, overhead or delta is recomputed as a fraction, in percent or as a "
        "difference, with either sign and relative to either arm. `{\"before_ms\": 20.0, \"after_ms\": 15.0, "
        "\"reduction_pct\": 40.0}` is wrong, since the time fell by 25%.",
    .remedy = "Compute the change from the results that the receipt records.",
});

const BuiltinRule k_share_rule({
    .id = "derived/share",
    .summary = "A percentage or a fraction is not its part over its whole",
    .explanation =
        "A share is recomputed from the count that its key names and a total beside it. `{\"errors\": 9, "
        "\"total\": 60, \"error_rate\": 0.05}` is wrong, since 9 / 60 is 0.15. It is a warning unless like "
        "rows "
        "confirm which total is meant.",
    .remedy = "Compute the share from the counts that the receipt records.",
});

const BuiltinRule k_rate_rule({
    .id = "derived/rate",
    .summary = "A rate is not its amount over its time",
    .explanation = "A throughput or a time per item is recomputed from the amount and the time beside it, in "
                   "their units. "
                   "`{\"items\": 500, \"elapsed_ms\": 250.0, \"items_per_s\": 2600.0}` is wrong, since the "
                   "rate is 2000. A "
                   "rate may rest on a time that is not recorded, so it is a warning unless like rows "
                   "confirm the formula.",
    .remedy = "Recompute the rate from the amount and the time beside it. If it rests on another time or "
              "amount, record that too.",
});

}  // namespace

const BuiltinRule k_bound_rule({
    .id = "derived/bound",
    .summary = "An average of ratios lies outside what the samples allow",
    .explanation =
        "A median of ratios need not be the ratio of the medians, but it must lie between the least and the "
        "greatest ratio of any two samples. With `\"baseline_ms\": [10.0, 12.0]` and `\"candidate_ms\": "
        "[5.0, "
        "6.0]`, a `median_speedup` of 3.0 is impossible: no pair gives more than 2.4.",
    .remedy = "Recompute the average, and record the ratio of each pair beside it.",
});

const Rule& rule_for(Role role, const Reading* reading) {
  if (role == Role::speedup) return k_speedup_rule;
  if (role == Role::rate || role == Role::time_per_item) return k_rate_rule;
  if (role == Role::change || role == Role::difference) return k_change_rule;
  return role == Role::share || (role == Role::ratio && reading != nullptr && !reading->compares)
             ? k_share_rule
             : k_ratio_rule;
}

}  // namespace benchaudit::derived
