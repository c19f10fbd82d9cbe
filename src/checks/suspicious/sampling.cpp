// Whether the samples can show a spread at all: their number, the clock, and times that never vary.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "checks/suspicious/checks.h"
#include "checks/suspicious/precision.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/graded.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const Threshold k_fewest_samples("fewest_samples", 3, "The fewest samples that a timing should rest on");
const Threshold k_fewest_ticks("fewest_clock_ticks", 5,
                               "The fewest ticks of the clock that a timing should last");

const BuiltinRule k_few_samples({
    .id = "suspicious/few-samples",
    .severity = Severity::warning,
    .summary = "A timing rests on too few samples",
    .explanation =
        R"(With fewer than `fewest_samples`, as in `"samples_ms": [12.4]`, nothing shows how far the next run would differ. It is a warning where the receipt states a speedup, where the timing is the receipt's own result and not that of a row, or where a case has lost a sample that most others have. Otherwise it is a note.)",
    .remedy = "Repeat the measurement, or disclose the number of samples in the limitations.",
});

const BuiltinRule k_clock({
    .id = "suspicious/clock-resolution",
    .severity = Severity::warning,
    .summary = "Times are at the resolution of the clock",
    .explanation = "A fifth of the samples read zero, or they last fewer than `fewest_clock_ticks` steps of "
                   "the clock, as in "
                   "`\"samples_s\": [0.001, "
                   "0.002, 0.001, 0.001, 0.002]`. The step is the stated resolution, or else the one that "
                   "the samples share. A part that is always zero, beside a finely read time, never ran and "
                   "is not reported.",
    .remedy = "Time a loop of many calls, or use a finer clock.",
});

const BuiltinRule k_zero_variance({
    .id = "suspicious/zero-variance",
    .severity = Severity::warning,
    .summary = "Wall times do not vary at all",
    .explanation = "Real timings differ from run to run. `\"samples_ms\": [12.375, 12.375, 12.375]` is one "
                   "measurement repeated, "
                   "a cached result, or rounded too coarsely. Counters and sizes may repeat.",
    .remedy = "Record each run's own time, at the clock's full precision.",
});

constexpr double k_coarsest_clock_seconds = 0.02;
/// Fewer zeros than one in so many samples hardly move an average.
constexpr double k_samples_for_each_zero = 5;

/// The step of which all the samples are small multiples; 0 if there is none.
double shared_step(const Measured& measured) {
  double step = measured.minimum > 0 ? measured.minimum : measured.maximum;
  std::size_t at_minimum = 0;
  for (const double sample : measured.samples) {
    const double gap = sample - measured.minimum;
    if (gap > 1e-3 * measured.maximum)
      step = std::min(step, gap);
    else
      ++at_minimum;
  }
  const auto is_multiple = [&](double sample) {
    return std::abs(sample / step - std::round(sample / step)) < 0.02;
  };
  const bool repeats =
      at_minimum > 1 || std::count(measured.samples.begin(), measured.samples.end(), measured.median) > 1;
  return step > 0 && repeats && std::all_of(measured.samples.begin(), measured.samples.end(), is_multiple)
             ? step
             : 0;
}

/// The clock's step, if the samples last only a few of them.
double coarse_step(const Receipt& receipt, const Measured& measured) {
  if (!measured.is_time || measured.samples.size() < 5 || measured.minimum == measured.maximum ||
      measured.minimum < 0)
    return 0;
  const double ticks = receipt.settings[k_fewest_ticks];
  if ((measured.maximum - measured.minimum) * ticks < measured.median) return 0;
  const double step = shared_step(measured);
  const bool is_last_digit = step < 2.5 * half_unit(measured.series->values[0]);
  const bool could_be_clock =
      measured.unit.dimension == Dimension::time && step * measured.unit.scale <= k_coarsest_clock_seconds;
  const bool few_levels = measured.maximum - measured.minimum < 3.5 * step;
  return measured.median < ticks * step && few_levels && (is_last_digit || could_be_clock) ? step : 0;
}

