// The cases that a receipt says gave no result.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "checks/failure/checks.h"
#include "checks/failure/disclosure.h"
#include "checks/failure/verdicts.h"
#include "checks/failure/words.h"
#include "claims/cases.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::failure {
namespace {

constexpr std::size_t k_longest_reason = 100;
constexpr std::size_t k_most_peers_asked = 64;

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

std::string entry_line(const Receipt& receipt, Value entry) {
  if (!entry.is_object()) {
    const std::string text =
        clip(entry.is_string() ? std::string(entry.text()) : show(entry), k_longest_reason);
    return fmt::format("{}: {}", case_label(receipt, entry), text);
  }
  const std::string_view reason = reason_of(receipt, entry);
  return case_label(receipt, entry) + (reason.empty() ? "" : ": " + reason_text(reason));
}

/// How many cases a failure list is about: its own, and those of the largest table of results beside it.
double cases_beside(const Receipt& receipt, const FailureList& list) {
  std::size_t most = 0;
  for (const Value other : Fields(list.list.parent())) {
    if (other == list.list || other.size() == 0) continue;
    if (other.member(list.entries[0].key_id())) return static_cast<double>(other.size());
    if (receipt.name(other).ends_with(words::k_results))
      most = std::max(most, other.size() + list.entries.size());
  }
  return static_cast<double>(most);
}

/// How many cases a counter is about; 0 if the receipt does not say.
double cases_beside(const Receipt& receipt, Value counter) {
  double most = 0;
  for (const Value other : Fields(counter.parent())) {
    const Name& key = receipt.name(other);
    if (!other.is_integer() || other == counter) continue;
    if (tally_of(receipt, key).ending == Ending::succeeded)
      most = std::max(most, other.number() + counter.number());
    if (key.is(words::k_case) || key.is(words::k_counting)) most = std::max(most, other.number());
  }
  return most;
}

/// Whether the whole run crashed, or ended without a result and does not say why. A flag or an exit code at
/// the top of a file is as likely the answer of a probe, and a `timeline_status` speaks for a part.
bool gave_nothing(const Receipt& receipt, const Outcome& outcome) {
  const std::string_view reason = reason_of(receipt, outcome.record);
  if (!reason.empty()) return has_phrase(reason, "failure.crash");
  const Name& key = receipt.name(outcome.field);
  const auto holds_results = [&](Value part) { return part.is_container() && holds_a_timing(receipt, part); };
  return outcome.field.is_string() && (key.is(words::k_status) || key.starts_with(words::k_case)) &&
         !is_phrase(outcome.field.text(), "failure.unfinished") &&
         !result_of(receipt, outcome.record, false) && !Fields(outcome.record).find(holds_results);
}

/// Whether it is one of the things measured, as opposed to a step, a probe or a process that is listed.
bool is_measured_case(const Receipt& receipt, Value record) {
  const auto names_cases = [](const Name& key) {
    return key.ends_with(words::k_case) || key.ends_with(words::k_results);
  };
  return record.parent() && (is_task(receipt, record) || under_key(receipt, record, 2, names_cases) ||
                             (record.parent() == receipt.root() && record.parent().is_array()));
}

/// Whether the record lacks most figures of a like record that did not fail. A command that ran to its end
/// and was timed like the others has lost nothing, whatever its exit code.
bool leaves_gap(const Receipt& receipt, const Outcomes& outcomes, const Outcome& outcome) {
  const Value record = outcome.record;
  const Value rows = record.parent();

  if (!rows) return gave_nothing(receipt, outcome);
  const auto is_figure = [&](Value field) {
    return field.is_number() ? field.number() > 0 && (!field.is_integer() || receipt.is_time(field))
                             : field.at(0).is_number() || (field.is_object() && result_of(receipt, field));
  };
  const bool are_cases = receipt.name(rows).ends_with(words::k_results) ||
                         (rows.is_array() && (!rows.parent() || receipt.name(rows).is(words::k_case)));
  bool all_failed = true;
  bool has_like = false;
  for (std::size_t i = 0; i < std::min(rows.size(), k_most_peers_asked); ++i) {
    const Value peer = rows.at(i);
    if (outcomes.of(peer).ending > Ending::succeeded) continue;
    all_failed = false;
    // The events of a log share a list and little else.
    std::size_t shared = 0;
    for (const Value field : Fields(record)) shared += peer.member(field.key_id()) ? 1 : 0;
    const bool is_like = peer.member(outcome.field.key_id()) || (!rows.is_array() && are_cases) ||
                         (rows.is_array() && 3 * shared >= record.size());
    has_like |= is_like;
    if (!is_like || !Fields(peer).find(is_figure)) continue;
    int balance = 0;
    for (const Value field : Fields(peer)) {
      if (is_figure(field)) balance += is_figure(record.member(field.key_id())) ? -1 : 1;
    }
    return balance >= 0;
  }
  return (all_failed || has_like) && are_cases && !Fields(record).find(is_figure) &&
         !holds_a_timing(receipt, record);
}

/// The cases that failure lists name, so that their rows are not counted again.
struct Listed {
  std::unordered_set<NodeId> entries;
  std::unordered_set<std::string_view> names;
};

Listed add_lists(Receipt& receipt, const Outcomes& outcomes, Disclosure& disclosure) {
  Listed listed;
  for (const FailureList& list : outcomes.lists()) {
    // The reasons of a failed record are not further failures.
    const Value owner = list.list.parent();
    if (list.entries.empty() || lists_verdicts(receipt, list) ||
        (is_failure(outcomes.of(owner).ending) && owner.parent()))
      continue;
    const double cases = cases_beside(receipt, list);
    const bool is_beside_results = cases > 0 || result_of(receipt, owner, false);
    const bool is_of_cases =
        !owner.parent() || is_measured_case(receipt, owner) || receipt.name(owner).is(words::k_summary);
    for (const Value entry : list.entries) {
      listed.entries.insert(entry.id());
      listed.names.insert({entry.key(), entry.text(), case_name(receipt, entry).text()});
      const std::string_view reason = reason_of(receipt, entry);
      // As in a row, a task that failed without an error was answered wrongly.
      if (list.tally.ending == Ending::failed && reason.empty() && is_task(receipt, entry)) {
        receipt.facts.failed_rows.push_back(entry);
        continue;
      }
      disclosure.add({entry, entry, list.tally.ending, 1, cases, reason, is_beside_results, is_of_cases},
                     [&] { return entry_line(receipt, entry); });
    }
  }
  listed.names.erase("");
  return listed;
}

void add_rows(Receipt& receipt, const Outcomes& outcomes, const Listed& listed, Disclosure& disclosure) {
  for (const Outcome& outcome : outcomes.all()) {
    const Value record = outcome.record;
    if (outcome.ending <= Ending::succeeded || listed.entries.contains(record.id()) ||
        is_gate(receipt, record))
      continue;
    // A part of a row that has failed says so again. In a task, it is the answer that crashed.
    const Outcome& around = outcomes.of(record.parent());
    if (is_failure(around.ending) &&
        (is_verdict(receipt, around) ? is_task(receipt, around.record) : around.record.parent().is_array()))
      continue;
    if (is_verdict(receipt, outcome) || listed.names.contains(case_name(receipt, record).text()) ||
        listed.names.contains(record.key())) {
      if (record.parent()) receipt.facts.failed_rows.push_back(record);
      continue;
    }
    const auto cases =
        static_cast<double>(record.parent() ? std::max({outcomes.all().size(), record.parent().size(),
                                                        enclosing_item(record).parent().size()})
                                            : 1);
    const std::string_view reason = reason_of(receipt, record);
    disclosure.add({outcome.field, record.parent() ? record : Value(), outcome.ending, 1, cases, reason,
                    leaves_gap(receipt, outcomes, outcome), is_measured_case(receipt, record)},
                   [&] {
                     return case_label(receipt, record) + ": " +
                            (reason.empty() ? field_text(outcome.field) : reason_text(reason));
                   });
  }
  for (const Value codes : outcomes.exit_code_lists()) {
    double failing = 0;
    for (const Value code : codes) failing += is_failing_code(code) ? 1 : 0;
    if (failing == 0) continue;
    // A program such as grep ends every run with the same code, and means no failure by it.
    const auto runs = static_cast<double>(codes.size());
    disclosure.add({codes, {}, Ending::failed, failing, runs, {}, failing < runs}, [&] {
      return fmt::format("{}: {} of {} did not exit with 0", case_label(receipt, codes.parent()), failing,
                         counted(codes.size(), "run"));
    });
  }
}

/// Whether it counts the messages of a linter, as beside `warnings` and no number of cases, or the system
/// calls of a profile that returned an error code.
bool counts_incidents(const Receipt& receipt, const Counter& counter) {
  if (!receipt.name(counter.value).has(words::k_errored)) return false;
  const auto has_beside = [&](std::string_view list) {
    return static_cast<bool>(Fields(counter.value.parent()).find([&](Value field) {
      return !field.is_container() && has_word(receipt.name(field).words, list);
    }));
  };
  return has_beside("word.system_call") ||
         (has_beside("word.warning") && cases_beside(receipt, counter.value) == 0 &&
          !result_of(receipt, counter.value.parent(), false));
}

/// Counts add nothing where the cases themselves are shown, and a total repeats the counts of its rows.
void add_counters(const Receipt& receipt, std::vector<Counter> counters, Disclosure& disclosure) {
  std::erase_if(counters, [&](const Counter& counter) {
    const Ending ending = counter.tally.ending;
    const bool shown = disclosure.has(ending) || (is_failure(ending) && !receipt.facts.failed_rows.empty());
    return !(counter.value.number() > 0) || ending <= Ending::succeeded || shown ||
           counts_verdicts(receipt, counter.value);
  });
  const bool has_total =
      std::ranges::any_of(counters, [](const Counter& counter) { return !enclosing_item(counter.value); });
  for (const Counter& counter : counters) {
    const Value count = counter.value;
    if (has_total && enclosing_item(count)) continue;
    // The `failed_calls` of a task are part of what it did.
    const bool counts_cases =
        (counter.tally.plain || !enclosing_item(count)) && !counts_incidents(receipt, counter);
    disclosure.add(
        {count,
         {},
         counter.tally.ending,
         std::min(count.number(), 1e15),
         cases_beside(receipt, count),
         {},
         counts_cases && (count.parent() == receipt.root() || result_of(receipt, count.parent(), false) ||
                          result_of(receipt, receipt.root(), false))},
        [&] { return fmt::format("{} is {}", case_label(receipt, count), count.text()); });
  }
}

}  // namespace

void disclose(Receipt& receipt, const Outcomes& outcomes, const std::vector<Counter>& counters) {
  if (!receipt.facts.failures.empty()) return disclose_for_packs(receipt);
  Disclosure disclosure(receipt);
  add_rows(receipt, outcomes, add_lists(receipt, outcomes, disclosure), disclosure);
  add_counters(receipt, counters, disclosure);
  disclosure.report();
}

}  // namespace benchaudit::failure
