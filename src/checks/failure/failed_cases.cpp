// What a receipt says of a case that failed: its completeness flag, and a result that it should not have.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "checks/failure/checks.h"
#include "checks/failure/verdicts.h"
#include "checks/failure/words.h"
#include "claims/cases.h"
#include "claims/graded.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::failure {
namespace {

const BuiltinRule k_complete_flag({
    .id = "failure/complete-flag",
    .effect = Verdict::incomplete,
    .summary = "A flag says that all is complete, but something failed",
    .explanation = "`{\"all_passed\": true, \"failures\": [\"sort\"]}` contradicts itself. So does "
                   "`complete: true` on a case "
                   "that the failure list names, when the other failed cases say `complete: false`. Where "
                   "`complete` may only "
                   "mean that the run reached its end, this is a warning.",
    .remedy = "Derive the flag from the failures when the receipt is written.",
});

const BuiltinRule k_incomplete({
    .id = "failure/incomplete",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "The receipt says that it is not complete",
    .explanation = "The run or one of its cases says `\"complete\": false`, and no listed failure explains "
                   "why. It is a note for a case that has no time, rate or score.",
    .remedy = "Finish the run, or say in the receipt's limitations what is missing.",
});

const BuiltinRule k_stale_result({
    .id = "failure/has-result",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A failed case still has a result",
    .explanation = "A case that failed has a median, a rate or a score, as in `{\"status\": \"crashed\", "
                   "\"median_ms\": 4.1}`. "
                   "The figure is left from another run or measures a wrong computation, and a script that "
                   "ignores the status "
                   "will publish it. The time that passed before the failure is not a result, nor is a "
                   "figure that is marked "
                   "as invalid, with a reason.",
    .remedy = "Write null for the results of a failed case.",
});

constexpr std::size_t k_most_joins = 16;

bool is_completeness_key(const Receipt& receipt, const Name& key) {
  if (ending_named(key) != Ending::succeeded || !tally_of(receipt, key).plain) return false;
  return key.has(words::k_finished) || has_word(key.words, "word.every");
}

/// Finds the row of a table that an entry of a failure list names.
class RowIndex {
 public:
  RowIndex(const Receipt& receipt, Value table, Value entry)
      : receipt_(receipt), by_name_(!entry.is_object() || table.is_object() || !entry.key().empty()) {
    if (!by_name_) choose_keys(table.at(0), entry);
    if (!by_name_ && keys_.empty()) return;
    for (const Value row : table) {
      const auto [place, added] = rows_.emplace(identity(row), row);
      if (!added) place->second = {};  // Several rows of one case: the failure is of only one of them.
    }
  }

  Value row_of(Value entry) const {
    const auto found = rows_.find(identity(entry));
    return found != rows_.end() && found->first != stable_hash("") ? found->second : Value();
  }

 private:
  void choose_keys(Value row, Value entry) {
    for (const Value field : Fields(entry)) {
      const Name& key = receipt_.name(field);
      const bool describes_end = ending_named(key) != Ending::unknown || key.ends_with(words::k_status) ||
                                 key.ends_with(words::k_error_text) || key.ends_with(words::k_exit_code);
      const bool shared =
          static_cast<bool>(Fields(row).find([&](Value cell) { return cell.key_id() == field.key_id(); }));
      if (shared && !describes_end && (!field.is_number() || field.is_integer()))
        keys_.push_back(field.key_id());
    }
  }

  std::uint64_t identity(Value value) const {
    if (by_name_) {
      return stable_hash(!value.key().empty() ? value.key()
                         : value.is_string()  ? value.text()
                                              : case_name(receipt_, value).text());
    }
    std::uint64_t hash = 0;
    for (const Value field : Fields(value)) {
      if (std::find(keys_.begin(), keys_.end(), field.key_id()) != keys_.end())
        hash += content_hash(field) * (2 * field.key_id() + 1);
    }
    return hash;
  }