/// In seconds; 0 if none is stated, or if times are averages over a loop, which may honestly be finer.
double stated_resolution(const Receipt& receipt) {
  const auto names_resolution = [](const Name& key) {
    return key.unit.dimension == Dimension::time && key.has(words::k_incidental) &&
           has_word(key.words, "word.resolution");
  };
  for (const Value stated : receipt.members(names_resolution)) {
    if (stated.number() > 0 &&
        receipt.members([](const Name& key) { return key.has(words::k_inner_count); }).empty())
      return stated.number() * receipt.unit(stated).scale;
  }
  return 0;
}

int significant_digits_of(Value number) {
  return static_cast<int>(std::floor(std::log10(std::abs(number.number())))) + 1 - number.last_digit();
}

Value first_figure(const Measured& measured) {
  return measured.samples.empty() ? measured.at : measured.series->values[0];
}

/// The last printed digit, if constant times are only a few of it: "3, 3, 3, 3, 3" is a coarse clock and no
/// copy.
double step_of_constant(const Receipt& receipt, const Measured& measured) {
  const Value figure = first_figure(measured);
  const double step = 2 * half_unit(figure);
  const bool is_constant =
      measured.count >= 5 && measured.minimum == measured.maximum && measured.minimum > 0;
  return is_constant && figure.is_number() && figure.number() < receipt.settings[k_fewest_ticks] * step ? step
                                                                                                        : 0;
}

bool never_varies(const Receipt& receipt, const Measured& measured) {
  if (!measured.is_time || !(measured.centre() > 0) || !(measured.count >= 3)) return false;
  const Value figure = first_figure(measured);
  if (!figure.is_number() || !std::isfinite(figure.number()) || figure.number() == 0) return false;
  // The medians of many calls settle on one tick of the clock, and the best time so far may stand for long.
  const Name& key = receipt.name(figure);
  if (measured.series != nullptr && (key.statistic != Statistic::none || may_be_shared(receipt, figure, 0)))
    return false;
  // Three times of two digits can agree by rounding.
  const bool telling = measured.count >= 5 || significant_digits_of(figure) >= 3;
  if (!std::isnan(measured.minimum + measured.maximum))
    return telling && measured.minimum == measured.maximum;
  return telling && measured.deviation == 0;
}

/// Beside a time that was read to many digits, one that is always zero is that of a part which never ran.
bool is_idle_part(const Receipt& receipt, const Measured& measured) {
  constexpr int k_digits_of_a_fine_clock = 7;
  return measured.maximum == 0 && Fields(first_figure(measured).parent()).find([&](Value field) {
    return field.is_number() && !field.is_integer() &&
           receipt.name(field).unit.dimension == Dimension::time &&
           informative_digits(field.number()) >= k_digits_of_a_fine_clock;
  });
}

void check_clock(Receipt& receipt, const Measurements& measurements) {
  Offenders coarse(k_clock);
  const double resolution = stated_resolution(receipt);
  for (const Measured& measured : measurements.all()) {
    if (!measured.is_time || !(measured.is_repeated || measured.is_distribution) ||
        is_idle_part(receipt, measured))
      continue;
    const auto zeros = std::count(measured.samples.begin(), measured.samples.end(), 0.0);
    const bool timed = measured.unit.dimension == Dimension::time;
    const bool under_stated =
        timed && measured.centre() * measured.unit.scale < receipt.settings[k_fewest_ticks] * resolution;
    const double step = under_stated
                            ? resolution / measured.unit.scale
                            : std::max(coarse_step(receipt, measured), step_of_constant(receipt, measured));
    if (step == 0 && (static_cast<double>(zeros) < std::fmax(measured.count / k_samples_for_each_zero, 1) ||
                      measured.count < 3 || !measured.is_repeated || !receipt.facts.failures.empty()))
      continue;
    coarse.add(measured.at, step > 0 ? step / measured.centre() : 1, [&] {
      const std::string label = label_of(receipt, measured);
      return Detail{.message = step > 0 ? fmt::format("{} is about {} on a clock that steps by {}", label,
                                                      show_quantity(measured.centre(), measured.unit),
                                                      show_quantity(step, measured.unit))
                                        : fmt::format("{} reads zero in {} of {}", label, zeros,
                                                      counted(measured.samples.size(), "sample")),
                    .samples = measured.samples};
    });
  }
  coarse.report(receipt.ledger);
}

