// Statistics that are computed correctly and still do not say what their name promises.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "claims/statistics.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const BuiltinRule k_thin_tail({
    .id = "suspicious/thin-tail",
    .severity = Severity::warning,
    .summary = "A tail percentile rests on a handful of samples",
    .explanation =
        R"(`{"samples_ms": [14.2, 15.1, 23.8], "p99_ms": 23.6}` says nothing of one request in a hundred: it takes that many samples to see one. It is reported where the samples are a tenth of that or fewer, or three.)",
    .remedy = "Take enough samples to reach the percentile, or report the maximum instead.",
});

const BuiltinRule k_mean_of_ratios({
    .id = "suspicious/mean-of-ratios",
    .severity = Severity::warning,
    .summary = "An arithmetic mean of speedups overstates them",
    .explanation =
        R"(Speedups of 10 and 0.1 cancel, yet their arithmetic mean is 5.05. It is reported where the geometric mean is on the other side of 1, or smaller by a factor of 1.5.)",
    .remedy = "Report the geometric mean.",
});

constexpr double k_handful = 3;
/// How often a sample beyond the percentile is expected, at most, in a run that cannot show it.
constexpr double k_least_tail_samples = 0.101;
constexpr double k_overstated_from = 1.5;
constexpr std::size_t k_most_means_judged = 32;

/// A count of runs says nothing of the samples if each run has many, as for `p99_token_ms` or in a load test.
bool counts_samples(const Receipt& receipt, const Measured& measured) {
  const Value count = measured.summary->count;
  return count.parent() == measured.at.parent() && measured.is_repeated &&
         receipt.name(measured.at).subject.empty() &&
         receipt.members([](const Name& key) { return key.has(words::k_inner_count); }).empty();
}

void check_tails(Receipt& receipt, const Measurements& measurements) {
  Offenders thin(k_thin_tail);
  for (const Measured& measured : measurements.all()) {
    // One sample has a rule of its own.
    if (!measured.is_time || !(measured.count >= k_handful && measured.count < 100) ||
        !(measured.is_repeated || measured.is_distribution))
      continue;
    if (measured.series != nullptr ? measured.series->is_selection : !counts_samples(receipt, measured))
      continue;
    const Value tail = Fields(measured.at.parent()).find([&](Value field) {
      const Name& key = receipt.name(field);
      return field.is_number() && key.statistic == Statistic::percentile && key.fraction >= k_tail_from &&
             key.subject == receipt.name(measured.at).subject &&
             (measured.count == k_handful || measured.count * (1 - key.fraction) <= k_least_tail_samples);
    });
    if (!tail) continue;
    thin.add(tail, -measured.count, [&] {
      return Detail{.message = fmt::format("{} rests on {} samples; it takes {:.0f} to reach that far",
                                           case_label(receipt, tail), measured.count,
                                           1 / (1 - receipt.name(tail).fraction)),
                    .related = {measured.at},
                    .samples = measured.samples};
    });
  }
  thin.report(receipt.ledger);
}

/// Each list of speedups: a column, a list or a map.
std::vector<std::vector<double>> speedup_lists(const Receipt& receipt) {
  const auto is_speedup = [](const Name& key) {
    return key.statistic == Statistic::none && has_word(key.words, "word.speedup");
  };
  std::map<std::pair<NodeId, KeyId>, std::vector<double>> by_place;
  for (const Value member : receipt.members(is_speedup)) {
    if (member.is_number())
      by_place[{member.parent().parent().id(), member.key_id()}].push_back(member.number());
    for (const Value item : member) by_place[{member.id(), k_no_key}].push_back(item.number());
  }
  std::vector<std::vector<double>> lists;
  for (auto& [place, list] : by_place) {
    if (list.size() > 1) lists.push_back(std::move(list));
  }
  return lists;
}

void check_means_of_ratios(Receipt& receipt) {
  const auto averages = [&](Statistic statistic) {
    return receipt.members(
        [&](const Name& key) { return key.statistic == statistic && has_word(key.words, "word.speedup"); });
  };
  std::vector<Value> means = averages(Statistic::mean);
  if (means.empty() || !averages(Statistic::geometric_mean).empty()) return;
  means.resize(std::min(means.size(), k_most_means_judged));
  Offenders overstated(k_mean_of_ratios);
  for (std::vector<double>& ratios : speedup_lists(receipt)) {
    const double arithmetic = mean(ratios);
    const auto stated = std::ranges::find_if(
        means, [&](Value claim) { return agrees(printed(claim), Interval::exact(arithmetic)); });
    if (stated == means.end()) continue;
    // Some receipts give the gain, which is the ratio less one.
    const double shift = std::ranges::min(ratios) < 0 ? 1 : 0;
    for (double& ratio : ratios) ratio += shift;
    const double geometric = geometric_mean(ratios);
    const double excess = (arithmetic + shift) / geometric;
    if (!(geometric > 0) || !(excess >= k_overstated_from || (geometric < 1 && arithmetic + shift > 1.05)))
      continue;
    overstated.add(*stated, excess, [&] {
      return Detail{
          .message = fmt::format("{} is the arithmetic mean of {} ratios, {}, but their geometric mean is {}",
                                 case_label(receipt, *stated), ratios.size(), show_factor(arithmetic + shift),
                                 show_factor(geometric)),
          .samples = ratios};
    });
  }
  overstated.report(receipt.ledger);
}

}  // namespace

void check_misleading_statistics(Receipt& receipt, const Measurements& measurements) {
  // A harness prints its percentiles whether or not anyone quotes them.
  if (receipt.facts.packs.empty()) check_tails(receipt, measurements);
  check_means_of_ratios(receipt);
}

}  // namespace benchaudit::suspicious
