// Spread in repeated timings. Each quantity is reported once, under the cause that explains it best.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/graded.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "claims/statistics.h"

namespace benchaudit::suspicious {
namespace {

const Threshold k_noise_deviation(
    "noise_deviation", 0.10, "The standard deviation, as a share of the mean, from which timings are noisy");
const Threshold k_large_noise(
    "large_noise", 0.25, "The deviation or drift, as a share of the mean, from which noise is a warning");
const Threshold k_noise_extreme(
    "noise_extreme", 0.50, "How far from the mean, as a share of it, the fastest or slowest sample may lie");
const Threshold k_interval_width(
    "interval_width", 0.40,
    "The width of a confidence interval, as a share of its estimate, from which it is wide");
const Threshold k_drift_shift(
    "drift_shift", 0.10,
    "The steady change between the first and last third of the samples from which they drift");
const Threshold k_warm_up_excess(
    "warm_up_excess", 0.25,
    "How much slower than the rest, as a share, leading samples must be to count as a warm-up");

const BuiltinRule k_noise({
    .id = "suspicious/noise",
    .severity = Severity::warning,
    .summary = "Repeated timings spread widely",
    .explanation =
        R"(The standard deviation is at least `noise_deviation` of the mean, or an extreme lies `noise_extreme` from it, as in `"samples_ms": [8, 15, 11, 19, 9]`. It is a warning from `large_noise` on or, without a deviation, where the extremes differ twofold; beyond ten samples both bars rise with the square root of their number. It is a note where the receipt reports the tail of many samples, neither averages them nor calls them repetitions, shows a steady median and mean, or states them beside a pass rate and no number of repetitions; and where each sample is the tail of a run, or under a twentieth of a total that its row splits into parts. Counters, sizes, time axes, unlike cases and latency distributions are not judged.)",
    .remedy = "Rerun on a quiet machine with more repetitions, or disclose the noise in the limitations.",
});

const BuiltinRule k_outlier({
    .id = "suspicious/outlier",
    .severity = Severity::warning,
    .summary = "A few samples lie far from the steady rest",
    .explanation =
        R"(Most samples agree but a few do not, as in `[10.1, 9.9, 31.0, 10.0, 10.2]`. It is a warning if they pull a stated mean by `noise_deviation`, and a note if only a median is stated.)",
    .remedy = "Find what interrupted the run, and report the median.",
});

const BuiltinRule k_warm_up({
    .id = "suspicious/warm-up",
    .severity = Severity::warning,
    .summary = "A warm-up was left in the samples",
    .explanation =
        R"(The first samples are slower than all the others by at least `warm_up_excess`, as in `[25.0, 10.1, 9.9, 10.0, 10.2]`: caches, a JIT or lazy set-up were measured with the work. It is a warning if they pull a stated mean by `noise_deviation`, and a note if only a median is stated.)",
    .remedy = "Discard warm-up runs before measuring, or report cold and warm times apart.",
});

const BuiltinRule k_drift({
    .id = "suspicious/drift",
    .severity = Severity::warning,
    .summary = "The samples drift over the run",
    .explanation =
        R"(The samples rise or fall steadily (a Mann-Kendall test) and their last third differs from their first by `drift_shift`, as in `[10.0, 10.9, 11.5, 12.6, 13.4, 14.1]`. The result then depends on how long one measures. It is a warning from `large_noise` on. The latencies of unlike requests must change fivefold, over 20 or more.)",
    .remedy = "Look for heat, a leak or a growing input, and interleave the cases.",
});

const BuiltinRule k_wide_interval({
    .id = "suspicious/wide-interval",
    .severity = Severity::warning,
    .summary = "A confidence interval is wide",
    .explanation = "The stated interval is wider than `interval_width` of its estimate, as in "
                   "`{\"median_ms\": 4, \"ci_low\": 2, "
                   "\"ci_high\": 9}`.",
    .remedy = "Take more samples on a quiet machine, or disclose the noise in the limitations.",
});

constexpr std::size_t k_fewest_of_a_trend = 5;
/// A few questions may simply be in order of their length.
constexpr std::size_t k_fewest_of_drifting_requests = 20;
constexpr std::size_t k_most_trend_points = 120;
/// For all series of a receipt together. Five samples that only rise are just within it.
constexpr double k_chance_of_drift = 0.016;
constexpr double k_large_spread = 2;
/// An average of more samples than this is firmer, by the square root of their number.
constexpr double k_samples_of_a_usual_run = 10;
/// From so many samples on, a stated tail shows that their spread is what was measured.
constexpr double k_fewest_of_a_tail = 20;
/// Requests differ, but not fivefold between the start and the end of a run on a steady machine.
constexpr double k_shift_of_distribution = 4;

/// The p value of the Mann-Kendall test for a trend, on evenly spaced samples.
double chance_of_trend(std::span<const double> samples) {
  const std::size_t stride = samples.size() / k_most_trend_points + 1;
  double points = 0;
  double balance = 0;
  for (std::size_t i = 0; i < samples.size(); i += stride, ++points) {
    for (std::size_t j = i + stride; j < samples.size(); j += stride)
      balance += samples[j] > samples[i] ? 1 : samples[j] < samples[i] ? -1 : 0;
  }
  const double steadiness = std::abs(balance) / (points * (points - 1) / 2);
  return steadiness < 0.5
             ? 1
             : std::erfc(std::abs(balance) / std::sqrt(points * (points - 1) * (2 * points + 5) / 9));
}

bool is_tail(const Name& key) {
  return key.statistic == Statistic::maximum ||
         (key.statistic == Statistic::percentile && key.fraction >= k_tail_from);
}

/// Whether the sample is one of the parts into which its row splits a total, and too small a one to move it.
bool is_minor_part(const Receipt& receipt, Value sample) {
  constexpr int k_fewest_parts = 3;
  constexpr double k_minor_share = 0.05;
  if (!receipt.is_time(sample)) return false;
  const double own = sample.number() * receipt.unit(sample).scale;
  int parts = 0;
  bool is_dwarfed = false;
  for (const Value field : Fields(sample.parent())) {
    if (!field.is_number() || !receipt.is_time(field)) continue;
    const Statistic statistic = receipt.name(field).statistic;
    parts += statistic == Statistic::none ? 1 : 0;
    is_dwarfed |=
        statistic == Statistic::sum && own < k_minor_share * field.number() * receipt.unit(field).scale;
  }
  return is_dwarfed && parts >= k_fewest_parts;
}

/// Statistics beside a pass rate are over the tasks of an evaluation, unless the record counts repetitions.
bool sums_up_tasks(const Receipt& receipt, Value statistics) {
  const auto is_rate = [&](Value field) { return receipt.name(field).is(words::k_solved_rate); };
  const auto holds_rate = [&](Value field) { return is_rate(field) || Fields(field).find(is_rate); };
  const auto counts_repetitions = [&](Value field) {
    return field.is_integer() && has_word(receipt.name(field).words, "word.repetition");
  };
  const Value record = statistics.parent();
  if (Fields(statistics).find(counts_repetitions) || Fields(record).find(counts_repetitions)) return false;
  return static_cast<bool>(Fields(record).find(holds_rate)) || Fields(statistics).find(is_rate);
}

/// Some harnesses store samples sorted. One rising series may be a drift; all of several are not.
bool are_stored_sorted(const Measurements& measurements) {
  std::size_t sorted = 0;
  for (const Measured& measured : measurements.all()) {
    if (!measured.is_repeated || measured.samples.size() < k_fewest_of_a_trend) continue;
    if (!std::is_sorted(measured.samples.begin(), measured.samples.end())) return false;
    ++sorted;
  }
  return sorted > 1;
}

class NoiseJudge {
 public:
  NoiseJudge(Receipt& receipt, const Measurements& measurements)
      : receipt_(receipt),
        sorted_(are_stored_sorted(measurements)),
        series_(static_cast<double>(std::ranges::count_if(measurements.all(), [](const Measured& measured) {
          return measured.is_repeated && measured.samples.size() >= k_fewest_of_a_trend;
        }))) {}