/// As `round-2.csv` is: its run's other files hold the other samples.
bool is_one_round(const Receipt& receipt) {
  const std::vector<std::string>& parts = receipt.name(file_name(receipt.path)).words;
  return std::adjacent_find(parts.begin(), parts.end(), [](const std::string& word, const std::string& next) {
           return is_phrase(word, "word.repetition") && !word.ends_with('s') && next.size() <= 2 &&
                  is_decimal(next);
         }) != parts.end();
}

bool states_speedup(const Receipt& receipt) {
  return std::ranges::any_of(receipt.facts.comparisons,
                             [&](const Comparison& comparison) {
                               const Value arm = comparison.numerator;
                               return arm.document() == &receipt.document && receipt.is_time(arm);
                             }) ||
         std::ranges::any_of(
             receipt.members([](const Name& key) { return has_word(key.words, "word.speedup"); }),
             [](Value speedup) { return speedup.is_number(); });
}

void check_sample_counts(Receipt& receipt, const Measurements& measurements) {
  if (is_one_round(receipt)) return;
  Graded few(k_few_samples);
  const double fewest = receipt.settings[k_fewest_samples];
  bool any_count = false;
  std::map<double, std::size_t> with_count;
  std::size_t timings = 0;
  std::vector<const Measured*> with_few;
  for (const Measured& measured : measurements.all()) {
    any_count |= measured.count > 0 || (measured.summary != nullptr && measured.summary->count);
    if (!measured.is_repeated || !(measured.count > 0) || is_cold(receipt, measured.at)) continue;
    ++timings;
    ++with_count[measured.count];
    if (measured.count < fewest) with_few.push_back(&measured);
  }
  const bool concludes = (!any_count || !with_few.empty()) && states_speedup(receipt);
  for (const Measured* measured : with_few) {
    const bool is_headline =
        (first_figure(*measured).parent() == receipt.root() && receipt.name(measured->at).subject.empty()) ||
        (measured->at.parent() == receipt.root() && measured->at.at(0).is_number());
    const bool has_lost_one = measured->count + 1 >= fewest && 2 * with_count[measured->count + 1] > timings;
    few.add(concludes || is_headline || has_lost_one, measured->at, -measured->count, [&] {
      return Detail{.message = fmt::format("{} rests on {}", label_of(receipt, *measured),
                                           counted(static_cast<std::size_t>(measured->count), "sample")),
                    .related = {measured->summary != nullptr ? measured->summary->count : Value()},
                    .samples = measured->samples};
    });
  }
  if (!any_count) {
    const auto times = [](const Name& key) {
      return key.unit.dimension == Dimension::time && !key.has(words::k_incidental);
    };
    const auto repeats = [](const Name& key) {
      // Without timings beside it, a number of samples is as likely the size of a grid or a data set.
      return key.is(words::k_repetitions) && key.words.back().ends_with('s') && key.words.back() != "samples";
    };
    std::vector<Value> declared = receipt.members(repeats);
    std::erase_if(declared, [&](Value count) {
      return !count.is_integer() || count.number() < 1 || count.number() >= fewest;
    });
    // A plan has times too, but round ones.
    const auto was_measured = [](Value time) {
      return time.is_container() || informative_digits(time.number()) > 1;
    };
    if (!declared.empty() && std::ranges::none_of(receipt.members(times), was_measured)) declared.clear();
    for (const Value count : declared) {
      few.add(concludes, count, -count.number(), [&] {
        return Detail{.message = fmt::format("{} is only {}", case_label(receipt, count), count.text())};
      });
    }
  }
  few.report(receipt.ledger);
}

}  // namespace

bool is_at_clock_resolution(const Receipt& receipt, const Measured& measured) {
  return coarse_step(receipt, measured) > 0;
}

void check_sampling(Receipt& receipt, const Measurements& measurements) {
  check_sample_counts(receipt, measurements);
  check_clock(receipt, measurements);
  Offenders constant(k_zero_variance);
  for (const Measured& measured : measurements.all()) {
    if (!never_varies(receipt, measured) || step_of_constant(receipt, measured) > 0) continue;
    constant.add(measured.at, measured.count, [&] {
      return Detail{.message = fmt::format("all {} times of {} are exactly {}", show_number(measured.count),
                                           label_of(receipt, measured), show_number(measured.centre())),
                    .related = measured.statistics(),
                    .samples = measured.samples};
    });
  }
  constant.report(receipt.ledger);
}

}  // namespace benchaudit::suspicious
