// A receipt's errors against its own tolerances, and tolerances that anything would meet.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "checks/failure/verdicts.h"
#include "checks/failure/words.h"
#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const BuiltinRule k_over_tolerance({
    .id = "suspicious/over-tolerance",
    .severity = Severity::warning,
    .summary = "An error is above the receipt's own tolerance",
    .explanation =
        R"(In `{"max_abs_error": 0.02, "atol": 0.001}` the timed code gave a wrong answer by the receipt's own standard. An error or an output that is not a number fails every tolerance. With both an absolute and a relative tolerance, both must be exceeded, and the record must not say that its elements passed. Where the receipt itself says `"passed": false`, failure/gate reports it instead.)",
    .remedy = "Fix the computation before publishing its time.",
});

const BuiltinRule k_vacuous_tolerance({
    .id = "suspicious/vacuous-tolerance",
    .severity = Severity::warning,
    .summary = "A correctness check could not have failed",
    .explanation = "An output of all zeros would meet the tolerance in `{\"reference\": [0.00003], \"atol\": "
                   "0.001}`, and so "
                   "would it any relative tolerance of 1 or more. A reference that is not a number settles "
                   "nothing either.",
    .remedy = "Scale the tolerance to the reference, or use inputs that give larger outputs.",
});

enum class Measure { plain, absolute, relative };

Measure measure_of(const Name& key) {
  if (has_word(key.words, "word.absolute")) return Measure::absolute;
  return has_word(key.words, "word.relative") ? Measure::relative : Measure::plain;
}

/// The tolerances that one record sets.
struct Tolerances {
  Value plain, absolute, relative;

  Value& of(Measure measure) {
    return measure == Measure::plain ? plain : measure == Measure::absolute ? absolute : relative;
  }
};

/// Whether a tolerance such as "gradient_tol" is meant for this error.
bool applies_to(const Receipt& receipt, Value tolerance, const Name& error) {
  const std::vector<std::string>& parts = receipt.name(tolerance).words;
  return std::all_of(parts.begin(), parts.end(), [&](const std::string& word) {
    const Name& part = receipt.name(word);
    return parts.size() == 1 || part.has(words::k_tolerance) || part.has(words::k_error) ||
           measure_of(part) != Measure::plain || part.has(failure::words::k_not_outcome) ||
           std::find(error.words.begin(), error.words.end(), word) != error.words.end();
  });
}

class ToleranceJudge {
 public:
  ToleranceJudge(Receipt& receipt, const std::vector<Value>& tolerances) : receipt_(receipt) {
    for (const Value tolerance : tolerances) {
      enter(tolerance.parent(), tolerance);
      // `tolerances` holds limits, and `first_row_above_tolerance` does not.
      for (const Value part : Fields(receipt.name(tolerance).words.size() <= 2 ? tolerance : Value()))
        enter(tolerance.parent(), part);
      // A block of settings speaks for the record that holds it.
      const Name& block = receipt.name(tolerance.parent());
      if (block.ends_with(failure::words::k_setting) || block.ends_with(failure::words::k_gate))
        enter(tolerance.parent().parent(), tolerance);
    }
  }

  void judge_error(Value error) {
    Tolerances set = nearest(error.parent(), receipt_.name(error));
    const Measure measure = measure_of(receipt_.name(error));
    Value limit = set.of(measure) ? set.of(measure) : set.plain;
    if (!limit && measure == Measure::plain && !(set.absolute && set.relative))
      limit = set.absolute ? set.absolute : set.relative;
    if (std::isnan(error.number()) && !limit) limit = set.absolute ? set.absolute : set.relative;
    if (!limit || receipt_.unit(limit).scale != receipt_.unit(error).scale || !exceeds(error, limit)) return;
    if (!std::isnan(error.number()) && may_meet_other_measure(error, measure, set, limit)) return;
    if (has_own_verdict(error, set) || failure::is_judged_failed(receipt_, error) ||
        failure::is_setting(receipt_, error) ||
        has_word(receipt_.name(error.parent()).words, "word.reference"))
      return;
    over_.add(error, std::isnan(error.number()) ? HUGE_VAL : std::abs(error.number()) / limit.number(), [&] {
      return Detail{.message = fmt::format("{} is {}, beyond its own `{}` of {}", case_label(receipt_, error),
                                           error.text(), limit.key(), limit.text()),
                    .related = {limit}};
    });
  }

