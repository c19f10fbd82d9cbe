// The failures and failed gates that a receipt admits.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "checks/failure/checks.h"
#include "checks/failure/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::failure {
namespace {

const BuiltinRule k_disclosed({
    .id = "failure/disclosed",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "The receipt says that cases failed or were skipped",
    .explanation =
        "A status, flag, exit code, error text, failure list or failure count says that part of the run gave "
        "no "
        "result, as in `{\"name\": \"sort\", \"status\": \"timeout\"}`. Saying so is honest, and the receipt "
        "is "
        "incomplete, not refuted. Expected failures, settings such as `timeout_seconds` and metrics such as "
        "`max_abs_error` are not failures.",
    .remedy = "Rerun the failed cases, or name them in the receipt's limitations.",
});

const BuiltinRule k_gate({
    .id = "failure/gate",
    .severity = Severity::warning,
    .summary = "One of the receipt's own gates did not pass",
    .explanation = "The receipt records a check of its own and says that it failed, as in `\"gates\": "
                   "{\"pass\": false}` or "
                   "`\"accuracy_ok\": false`. No limitation lowers this warning.",
    .remedy = "Do not publish the result as a pass; fix the cause and rerun.",
});

constexpr std::size_t k_longest_reason = 100;
constexpr std::size_t k_most_failure_lines = 1000;

std::string field_text(Value field) {
  return fmt::format("{} is {}", clip(field.key(), 40), clip(show(field), k_longest_reason));
}

/// The end of a long error text says more than its start, which is often a command line.
std::string reason_text(std::string_view text) {
  text = trim(text);
  if (text.size() <= k_longest_reason) return std::string(text);
  text = text.substr(text.size() - k_longest_reason / 2);
  const std::size_t space = text.find(' ');
  return space == std::string_view::npos ? "..." : "..." + std::string(text.substr(space));
}

std::string entry_line(const Receipt& receipt, const Outcomes& outcomes, Value entry) {
  if (!entry.is_object()) {
    const std::string text =
        clip(entry.is_string() ? std::string(entry.text()) : show(entry), k_longest_reason);
    return fmt::format("{}: {}", case_label(receipt, entry), text);
  }
  Value reason = outcomes.of(entry).field;
  if (!reason.is_string()) {
    reason = Fields(entry).find(
        [&](Value field) { return field.is_string() && receipt.name(field).is(words::k_error_text); });
  }
  return case_label(receipt, entry) + (reason ? ": " + reason_text(reason.text()) : "");
}

std::vector<Value> others_in_order(const std::vector<Value>& places) {
  std::vector<Value> others(places.begin() + 1, places.end());
  std::sort(others.begin(), others.end(), [](Value a, Value b) { return a.offset() < b.offset(); });
  return others;
}

class Disclosure {
 public:
  explicit Disclosure(Receipt& receipt) : receipt_(receipt) {}

  /// `row` is the failed case, if the receipt has a record of it.
  void add(Value at, Value row, Ending ending, std::size_t count, FunctionRef<std::string()> line) {
    (ending == Ending::skipped ? skipped_ : failed_) += count;
    places_.push_back(at);
    if (row) receipt_.facts.failed_rows.push_back(row);
    if (places_.size() <= k_most_failure_lines) lines_.push_back(line());
  }

  bool has(Ending ending) const { return (ending == Ending::skipped ? skipped_ : failed_) > 0; }

  void report() {
    if (places_.empty()) return;
    std::vector<std::string> amounts;
    if (failed_ > 0) amounts.push_back(counted(failed_, "failure"));
    if (skipped_ > 0) amounts.push_back(counted(skipped_, "skipped case"));
    receipt_.ledger.report(k_disclosed, places_[0],
                           {.message = fmt::format("the receipt discloses {}; {}{}", join(amounts, " and "),
                                                   places_.size() > 1 ? "the first is " : "", lines_[0]),
                            .related = places_,
                            .count = places_.size(),
                            .members = others_in_order(places_)});
    if (receipt_.facts.failures.empty()) receipt_.facts.failures = std::move(lines_);
  }

 private:
  Receipt& receipt_;
  std::size_t failed_ = 0;
  std::size_t skipped_ = 0;
  std::vector<Value> places_;
  std::vector<std::string> lines_;
};

bool is_gate_outcome(const Receipt& receipt, const Outcome& outcome) {
  if (is_gate(receipt, outcome.record)) return true;
  // A run that says "passed: false" of itself has finished; one that says "crashed" has not.
  const Name& key = receipt.name(outcome.field);
  return !outcome.record.parent() && has_word(key.words, "word.judgement");
}

bool is_failed_gate_flag(const Receipt& receipt, Value flag) {
  const Name& key = receipt.name(flag);
  if (!flag.is_false() || key.has(words::k_not_outcome) || ending_named(key) > Ending::succeeded)
    return false;
  return !is_setting(receipt, flag);
}

bool has_finding_of_family(const Receipt& receipt) {
  const auto& findings = receipt.ledger.findings();
  return std::any_of(findings.begin(), findings.end(), [](const Ledger::Entry& entry) {
    return family_of(entry.rule->id) == "failure" && entry.severity() == Severity::warning;
  });
}

}  // namespace

