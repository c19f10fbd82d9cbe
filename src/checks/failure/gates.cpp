// The checks that a receipt records of itself, and says that it failed.
#include <fmt/core.h>

#include <cmath>
#include <unordered_set>

#include "checks/failure/checks.h"
#include "checks/failure/verdicts.h"
#include "checks/failure/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::failure {
namespace {

const BuiltinRule k_gate({
    .id = "failure/gate",
    .severity = Severity::warning,
    .summary = "One of the receipt's own checks did not pass",
    .explanation =
        R"(A missed target or a wrong answer that the receipt reports as such is a measurement, and a note. It is a warning where a pass is claimed over it, as in `{"passed": true, "gates": {"memory": false}}`, or where a timing is published for a wrong output, as in `{"speedup": 2.1, "outputs_equal": false}`. No limitation lowers this warning.)",
    .remedy = "Do not publish the result as a pass; fix the cause and rerun.",
});

bool is_failed_gate_flag(const Receipt& receipt, Value flag) {
  const Name& key = receipt.name(flag);
  const bool names_fault = has_word(key.words, "failure.fault") && !key.ends_with(words::k_succeeded);
  return flag.is_false() && !names_fault && !key.has(words::k_not_outcome) &&
         ending_named(key) <= Ending::succeeded && !is_setting(receipt, flag);
}

/// "verified", "outputs_equal", "checksum_match".
bool names_agreement(const Name& key) {
  return key.is(words::k_correctness) || (key.words.size() <= 3 && has_word(key.words, "word.agreement") &&
                                          has_word(key.words, "word.compared"));
}

/// Where no row says `verified: true`, the check was switched off.
bool was_checked(const Receipt& receipt, Value flag) {
  if (!is_phrase(flag.key(), "word.optional_check")) return true;
  const auto like = receipt.document.members(flag.key_id());
  const auto asked = like.first(std::min<std::size_t>(like.size(), 256));
  return std::ranges::any_of(asked, [&](NodeId id) { return receipt.document.value(id).is_true(); });
}

class GateJudge {
 public:
  GateJudge(Receipt& receipt, const Outcomes& outcomes) : receipt_(receipt), outcomes_(outcomes) {}

  void add(Value field) {
    if (!seen_.insert(field.id()).second) return;
    const auto said = [&] {
      return fmt::format("{} is {}", case_label(receipt_, field), clip(show(field), 60));
    };
    if (const Value claim = pass_claimed_over(field)) {
      grave_.add(field, 1, [&] {
        return Detail{
            .message = fmt::format("{}, yet {} is {}", said(), case_label(receipt_, claim), show(claim)),
            .related = {claim}};
      });
    } else if (const Value timing = timing_of_wrong_output(field)) {
      grave_.add(field, 0, [&] {
        return Detail{
            .message = fmt::format("{}, yet `{}` is published as {}", said(), timing.key(), timing.text()),
            .related = {timing}};
      });
    } else {
      // The gate of the whole run matters more than that of a row.
      reported_.add(field, enclosing_item(field) ? 0 : 1, [&] {
        return Detail{.message = "a check did not pass: " + said(), .severity = Severity::note};
      });
    }
  }

  void report() { (grave_.empty() ? reported_ : grave_).report(receipt_.ledger); }

 private:
  /// The `passed: true` of the block of gates that the field is in, or of that block's owner.
  Value pass_claimed_over(Value field) const {
    const Value record = field.parent();
    const auto is_optional = [&](Value flag) {
      return flag.is_false() && is_phrase(flag.key(), "word.binding");
    };
    const Value block = receipt_.name(record).is(words::k_gate) ? record : record.parent();
    const bool is_its_verdict = block == record || outcomes_.of(record).field == field;
    if (!receipt_.name(block).is(words::k_gate) || !is_its_verdict || Fields(record).find(is_optional))
      return {};
    for (const Value owner : {block, block.parent()}) {
      const Value claim = outcomes_.of(owner).field;
      if (outcomes_.of(owner).ending == Ending::succeeded &&
          receipt_.name(claim.is_string() ? claim.text() : claim.key()).is(words::k_passed))
        return claim;
    }
    return {};
  }