  void judge(const Measured& measured) {
    // The latencies of a load test follow its load. Only what is called a repetition should hold steady.
    if (measured.is_distribution && measured.samples.size() >= k_fewest_of_drifting_requests &&
        !std::ranges::is_sorted(measured.samples) && receipt_.name(measured.at).is(words::k_repetitions))
      drifts(measured);
    if (!measured.is_repeated || !(measured.centre() > 0) || is_at_clock_resolution(receipt_, measured))
      return;
    if (!sorted_ && (has_warm_up(measured) || drifts(measured))) return;
    if (is_noisy(measured)) {
      if (!has_outliers(measured)) add_noise(measured);
      return;
    }
    judge_interval(measured);
  }

  void report() {
    for (Graded* cases : {&noise_, &outliers_, &warm_ups_, &drifts_}) cases->report(receipt_.ledger);
    intervals_.report(receipt_.ledger);
  }

 private:
  double limit(const Threshold& threshold) const { return receipt_.settings[threshold]; }

  /// Whether the receipt takes the samples for one figure: it states their average or calls them repetitions,
  /// and does not report their tail. The times of a sweep or of a service are meant to differ.
  bool is_taken_as_steady(const Measured& measured) const {
    const Name& key = receipt_.name(measured.samples.empty() ? measured.at : measured.series->values[0]);
    // The tail of a run differs from run to run however quiet the machine, and a zero is no reading.
    if (measured.minimum == 0 || (!measured.samples.empty() && is_tail(key))) return false;
    if (!measured.samples.empty() && is_minor_part(receipt_, measured.series->values[0])) return false;
    if (measured.summary == nullptr) {
      const Name& list = receipt_.name(measured.at);
      return list.subject.empty() || has_word(list.words, "word.repetition");
    }
    if (measured.samples.empty() && sums_up_tasks(receipt_, measured.summary->owner)) return false;
    // A `count` of many values, unlike a number of runs, is as likely of different inputs.
    if (measured.samples.empty() && receipt_.facts.packs.empty() &&
        measured.count > k_samples_of_a_usual_run && measured.summary->count.key() == "count")
      return false;
    const auto states_tail = [&](Value field) {
      return receipt_.name(field).statistic == Statistic::percentile && is_tail(receipt_.name(field));
    };
    return measured.count < k_fewest_of_a_tail || !Fields(measured.summary->owner).find(states_tail);
  }

