// What the table shows that a reviewer must not miss: regressions, lost cases and lost samples.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "checks/change/parts.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

const BuiltinRule k_regressed({
    .id = "change/regression",
    .severity = Severity::warning,
    .summary = "A result is significantly worse than at the base",
    .explanation =
        R"(Under `--changed`: `"median_ms": 10.2` becomes `30.7`, and a Mann-Whitney test tells the two sets of samples apart. The change must exceed the threshold `regression`, which a `[[results]]` table can set by path. With too few samples for a test, or none, the result must be `untested_regression` times worse. A new file is compared with the nearest earlier one; if their names differ in more than a date, a hash or a run number, this is a note.)",
    .remedy = "Find what made it worse. If that is intended, waive it on the base or raise `regression` for "
              "this path.",
});

const BuiltinRule k_incomparable({
    .id = "change/incomparable",
    .severity = Severity::warning,
    .summary = "Results are replaced by much worse ones from another machine or other settings",
    .explanation =
        R"(Under `--changed`: `"median_ms": 10.2` becomes `30.7` while `"threads": 8` becomes `2`. That would be a regression under the same conditions. As they differ, nobody can tell, and the earlier result is gone.)",
    .remedy =
        "Measure under the conditions of the base, or keep the old receipt and add the new one beside it.",
});

const BuiltinRule k_removed_case({
    .id = "change/removed-case",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A change removes a case or one of its results",
    .explanation =
        R"(Under `--changed`: the base had results for `parse` and `sort`, and now there is only `parse`. Leaving out the case that got slower is the easiest way to look faster. Cases are matched by their labels, so their order does not count, and a case with a new name counts as removed.)",
    .remedy = "Keep the case, and record a failure if it no longer runs.",
});

const BuiltinRule k_fewer_samples({
    .id = "change/fewer-samples",
    .severity = Severity::warning,
    .summary = "A result rests on fewer samples than at the base",
    .explanation =
        R"(Under `--changed`: `[10.1, 10.4, 31.0, 10.2]` becomes `[10.1, 10.4, 10.2]`, or `"runs": 7` becomes `3`. Dropping some of the base's own samples always counts. Harnesses and timed loops take a different number of samples in each run, so a new run of theirs counts only with fewer than half.)",
    .remedy = "Keep every sample, and take as many as before.",
});

/// More samples than this are those of a loop that runs for a time, and not a number that somebody chose.
constexpr double k_most_chosen_samples = 30;
constexpr std::size_t k_most_cases_named = 3;

std::string amount_text(const Pair& pair, double amount) {
  return show_number(amount, 4) + (pair.result.unit.empty() ? "" : " " + pair.result.unit);
}

Detail regression_detail(const Pair& pair) {
  const ResultChange& result = pair.result;
  const std::optional<double> percent = result.percent();
  const std::string test = result.p_value ? fmt::format("p = {:.2g}", *result.p_value)
                           : result.significance == Significance::significant ? "beyond the noise"
                           : result.significance == Significance::too_few     ? "too few samples to test"
                                                                              : "no samples to test";
  return {.message = fmt::format("{} goes from {} to {} ({}{})", clip(pair.name(), 120),
                                 amount_text(pair, result.before.value_or(0)),
                                 amount_text(pair, result.after.value_or(0)),
                                 percent ? fmt::format("{:+.0f}%, ", *percent) : "", test)};
}

/// The samples of `before` that `after` lacks, if it is otherwise the same list.
std::vector<double> samples_dropped(const std::vector<double>& before, const std::vector<double>& after) {
  std::vector<double> dropped;
  auto kept = after.begin();
  for (const double sample : before) {
    if (kept != after.end() && *kept == sample) {
      ++kept;
    } else {
      dropped.push_back(sample);
    }
  }
  return kept == after.end() && !after.empty() ? dropped : std::vector<double>();
}

/// Empty if no samples were lost.
std::string lost_samples_text(const Pair& pair) {
  const Measure& before = *pair.before;
  const Measure& after = *pair.after;
  if (!(after.count < before.count)) return {};
  const std::vector<double> dropped = samples_dropped(before.samples, after.samples);
  // A value that is the same in every run looks copied in any shorter list.
  if (!dropped.empty() && before.minimum < before.maximum) {
    const double worst = after.better == Better::higher ? before.minimum : before.maximum;
    const bool has_worst = after.better != Better::unknown && std::ranges::count(dropped, worst) > 0;
    return fmt::format("{} keeps {} of the base's {} samples{}", clip(pair.name(), 120), after.samples.size(),
                       before.samples.size(),
                       has_worst ? ", and drops the worst, " + amount_text(pair, worst / after.scale) : "");
  }
  const bool is_chosen = after.place != nullptr && before.count <= k_most_chosen_samples;
  if (!is_chosen && 2 * after.count >= before.count) return {};
  return fmt::format("{} rests on {}, and on {} at the base", clip(pair.name(), 120),
                     counted(pair.result.samples_after, "sample"), pair.result.samples_before);
}

}  // namespace

void report_regressions(Receipt& receipt, const std::vector<Pair>& pairs, const Ancestor& ancestor,
                        const std::vector<std::string>& differences) {
  std::vector<const Pair*> regressed;
  for (const Pair& pair : pairs) {
    if (pair.result.trend == Trend::regressed) regressed.push_back(&pair);
  }
  const bool base_stays = ancestor.descent == Descent::follows;
  if (regressed.empty() || !ancestor.is_same_benchmark || (base_stays && !differences.empty())) return;
  const Pair& worst = **std::ranges::max_element(regressed, {}, [](const Pair* pair) {
    const double factor = std::abs(pair->after->value / pair->before->value);
    return std::max(factor, 1 / factor);
  });
  Detail detail = regression_detail(worst);
  if (base_stays) detail.message += ", against " + ancestor.path;
  if (!differences.empty()) detail.message += ", under other conditions (" + differences.front() + ")";
  detail.count = regressed.size();
  for (const Pair* pair : regressed) {
    if (pair != &worst) detail.members.push_back(pair->after->at);
  }
  receipt.ledger.report(differences.empty() ? k_regressed : k_incomparable, worst.after->at,
                        std::move(detail));
}

void report_removed_cases(Receipt& receipt, const std::vector<Pair>& pairs) {
  std::set<std::string_view> remaining;
  for (const Pair& pair : pairs) {
    if (pair.after != nullptr) remaining.insert(pair.result.case_name);
  }
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const Pair& pair : pairs) {
    if (pair.after != nullptr) continue;
    const std::string& case_name = pair.result.case_name;
    const std::string name = case_name.empty() || remaining.contains(case_name) ? pair.name() : case_name;
    if (seen.insert(name).second && names.size() < k_most_cases_named)
      names.push_back('`' + clip(name, 80) + '`');
  }
  if (names.empty()) return;
  if (seen.size() > names.size()) names.push_back(fmt::format("and {} more", seen.size() - names.size()));
  receipt.ledger.report(k_removed_case, receipt.root(),
                        {.message = "this change removes the results of " + join(names, ", ")});
}

void report_lost_samples(Receipt& receipt, const std::vector<Pair>& pairs) {
  for (const Pair& pair : pairs) {
    if (pair.before == nullptr || pair.after == nullptr) continue;
    if (std::string text = lost_samples_text(pair); !text.empty())
      receipt.ledger.report(k_fewer_samples, pair.after->at,
                            {.message = std::move(text), .cause = "fewer samples"});
  }
}

}  // namespace benchaudit::change