  bool judges_output(Value field) const {
    const auto is_error = [&](Value other) {
      return other.is_number() && !other.is_integer() && receipt_.name(other).has(words::k_errored);
    };
    return names_agreement(receipt_.name(field)) ||
           under_key(receipt_, field, 1, [](const Name& key) { return key.has(words::k_correctness); }) ||
           (field.is_string() &&
            receipt_.name(field.text().substr(0, 40)).starts_with(words::k_wrong_answer)) ||
           (receipt_.name(field).is(words::k_passed) && Fields(field.parent()).find(is_error));
  }

  Value timing_of_wrong_output(Value field) const {
    const Value record = is_gate(receipt_, field.parent()) ? field.parent().parent() : field.parent();
    if (!judges_output(field) || is_scored(receipt_, record) ||
        is_failure(outcomes_.of(receipt_.root()).ending) ||
        receipt_.name(case_name(receipt_, record).text()).has(words::k_meant_to_fail))
      return {};
    // A time of zero stands for no measurement, and is published all the same.
    const auto is_timing = [&](Value part) {
      const Name& key = receipt_.name(part);
      return part.is_number() && !key.has(words::k_overhead) &&
             (key.statistic == Statistic::none || is_level(key.statistic)) &&
             (receipt_.is_time(part) || key.unit.dimension == Dimension::rate ||
              has_word(key.words, "word.speedup"));
    };
    // A search withholds a time as infinite, and any attempt takes a time, right or wrong. One is only
    // published as a statistic, a rate, a speedup, or beside the time of what it is compared with.
    if (Fields(record).find([&](Value part) { return is_timing(part) && !std::isfinite(part.number()); }))
      return {};
    const Value result = result_of(receipt_, record, false);
    if (result && is_timing(result)) return result;
    const bool compares = has_word(receipt_.name(field).words, "word.agreement");
    return Fields(record).find([&](Value part) {
      return is_timing(part) &&
             (compares || !receipt_.is_time(part) || receipt_.name(part).statistic != Statistic::none);
    });
  }

  Receipt& receipt_;
  const Outcomes& outcomes_;
  Offenders grave_{k_gate};
  Offenders reported_{k_gate};
  std::unordered_set<NodeId> seen_;
};

}  // namespace

void check_gates(Receipt& receipt, const Outcomes& outcomes) {
  GateJudge gates(receipt, outcomes);
  for (const Outcome& outcome : outcomes.all()) {
    // A check that has passed may quote the error that it expected.
    if (outcome.disputed && outcome.field.is_string() && receipt.name(outcome.field).is(words::k_errored))
      continue;
    if (is_verdict(receipt, outcome) && !is_scored(receipt, outcome.record)) gates.add(outcome.field);
  }
  const auto names_a_check = [](const Name& key) {
    return (key.words.size() > 1 && key.ends_with(words::k_succeeded)) || names_agreement(key);
  };
  for (const Value flag : receipt.members(names_a_check)) {
    const bool is_false = is_failed_gate_flag(receipt, flag) || equals_ignoring_case(flag.text(), "false");
    if (is_false && outcomes.of(flag.parent()).field != flag && was_checked(receipt, flag) &&
        !is_scored(receipt, flag.parent()))
      gates.add(flag);
  }
  for (const Value block : receipt.members([](const Name& key) { return key.ends_with(words::k_gate); })) {
    const auto says_failed = [&](Value text) {
      return text.is_string() && text.text().size() < 12 && receipt.name(text.text()).is(words::k_failed);
    };
    if (says_failed(block) && !is_setting(receipt, block)) gates.add(block);
    // Only in a block of several gates is every flag a gate.
    if (!is_phrase(block.key(), "word.gates")) continue;
    for (const Value flag : Fields(block)) {
      if (is_failed_gate_flag(receipt, flag) || says_failed(flag)) gates.add(flag);
    }
  }
  gates.report();
}

}  // namespace benchaudit::failure