  const Receipt& receipt_;
  bool by_name_;
  std::vector<KeyId> keys_;
  std::unordered_map<std::uint64_t, Value> rows_;
};

struct NamedRow {
  Value row;
  Value entry;
};

/// The rows that the entries of the failure lists beside them name.
std::vector<NamedRow> named_rows(const Receipt& receipt, const Outcomes& outcomes) {
  std::vector<NamedRow> named;
  std::unordered_map<NodeId, std::size_t> joins;
  for (const FailureList& list : outcomes.lists()) {
    if (list.entries.empty() || !list.tally.plain || lists_verdicts(receipt, list) ||
        ++joins[list.list.parent().id()] > k_most_joins)
      continue;
    for (const Value table : Fields(list.list.parent())) {
      const bool holds_cases =
          table.is_array() ? table.at(0).is_object() : receipt.name(table).is(words::k_results);
      if (!holds_cases || outcomes.list_at(table) != nullptr ||
          receipt.name(table).ends_with(words::k_setting))
        continue;
      const RowIndex index(receipt, table, list.entries[0]);
      for (const Value entry : list.entries) {
        if (const Value row = index.row_of(entry)) named.push_back({row, entry});
      }
    }
  }
  return named;
}

/// Whether the failure is of one repetition, so that the others still give the case a result.
bool is_one_repetition(const Receipt& receipt, Value record) {
  return static_cast<bool>(Fields(record).find(
      [&](Value field) { return field.is_integer() && receipt.name(field).is(words::k_repetition); }));
}

/// `valid: false` and "incomplete" are said of the very figure that stands beside them.
bool is_disowned(const Receipt& receipt, Value mark) {
  return mark.is_false() ? is_phrase(mark.key(), "failure.disowning")
                         : has_word(receipt.name(mark.text().substr(0, 40)).words, "failure.disowning");
}

/// A harness that voids one score of a failed case and keeps another has not taken that one from the run.
bool is_static_score(const Receipt& receipt, Value result) {
  const auto is_score = [&](Value field) {
    const Name& key = receipt.name(field);
    return key.words.size() > 1 && key.words.back() == "score";
  };
  return is_score(result) && Fields(result.parent()).find([&](Value field) {
    return is_score(field) && (field.is_null() || field.number() <= 0);
  });
}

void check_results(Receipt& receipt, const Outcomes& outcomes, const std::vector<NamedRow>& named) {
  Offenders stale(k_stale_result);
  const auto examine = [&](Value row, Value evidence) {
    // Unless a bare status disowns it, a single time is how long it took to fail.
    const bool has_reason = !reason_of(receipt, row).empty();
    const Value result =
        result_of(receipt, row, !has_reason && !evidence.is_boolean() && !evidence.is_number());
    if (!result || is_static_score(receipt, result) || (has_reason && is_disowned(receipt, evidence)) ||
        is_phrase(evidence.text(), "failure.unfinished"))
      return;
    stale.add(result, 0, [&] {
      return Detail{.message = fmt::format("{} gave no valid run, yet `{}` is {}", case_label(receipt, row),
                                           result.key(), result.text()),
                    .related = {evidence}};
    });
  };
  for (const Outcome& outcome : outcomes.all()) {
    const bool is_case = case_name(receipt, outcome.record) || !outcome.record.parent().is_array();
    if (outcome.ending > Ending::succeeded && is_case && !outcome.disputed && outcome.record.parent() &&
        !is_gate(receipt, outcome.record) && !is_verdict(receipt, outcome) &&
        !is_one_repetition(receipt, outcome.record))
      examine(outcome.record, outcome.field);
  }
  for (const auto& [row, entry] : named) {
    if (outcomes.of(row).ending <= Ending::succeeded && !is_one_repetition(receipt, entry))
      examine(row, entry);
  }
  stale.report(receipt.ledger);
}

/// For each record, a failure that is its own, or of one of its rows, or that names it.
class Blame {
 public:
  Blame(const Outcomes& outcomes, const std::vector<NamedRow>& named) {
    for (const auto& [row, entry] : named) by_record_.emplace(row.id(), entry);
    for (const FailureList& list : outcomes.lists()) {
      if (!list.entries.empty() && is_failure(list.tally.ending))
        by_record_.emplace(list.list.parent().id(), list.entries[0]);
    }
    for (const Outcome& outcome : outcomes.all()) {
      if (!is_failure(outcome.ending) || outcome.disputed) continue;
      by_record_.emplace(outcome.record.id(), outcome.field);
      if (const Value owner = outcome.record.parent().parent()) by_record_.emplace(owner.id(), outcome.field);
    }
  }