  void judge_reference(Value reference) {
    const Tolerances set = nearest(reference.parent(), receipt_.name(""));
    const Value absolute = set.absolute ? set.absolute : set.plain;
    if (!absolute && !set.relative) return;
    const double atol = absolute ? absolute.number() : 0;
    const double rtol = set.relative ? set.relative.number() : 0;
    const Value limit = absolute ? absolute : set.relative;
    const Value output = Fields(reference.parent()).find([&](Value field) {
      return receipt_.name(field).is(words::k_output) && field.kind() == reference.kind() &&
             field.size() == reference.size();
    });
    double largest = 0;
    for (std::size_t i = 0; i < std::max<std::size_t>(reference.size(), 1); ++i) {
      const Value expected = reference.is_array() ? reference.at(i) : reference;
      const Value got = reference.is_array() ? output.at(i) : output;
      if (!expected.is_number()) return;
      if (std::isnan(expected.number()))
        return add_vacuous(expected, limit,
                           "the reference is not a number, so the comparison is inconclusive");
      largest = std::max(largest, std::abs(expected.number()));
      const double allowed =
          atol + rtol * std::abs(expected.number()) + printing_slack(expected) + printing_slack(got);
      if (got.is_number() && got.number() != expected.number() &&
          !(std::abs(got.number() - expected.number()) <= allowed))
        return add_wrong_output(got, expected, limit);
    }
    if (largest > 0 && rtol < 1 && largest <= atol + rtol * largest) {
      add_vacuous(limit, reference,
                  fmt::format("an output of zeros would meet `{}` of {}: the reference is at most {}",
                              limit.key(), limit.text(), show_number(largest, 4)));
    }
  }

  void add_vacuous(Value at, Value other, const std::string& message) {
    vacuous_.add(at, 0, [&] { return Detail{.message = message, .related = {other}}; });
  }

  void report() {
    over_.report(receipt_.ledger);
    vacuous_.report(receipt_.ledger);
  }

 private:
  static constexpr std::size_t k_most_in_record = 16;

  static bool exceeds(Value error, Value limit) {
    return !(std::abs(error.number()) <= limit.number() * (1 + k_float_slack));
  }
  /// A short number such as 0 or 1.5 is more likely exact than rounded.
  static double printing_slack(Value number) {
    return number.is_number() && number.last_digit() < -2 ? half_unit(number) : 0;
  }

  void enter(Value record, Value tolerance) {
    if (record && tolerance.number() >= 0 && by_record_[record.id()].size() < k_most_in_record)
      by_record_[record.id()].push_back(tolerance);
  }

  Tolerances nearest(Value record, const Name& error) const {
    for (int level = 0; record && level < 5; record = record.parent(), ++level) {
      const auto found = by_record_.find(record.id());
      if (found == by_record_.end()) continue;
      Tolerances set;
      for (const Value tolerance : found->second) {
        if (applies_to(receipt_, tolerance, error)) set.of(measure_of(receipt_.name(tolerance))) = tolerance;
      }
      if (set.plain || set.absolute || set.relative) return set;
    }
    return {};
  }

  /// A record may admit the miss in a flag of its own. And each element may use the sum of two tolerances, so
  /// that the largest errors do not refute a pass.
  bool has_own_verdict(Value error, const Tolerances& set) const {
    const bool may_add_up =
        set.absolute.number() > 0 && set.relative.number() > 0 && !std::isnan(error.number());
    return static_cast<bool>(Fields(error.parent()).find([&](Value flag) {
      const Name& key = receipt_.name(flag);
      return flag.is_true()
                 ? may_add_up && (key.is(failure::words::k_passed) || key.is(failure::words::k_correctness))
                 : flag.is_false() && has_word(key.words, "word.within");
    }));
  }

