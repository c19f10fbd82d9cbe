// Rates that no device reaches: above the peak stated beside them, or above what any hardware does.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "checks/suspicious/work.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const BuiltinRule k_over_peak({
    .id = "suspicious/over-peak",
    .severity = Severity::warning,
    .summary = "A rate is above the device's stated peak",
    .explanation =
        R"(In `{"bandwidth_gb_s": 1141, "peak_bandwidth_gb_s": 720}` the device did more than it can. The timer missed part of the work, the data came from a cache, or the work or the peak is miscounted. A share of the peak above 100% says the same.)",
    .remedy = "Wait for the device before reading the clock, and use more data than its caches hold.",
});

const BuiltinRule k_beyond_hardware({
    .id = "suspicious/beyond-hardware",
    .severity = Severity::warning,
    .summary = "A rate is beyond any hardware",
    .explanation =
        R"(A stated rate, or the one that a row's sizes and time imply, is above the ceiling for its kind, as in `{"op": "matmul", "m": 16384, "n": 16384, "k": 16384, "time_ms": 0.03}`. The ceilings are for one device and one stream, so a receipt that names several devices or a batch is not judged.)",
    .remedy = "Check that the timer covers all of the work, and the units of the time and the size.",
});

/// Boost clocks and rounded data sheets put an honest rate a little above the peak.
constexpr double k_peak_slack = 1.05;

struct Ceiling {
  std::string_view kind;  ///< Under `[ceiling]` in rules/phrases.toml.
  std::string_view words;

  std::string_view fact(std::string_view name) const {
    return phrases(fmt::format("ceiling.{}.{}", kind, name))[0];
  }
};
constexpr Ceiling k_bytes_ceiling{"bytes", "ceiling.bytes.words"};
constexpr Ceiling k_flops_ceiling{"flops", "ceiling.flops.words"};
constexpr Ceiling k_decode_ceiling{"decode", "ceiling.decode.words"};

const Ceiling* ceiling_of(const Name& key) {
  if (key.unit.dimension != Dimension::rate || !(is_plain_or_sum(key.statistic) || is_level(key.statistic)))
    return nullptr;
  for (const Ceiling* ceiling : {&k_bytes_ceiling, &k_flops_ceiling, &k_decode_ceiling}) {
    if (has_word(key.words, ceiling->words)) return ceiling;
  }
  return nullptr;
}

bool names_peak(const Name& key) {
  return has_word(key.words, "word.peak");
}

double per_second(const Receipt& receipt, Value rate) {
  return rate.number() * receipt.name(rate).unit.scale;
}

/// The highest peak of the rate's kind in the nearest record that has one, or in a block about the machine.
Value peak_for(const Receipt& receipt, Value rate) {
  Value peak;
  const auto consider = [&](Value field) {
    const Name& key = receipt.name(field);
    if (field.number() > 0 && key.unit.dimension == Dimension::rate && names_peak(key) &&
        ceiling_of(key) == ceiling_of(receipt.name(rate)) &&
        !(per_second(receipt, peak) > per_second(receipt, field)))
      peak = field;
  };
  for (Value record = rate.parent(); record && !peak; record = record.parent()) {
    for (const Value field : Fields(record)) {
      consider(field);
      for (const Value inner : Fields(receipt.name(field).has(words::k_machine) ? field : Value()))
        consider(inner);
    }
  }
  return peak;
}

void check_peaks(Receipt& receipt) {
  Offenders over(k_over_peak);
  const auto hardware_rates = [&](bool peaks) {
    return receipt.members([&](const Name& key) {
      const Ceiling* kind = ceiling_of(key);
      return kind != nullptr && kind != &k_decode_ceiling && names_peak(key) == peaks &&
             !has_word(key.words, "word.nominal");
    });
  };
  for (const Value rate : hardware_rates(true).empty() ? std::vector<Value>() : hardware_rates(false)) {
    const Value peak = peak_for(receipt, rate);
    const double share = per_second(receipt, rate) / per_second(receipt, peak);
    if (!(share > k_peak_slack)) continue;
    over.add(rate, share, [&] {
      return Detail{.message = fmt::format("{} is {}, which is {} of `{}`", case_label(receipt, rate),
                                           rate.text(), show_share(share), peak.key()),
                    .related = {peak}};
    });
  }
  const auto is_share_of_peak = [](const Name& key) {
    return key.unit.dimension == Dimension::percent && has_phrase(join(key.words, " "), "ceiling.share");
  };
  for (const Value share : over.empty() ? receipt.members(is_share_of_peak) : std::vector<Value>()) {
    if (!(share.number() > 100 * k_peak_slack)) continue;
    over.add(share, share.number(), [&] {
      return Detail{.message = fmt::format("{} is {}, above 100% of the peak", case_label(receipt, share),
                                           share.text())};
    });
  }
  over.report(receipt.ledger);
}