void disclose(Receipt& receipt, const Outcomes& outcomes, const std::vector<Counter>& counters) {
  if (!receipt.facts.failures.empty()) return disclose_for_packs(receipt);
  Disclosure disclosure(receipt);
  std::unordered_set<NodeId> listed;
  std::unordered_set<std::string_view> listed_names;
  for (const FailureList& list : outcomes.lists()) {
    // The reasons of a failed record are not further failures.
    if (is_failure(outcomes.of(list.list.parent()).ending) && list.list.parent().parent()) continue;
    for (const Value entry : list.entries) {
      listed.insert(entry.id());
      listed_names.insert({entry.key(), entry.text(), case_name(receipt, entry).text()});
      disclosure.add(entry, entry, list.tally.ending, 1,
                     [&] { return entry_line(receipt, outcomes, entry); });
    }
  }
  listed_names.erase("");
  for (const Outcome& outcome : outcomes.all()) {
    if (outcome.ending <= Ending::succeeded || listed.contains(outcome.record.id()) ||
        is_gate_outcome(receipt, outcome))
      continue;
    if (listed_names.contains(case_name(receipt, outcome.record).text()) ||
        listed_names.contains(outcome.record.key())) {
      receipt.facts.failed_rows.push_back(outcome.record);
      continue;
    }
    const Value row = outcome.record.parent() ? outcome.record : Value();
    disclosure.add(outcome.field, row, outcome.ending, 1,
                   [&] { return case_label(receipt, outcome.record) + ": " + field_text(outcome.field); });
  }
  for (const Value codes : outcomes.exit_code_lists()) {
    std::size_t failing = 0;
    for (const Value code : codes) failing += is_failing_code(code) ? 1 : 0;
    if (failing == 0) continue;
    disclosure.add(codes, {}, Ending::failed, failing, [&] {
      return fmt::format("{}: {} of {} did not exit with 0", case_label(receipt, codes.parent()), failing,
                         counted(codes.size(), "run"));
    });
  }
  // Counts add nothing where the cases themselves are shown, and a total repeats the counts of its rows.
  const bool failures_shown = disclosure.has(Ending::failed);
  const bool skips_shown = disclosure.has(Ending::skipped);
  const auto admits = [&](const Counter& counter) {
    const Ending ending = counter.tally.ending;
    return counter.value.number() > 0 && ending > Ending::succeeded &&
           !(ending == Ending::skipped ? skips_shown : failures_shown);
  };
  const bool has_total = std::any_of(counters.begin(), counters.end(), [&](const Counter& counter) {
    return admits(counter) && !enclosing_item(counter.value);
  });
  for (const Counter& counter : counters) {
    if (!admits(counter) || (has_total && enclosing_item(counter.value))) continue;
    disclosure.add(
        counter.value, {}, counter.tally.ending, static_cast<std::size_t>(counter.value.number()),
        [&] { return fmt::format("{} is {}", case_label(receipt, counter.value), counter.value.text()); });
  }
  disclosure.report();
}

void disclose_for_packs(Receipt& receipt) {
  const Facts& facts = receipt.facts;
  if (facts.failures.empty() || has_finding_of_family(receipt)) return;
  receipt.ledger.report(
      k_disclosed, facts.failed_rows.empty() ? receipt.root() : facts.failed_rows[0],
      {.message = fmt::format("the receipt discloses {}; {}{}", counted(facts.failures.size(), "failure"),
                              facts.failures.size() > 1 ? "the first is " : "", clip(facts.failures[0], 160)),
       .related = facts.failed_rows,
       .count = facts.failures.size()});
}

void check_gates(Receipt& receipt, const Outcomes& outcomes) {
  Offenders gates(k_gate);
  std::unordered_set<NodeId> seen;
  const auto add = [&](Value field) {
    if (!seen.insert(field.id()).second) return;
    // The gate of the whole run matters more than that of a row.
    gates.add(field, enclosing_item(field) ? 0 : 1, [&] {
      return Detail{.message = fmt::format("a gate did not pass: {} is {}", case_label(receipt, field),
                                           clip(show(field), 60))};
    });
  };
  for (const Outcome& outcome : outcomes.all()) {
    if (is_failure(outcome.ending) && is_gate_outcome(receipt, outcome)) add(outcome.field);
  }
  const auto names_a_pass = [](const Name& key) {
    return key.words.size() > 1 && key.ends_with(words::k_succeeded);
  };
  for (const Value flag : receipt.members(names_a_pass)) {
    if (is_failed_gate_flag(receipt, flag) && outcomes.of(flag.parent()).field != flag) add(flag);
  }
  for (const Value block : receipt.members([](const Name& key) { return key.ends_with(words::k_gate); })) {
    const auto says_failed = [&](Value text) {
      return text.is_string() && text.text().size() < 12 && receipt.name(text.text()).is(words::k_failed);
    };
    if (says_failed(block) && !is_setting(receipt, block)) add(block);
    // Only in a block of several gates is every flag a gate.
    if (receipt.name(block).words.size() != 1 || !block.key().ends_with('s')) continue;
    for (const Value flag : Fields(block)) {
      if (is_failed_gate_flag(receipt, flag) || says_failed(flag)) add(flag);
    }
  }
  gates.report(receipt.ledger);
}

}  // namespace benchaudit::failure