  /// A check passes within either its absolute or its relative tolerance.
  bool may_meet_other_measure(Value error, Measure measure, Tolerances& set, Value limit) const {
    if (measure == Measure::plain) return false;
    const Measure other = measure == Measure::absolute ? Measure::relative : Measure::absolute;
    const Value other_error = Fields(error.parent()).find([&](Value field) {
      const Name& key = receipt_.name(field);
      return field.is_number() && key.has(words::k_error) && !key.has(words::k_tolerance) &&
             measure_of(key) == other;
    });
    if (limit == set.plain) return other_error && !exceeds(other_error, limit);
    return set.of(other).number() > 0 && !(other_error && exceeds(other_error, set.of(other)));
  }

  void add_wrong_output(Value got, Value expected, Value limit) {
    if (failure::is_judged_failed(receipt_, got)) return;
    over_.add(got, HUGE_VAL, [&] {
      return Detail{.message = fmt::format("{} is {} against a reference of {}, beyond its own `{}` of {}",
                                           case_label(receipt_, got), got.text(), expected.text(),
                                           limit.key(), limit.text()),
                    .related = {expected, limit}};
    });
  }

  Receipt& receipt_;
  std::unordered_map<NodeId, std::vector<Value>> by_record_;
  Offenders over_{k_over_tolerance};
  Offenders vacuous_{k_vacuous_tolerance};
};

bool names_error(const Name& key) {
  const bool is_margin = key.statistic == Statistic::standard_error || key.has(failure::words::k_score) ||
                         key.has(words::k_pass_rate);
  // `baseline_residual` is how a rival fared, which is a measurement.
  const bool is_of_rival = !key.words.empty() && is_phrase(key.words.front(), "word.baseline");
  return key.has(words::k_error) && !key.has(words::k_tolerance) && !is_margin && !is_of_rival &&
         key.unit.dimension != Dimension::time && !key.has(failure::words::k_counting) &&
         !key.has(failure::words::k_case) && !key.has(words::k_incidental) &&
         !has_word(key.words, "word.not_final_error");
}

/// "reference", "expected_output", "max_abs_reference".
bool names_reference(const Name& key) {
  const auto is_part = [](const std::string& word) { return is_phrase(word, "word.reference"); };
  const auto is_filler = [&](const std::string& word) {
    return is_part(word) || is_phrase(word, "word.magnitude");
  };
  return key.unit.dimension == Dimension::none &&
         std::any_of(key.subject.begin(), key.subject.end(), is_part) &&
         std::all_of(key.subject.begin(), key.subject.end(), is_filler) &&
         (key.statistic == Statistic::none || key.statistic == Statistic::maximum);
}

}  // namespace

void check_tolerances(Receipt& receipt) {
  const std::vector<Value> tolerances = receipt.members(
      [](const Name& key) { return key.has(words::k_tolerance) && key.unit.dimension != Dimension::time; });
  if (tolerances.empty()) return;
  ToleranceJudge judge(receipt, tolerances);
  for (const Value error : receipt.members([](const Name& key) { return names_error(key); })) {
    if (error.is_number()) judge.judge_error(error);
  }
  for (const Value reference : receipt.members([](const Name& key) { return names_reference(key); })) {
    if (reference.is_number() || reference.at(0).is_number()) judge.judge_reference(reference);
  }
  for (const Value tolerance : tolerances) {
    const Name& key = receipt.name(tolerance);
    if (measure_of(key) == Measure::relative && key.unit.dimension == Dimension::none &&
        tolerance.number() >= 1)
      judge.add_vacuous(
          tolerance, {},
          fmt::format("an output of zeros would meet `{}` of {}", tolerance.key(), tolerance.text()));
  }
  judge.report();
}

}  // namespace benchaudit::suspicious