  /// Whether the statistics alone show that a few slow samples make the spread, and leave the result alone.
  bool is_steady_but_for_its_tail(const Measured& measured) const {
    const double from_best =
        measured.is_time ? measured.median / measured.minimum : measured.maximum / measured.median;
    return measured.samples.empty() && from_best < 1 + limit(k_large_noise) &&
           !(std::abs(measured.mean / measured.median - 1) >= limit(k_noise_deviation));
  }

  static double average(const Measured& measured) {
    return std::isnan(measured.mean) ? measured.median : measured.mean;
  }
  static double farthest(const Measured& measured) {
    return std::fmax(measured.maximum / average(measured) - 1, 1 - measured.minimum / average(measured));
  }

  bool is_noisy(const Measured& measured) const {
    // A maximum without a minimum is that of a latency distribution's tail.
    const bool has_extremes = !std::isnan(measured.minimum + measured.maximum);
    return measured.deviation / average(measured) >= limit(k_noise_deviation) ||
           (has_extremes && farthest(measured) >= limit(k_noise_extreme));
  }

  /// Whether the receipt states a mean, and the samples outside `rest` have moved it.
  bool pulls_mean(const Measured& measured, std::span<const double> rest) const {
    return measured.summary != nullptr && measured.summary->mean && is_taken_as_steady(measured) &&
           std::abs(measured.mean / mean(rest) - 1) >= limit(k_noise_deviation);
  }

  Detail detail(const Measured& measured, const std::string& text) const {
    return {.message = label_of(receipt_, measured) + ' ' + text,
            .related = measured.statistics(),
            .samples = measured.samples};
  }

  bool has_warm_up(const Measured& measured) {
    const std::span<const double> samples = measured.samples;
    if (samples.size() < 4) return false;
    // A rate warms up from below.
    const auto cost = [&](double sample) { return measured.is_time ? sample : 1 / sample; };
    const double usual = cost(measured.median);
    std::size_t leading = 0;
    while (leading < samples.size() && cost(samples[leading]) >= usual * (1 + limit(k_warm_up_excess)))
      ++leading;
    if (leading == 0 || leading > (samples.size() + 1) / 3) return false;
    const auto rest = samples.subspan(leading);
    const auto [least, most] = std::minmax_element(rest.begin(), rest.end());
    const double slowest_of_rest = std::max(cost(*least), cost(*most));
    if (cost(samples[0]) - usual < 2 * (slowest_of_rest - usual) ||
        deviation(rest) >= limit(k_noise_deviation) * mean(rest))
      return false;
    // One slow sample among thousands moves no statistic.
    if (std::abs(measured.mean / mean(rest) - 1) < 0.01 && !is_noisy(measured)) return false;
    const double factor = cost(samples[0]) / cost(median(rest));
    warm_ups_.add(pulls_mean(measured, rest), measured.at, factor, [&] {
      return detail(measured, fmt::format("starts {} slower than it goes on: {}, then a median of {}",
                                          show_factor(factor), show_quantity(samples[0], measured.unit),
                                          show_quantity(median(rest), measured.unit)));
    });
    return true;
  }