class CeilingJudge {
 public:
  explicit CeilingJudge(Receipt& receipt) : receipt_(receipt) {}

  void judge_stated(Value rate) {
    const Name& key = receipt_.name(rate);
    // A whole number of `prefill_flops` counts operations.
    const bool is_an_amount = rate.is_integer() && key.words.back() == "flops";
    if (names_peak(key) || key.has(words::k_shared) || is_an_amount) return;
    // Of a block of statistics or a list of samples, the lowest says that every sample is beyond the ceiling.
    Value lowest = rate.is_number() ? rate : Value();
    for (const Value part : rate) {
      const Statistic statistic = receipt_.name(part).statistic;
      const bool is_sample = rate.is_array() || is_level(statistic) || statistic == Statistic::minimum;
      if (is_sample && part.is_number() && !(lowest.number() <= part.number())) lowest = part;
    }
    add(lowest, lowest.number() * key.unit.scale, *ceiling_of(key), "is");
  }

  void judge_implied(Value row) {
    const Value time = Fields(row).find([&](Value field) { return is_whole_time(receipt_, field); });
    const double seconds = time.number() * receipt_.name(time).unit.scale;
    if (!(seconds > 0)) return;
    const Work work = work_of(receipt_, row);
    add(time, work.bytes / seconds, k_bytes_ceiling, "implies");
    add(time, work.operations / seconds, k_flops_ceiling, "implies");
  }

  void report() { beyond_.report(receipt_.ledger); }

 private:
  bool works_in_parallel(const Ceiling& ceiling) const {
    const std::string list = fmt::format("ceiling.{}.parallel", ceiling.kind);
    return std::ranges::any_of(
        receipt_.members([&](const Name& key) { return has_word(key.words, list); }),
        [](Value field) { return (field.is_integer() && field.number() > 1) || field.size() > 1; });
  }

  void add(Value at, double rate, const Ceiling& ceiling, std::string_view verb) {
    auto [known, is_new] = limits_.try_emplace(&ceiling, HUGE_VAL);
    if (is_new && !works_in_parallel(ceiling))
      known->second = parse_number(ceiling.fact("per_second")).value_or(HUGE_VAL);
    if (!(rate > known->second) || std::isinf(rate)) return;
    beyond_.add(at, rate / known->second, [&] {
      return Detail{.message = fmt::format("{} {} {:.3g} {}; {}", case_label(receipt_, at), verb, rate,
                                           ceiling.fact("unit"), ceiling.fact("fastest"))};
    });
  }

  Receipt& receipt_;
  std::map<const Ceiling*, double> limits_;
  Offenders beyond_{k_beyond_hardware};
};

}  // namespace

void check_ceilings(Receipt& receipt, bool times_are_flat) {
  check_peaks(receipt);
  // Flat times explain every rate that comes of them.
  if (times_are_flat) return;
  CeilingJudge judge(receipt);
  for (const Value rate : receipt.members([](const Name& key) { return ceiling_of(key) != nullptr; }))
    judge.judge_stated(rate);
  const auto is_work = [](const Name& key) {
    return key.is(words::k_bytes_moved) || key.is(words::k_flop_count) ||
           key.starts_with(words::k_problem_size) || key.is(words::k_shape);
  };
  Value last_row;
  for (const Value work : receipt.members(is_work)) {
    if (std::exchange(last_row, work.parent()) != work.parent()) judge.judge_implied(work.parent());
  }
  judge.report();
}

}  // namespace benchaudit::suspicious