  Value of(Value record) const {
    const auto found = by_record_.find(record.id());
    return found != by_record_.end() ? found->second : Value();
  }

 private:
  std::unordered_map<NodeId, Value> by_record_;
};

/// The run, or a case with a name. A load test that ends leaves nameless requests unfinished.
bool is_whole_case(const Receipt& receipt, Value record) {
  return !is_task(receipt, record) && (!record.parent().is_array() || case_name(receipt, record));
}

void check_flags(Receipt& receipt, const Outcomes& outcomes, const std::vector<NamedRow>& named) {
  std::vector<Value> flags =
      receipt.members([&](const Name& key) { return is_completeness_key(receipt, key); });
  std::erase_if(flags, [&](Value flag) { return !flag.is_boolean() || is_setting(receipt, flag); });
  if (flags.empty()) return;
  const Blame blame(outcomes, named);
  const auto failure_for = [&](Value flag) {
    const Value own = blame.of(flag.parent());
    return own || !receipt.name(flag.parent()).is(words::k_summary) ? own : blame.of(flag.parent().parent());
  };
  // One flag that is false for a failure shows what the receipt means by it.
  const bool tracks_failures = std::any_of(flags.begin(), flags.end(), [&](Value flag) {
    return flag.is_false() && failure_for(flag) && flag.parent().parent();
  });
  Graded incomplete(k_incomplete);
  for (const Value flag : flags) {
    const Value failure = failure_for(flag);
    const bool of_ending = receipt.name(flag).has(words::k_finished);
    if (flag.is_true() && failure) {
      const bool certain = of_ending
                               ? tracks_failures && flag.parent().parent()
                               : receipt.name(flag).words.size() == 2 && !is_gate(receipt, failure.parent());
      receipt.ledger.refuted(k_complete_flag, flag,
                             {.message = fmt::format("`{}` is true, but the receipt reports a failure at {}",
                                                     flag.key(), clip(failure.pointer(), 80)),
                              .stated = true,
                              .computed = false,
                              .related = {failure},
                              .severity = certain ? Severity::error : Severity::warning});
    } else if (flag.is_false() && failure) {
      if (failure != flag) receipt.ledger.verified(k_complete_flag, flag);
    } else if (flag.is_false() && of_ending && is_whole_case(receipt, flag.parent())) {
      // A row without figures only holds a place, and nobody takes it for a result.
      const bool misleads = !flag.parent().parent() || holds_a_timing(receipt, flag.parent()) ||
                            result_of(receipt, flag.parent());
      incomplete.add(misleads, flag, 0, [&] {
        return Detail{.message = fmt::format("{} is false", case_label(receipt, flag))};
      });
      receipt.facts.failures.push_back(case_label(receipt, flag.parent()) + ": not complete");
    }
  }
  incomplete.report(receipt.ledger);
}

}  // namespace

void check_failed_cases(Receipt& receipt, const Outcomes& outcomes) {
  const std::vector<NamedRow> named = named_rows(receipt, outcomes);
  check_results(receipt, outcomes, named);
  check_flags(receipt, outcomes, named);
}

}  // namespace benchaudit::failure