  bool drifts(const Measured& measured) {
    const std::span<const double> samples = measured.samples;
    if (samples.size() < k_fewest_of_a_trend ||
        measured.maximum - measured.minimum < limit(k_drift_shift) * measured.minimum)
      return false;
    const std::size_t third = (samples.size() + 1) / 3;
    const double start = median(samples.first(third));
    const double end = median(samples.last(third));
    const double shift = std::abs(end - start) / std::min(start, end);
    const double least = measured.is_repeated ? limit(k_drift_shift) : k_shift_of_distribution;
    if (!(shift >= least) || chance_of_trend(samples) * std::max(series_, 1.0) > k_chance_of_drift)
      return false;
    drifts_.add(
        shift >= limit(k_large_noise) && (measured.is_distribution || is_taken_as_steady(measured)),
        measured.at, shift, [&] {
          return detail(
              measured,
              fmt::format("drifts from {} to {} over {} samples{}", show_quantity(start, measured.unit),
                          show_quantity(end, measured.unit), samples.size(),
                          std::is_sorted(samples.begin(), samples.end()) ? ", unless they were sorted" : ""));
        });
    return true;
  }

  bool has_outliers(const Measured& measured) {
    if (measured.samples.size() < 5) return false;
    const double reach = 3 * limit(k_noise_deviation) * measured.median;
    std::vector<double> rest;
    std::copy_if(measured.samples.begin(), measured.samples.end(), std::back_inserter(rest),
                 [&](double sample) { return std::abs(sample - measured.median) <= reach; });
    const std::size_t far = measured.samples.size() - rest.size();
    if (far == 0 || 5 * far > measured.samples.size() ||
        deviation(rest) >= limit(k_noise_deviation) * mean(rest))
      return false;
    const double extreme = measured.maximum - measured.median > measured.median - measured.minimum
                               ? measured.maximum
                               : measured.minimum;
    outliers_.add(
        pulls_mean(measured, rest), measured.at, std::abs(std::log(extreme / measured.median)), [&] {
          return detail(measured,
                        fmt::format("has {} of {} samples far from the median of {}; the farthest is {}", far,
                                    measured.samples.size(), show_quantity(measured.median, measured.unit),
                                    show_quantity(extreme, measured.unit)));
        });
    return true;
  }

  void add_noise(const Measured& measured) {
    const double spread = measured.minimum > 0 ? measured.maximum / measured.minimum : k_unknown;
    const double share = measured.deviation / average(measured);
    // Two samples are reported as too few. Many give a firm average, and have far extremes by chance.
    const double firmness = std::sqrt(std::fmax(measured.count / k_samples_of_a_usual_run, 1));
    const bool is_wide =
        std::isnan(share) ? !(spread < k_large_spread * firmness) : share >= limit(k_large_noise) * firmness;
    const bool is_large = is_wide && !(measured.count < 3) && is_taken_as_steady(measured) &&
                          !is_steady_but_for_its_tail(measured);
    noise_.add(is_large, measured.at, std::isnan(spread) ? 1 + 2 * std::fmax(share, 0) : spread, [&] {
      std::string text = "is noisy";
      if (!std::isnan(measured.minimum + measured.maximum)) {
        text = fmt::format("spreads {}from {} to {}", std::isnan(spread) ? "" : show_factor(spread) + ", ",
                           show_quantity(measured.minimum, measured.unit),
                           show_quantity(measured.maximum, measured.unit));
      }
      return detail(measured, std::isnan(share) ? text
                                                : fmt::format("{}; its deviation is {} of its mean", text,
                                                              show_share(share)));
    });
  }

  void judge_interval(const Measured& measured) {
    const double width = (measured.high - measured.low) / measured.centre();
    if (!(width >= limit(k_interval_width))) return;
    const double factor = measured.low > 0 ? measured.high / measured.low : 1 + width;
    intervals_.add(measured.summary->high, factor, [&] {
      const std::string extent =
          measured.low > 0 ? show_factor(factor) + " wide" : show_share(width) + " of its estimate";
      return Detail{
          .message = fmt::format("the interval of {} is {}, from {} to {}", case_label(receipt_, measured.at),
                                 extent, show_quantity(measured.low, measured.unit),
                                 show_quantity(measured.high, measured.unit)),
          .related = {measured.summary->low, measured.at},
          .samples = measured.samples};
    });
  }

  Receipt& receipt_;
  bool sorted_;
  double series_;  ///< Those that could show a trend by chance.
  Graded noise_{k_noise};
  Graded outliers_{k_outlier};
  Graded warm_ups_{k_warm_up};
  Graded drifts_{k_drift};
  Offenders intervals_{k_wide_interval};
};

}  // namespace

void check_noise(Receipt& receipt, const Measurements& measurements) {
  NoiseJudge judge(receipt, measurements);
  for (const Measured& measured : measurements.all()) judge.judge(measured);
  judge.report();
}

}  // namespace benchaudit::suspicious
