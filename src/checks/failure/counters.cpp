// Counts of failures and successes, against failure lists and the outcomes of rows.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <unordered_set>

#include "checks/failure/checks.h"
#include "checks/failure/words.h"
#include "claims/cases.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::failure {
namespace {

const BuiltinRule k_count({
    .id = "failure/count",
    .summary = "A count of failures or successes contradicts the cases",
    .explanation =
        "A count such as `failed`, `timeouts` or `passed` is compared with the failure list beside it and "
        "with the "
        "statuses, exit codes and error texts of the rows, as in `{\"failures\": 0, \"runs\": [{\"status\": "
        "\"failed\"}]}`. It is a warning where the count may be of something else than those rows.",
    .remedy = "Compute the count from the rows when the receipt is written.",
});

constexpr std::size_t k_most_counters = 16;

/// The outcomes of the rows of one list or map.
struct Census {
  Value container;
  std::size_t rows = 0;
  std::size_t known = 0;
  bool has_unread = false;  ///< Some row has a status that is not known here, such as "regression".
  bool only_ran = false;    ///< Some row that counts as a success may still have given a wrong result.
  std::map<Ending, double> endings;
  std::vector<Value> evidence;  ///< The fields of the rows that did not succeed.
  bool doubtful = false;        ///< Rows may be attempts that were retried, or sum up cases of their own.

  double count(Ending ending) const { return endings.contains(ending) ? endings.at(ending) : 0; }
  double failures() const {
    return count(Ending::failed) + count(Ending::errored) + count(Ending::timed_out);
  }
  double successes() const { return static_cast<double>(rows) - failures() - count(Ending::skipped); }
};

bool is_retry_key(const Name& key) {
  return key.has(words::k_repetition) && has_word(key.words, "word.retry");
}

Census take_census(const Receipt& receipt, const Outcomes& outcomes, Value container) {
  Census census{.container = container, .doubtful = is_retry_key(receipt.name(container))};
  const bool of_codes = receipt.name(container).ends_with(words::k_exit_code);
  for (const Value row : container) {
    if (!row.is_object() && !of_codes) continue;
    const Outcome outcome = of_codes
                                ? Outcome{row, row, is_failing_code(row) ? Ending::failed : Ending::succeeded}
                                : outcomes.of(row);
    ++census.rows;
    if (outcome.ending == Ending::unknown) {
      const auto is_status = [&](Value field) {
        return field.is_string() && receipt.name(field).is(words::k_status);
      };
      if (Fields(row).find(is_status)) census.has_unread = true;
      continue;
    }
    ++census.known;
    ++census.endings[outcome.ending];
    if (outcome.ending == Ending::succeeded) {
      census.only_ran |= row.is_object() && (!outcome.disputed || Fields(row).find([&](Value field) {
                           return field.is_false() && ending_named(receipt.name(field)) == Ending::unknown;
                         }));
      continue;
    }
    census.evidence.push_back(outcome.field);
    census.doubtful |=
        outcome.disputed || Fields(row).find([&](Value field) { return is_retry_key(receipt.name(field)); });
  }
  return census;
}

/// The counters of one object, and the evidence that lies beside them.
class CounterGroup {
 public:
  CounterGroup(Receipt& receipt, const Outcomes& outcomes, std::span<const Counter> counters)
      : receipt_(receipt), outcomes_(outcomes), counters_(counters), owner_(counters[0].value.parent()) {
    gather(owner_);
    const bool sums_up = receipt.name(owner_).is(words::k_summary);
    if (sums_up && censuses_.empty()) gather(owner_.parent());
    for (const Counter& counter : counters) {
      if (is_failure(counter.tally.ending)) stated_failures_ += counter.value.number();
      if (is_failure(counter.tally.ending)) ++failure_counters_;
      if (counter.tally.ending == Ending::skipped) stated_skips_ += counter.value.number();
    }
  }

  void check() {
    for (const Counter& counter : counters_) {
      if (!counter.tally.plain) continue;
      for (const FailureList* list : lists_) check_against_list(counter, *list);
      check_against_rows(counter);
    }
  }

 private:
  void gather(Value scope) {
    for (const Value field : Fields(scope)) {
      const Name& key = receipt_.name(field);
      partial_ |= key.has(words::k_selection) && !field.is_false() && !field.is_null();
      if (!field.is_container() || field == owner_ || key.ends_with(words::k_setting)) continue;
      if (const FailureList* list = outcomes_.list_at(field)) {
        if (list->tally.plain) lists_.push_back(list);
      } else if (field.is_array() || is_table(field) || key.is(words::k_results)) {
        Census census = take_census(receipt_, outcomes_, field);
        if (census.known > 0 && !key.ends_with(words::k_gate)) censuses_.push_back(std::move(census));
      }
    }
  }

  std::size_t distinct_cases(const FailureList& list) const {
    std::unordered_set<std::string_view> names;
    for (const Value entry : list.entries)
      names.insert(entry.is_object() ? case_name(receipt_, entry).text() : entry.text());
    return names.contains("") ? list.entries.size() : names.size();
  }

  /// Of a list such as `[{"reason": "timeout", "count": 30}]`; NaN for any other.
  double grouped_total(const FailureList& list) const {
    double total = list.entries.empty() ? std::nan("") : 0;
    for (const Value entry : list.entries) {
      total += Fields(entry)
                   .find([&](Value field) {
                     return field.is_integer() && receipt_.name(field).is(words::k_counting);
                   })
                   .number();
    }
    return total;
  }

  void check_against_list(const Counter& counter, const FailureList& list) {
    if (counter.tally.ending != list.tally.ending) return;
    const double stated = counter.value.number();
    const auto listed = static_cast<double>(list.entries.size());
    // One list may hold the failures, errors and timeouts that are counted apart.
    const bool shares_list = list.tally.ending == Ending::failed && stated_failures_ == listed;
    if (stated == listed || shares_list || stated == static_cast<double>(distinct_cases(list)) ||
        stated == grouped_total(list))
      return receipt_.ledger.verified(k_count, counter.value);
    const bool capped =
        stated > listed && (partial_ || (listed >= 5 && std::fmod(listed, 5) == 0 && stated > listed + 1));
    if (capped)
      return receipt_.ledger.unverifiable(k_count, counter.value,
                                          "the list may hold only the first failures");
    const bool same_things =
        counter.tally.noun == list.tally.noun || stated == 0 ||
        (list.tally.ending == Ending::failed && (counter.tally.noun.empty() || listed == 0));
    // A list of error messages may hold each once.
    const bool may_be_distinct = list.tally.ending == Ending::errored && stated > listed && listed > 0 &&
                                 list.entries.front().is_string() &&
                                 distinct_cases(list) == list.entries.size();
    refute(counter, listed, same_things && !may_be_distinct && lists_of(list.tally.ending) == 1,
           fmt::format("`{}` lists {}", list.list.key(), list.entries.size()), {list.list});
  }

  std::ptrdiff_t lists_of(Ending ending) const {
    return std::count_if(lists_.begin(), lists_.end(),
                         [&](const FailureList* list) { return list->tally.ending == ending; });
  }

  /// Whether some honest way of counting the rows gives the stated number.
  bool fits(const Counter& counter, const Census& census) const {
    const double stated = counter.value.number();
    const double failures = census.failures();
    const Ending ending = counter.tally.ending;
    if (ending == Ending::succeeded) {
      const bool ran = receipt_.name(counter.value).has(words::k_finished);
      return stated == census.successes() || stated == census.count(ending) ||
             (ran && stated >= census.successes() && stated <= static_cast<double>(census.rows));
    }
    if (ending == Ending::skipped) return stated == census.count(ending);
    if (stated == failures || stated_failures_ == failures ||
        stated == failures + census.count(Ending::skipped))
      return true;
    return stated == census.count(ending) && (ending != Ending::failed || stated_failures_ >= failures);
  }

  /// Whether the receipt shows that its counters are of exactly these rows.
  bool counts_these_rows(const Census& census) const {
    const auto rows = static_cast<double>(census.rows);
    const auto adds_up = [&](const Counter& counter) {
      return counter.tally.ending == Ending::succeeded &&
             counter.value.number() + stated_failures_ + stated_skips_ == rows;
    };
    const auto is_total = [&](Value field) {
      const Name& key = receipt_.name(field);
      return field.number() == rows && ending_named(key) == Ending::unknown &&
             (key.is(words::k_counting) || key.ends_with(words::k_case));
    };
    return std::any_of(counters_.begin(), counters_.end(), adds_up) || Fields(owner_).find(is_total);
  }

  /// Whether fewer failures are counted than the rows show, whatever their unread statuses mean.
  bool is_surely_short(const Counter& counter) const {
    return is_failure(counter.tally.ending) && censuses_.size() == 1 &&
           stated_failures_ < censuses_.front().failures();
  }

  /// `successful` and `failed` may count the calls that gave an answer, and `passed` in a row judge that
  /// answer.
  bool counts_other_endings(const Census& census) const {
    const auto judges = [&](Value value) { return receipt_.name(value).has(words::k_passed); };
    return !census.evidence.empty() && std::all_of(census.evidence.begin(), census.evidence.end(), judges) &&
           std::any_of(counters_.begin(), counters_.end(), [&](const Counter& counter) {
             return counter.tally.ending == Ending::succeeded && !judges(counter.value);
           });
  }

  void check_against_rows(const Counter& counter) {
    if (censuses_.empty()) return;
    const auto has_unread = [](const Census& census) { return census.has_unread; };
    if (std::any_of(censuses_.begin(), censuses_.end(), has_unread) && !is_surely_short(counter))
      return receipt_.ledger.unverifiable(k_count, counter.value,
                                          "some rows have a status that is not known here");
    Census pooled;
    for (const Census& census : censuses_) {
      if (fits(counter, census) && (censuses_.size() == 1 || counter.value.number() > 0))
        return receipt_.ledger.verified(k_count, counter.value);
      pooled.rows += census.rows;
      for (const auto& [ending, count] : census.endings) pooled.endings[ending] += count;
    }
    if (fits(counter, pooled)) return receipt_.ledger.verified(k_count, counter.value);
    const auto fitting = [&](const Census& census) { return fits(counter, census); };
    if (std::any_of(censuses_.begin(), censuses_.end(), fitting)) return;
    const Census& census =
        *std::max_element(censuses_.begin(), censuses_.end(),
                          [](const Census& a, const Census& b) { return a.known < b.known; });
    if (counter.tally.ending == Ending::succeeded) return judge_successes(counter, census);
    judge_failures(counter, census);
  }

  bool is_certain(const Counter& counter, const Census& census) const {
    const std::vector<std::string>& rows = receipt_.name(census.container).subject;
    const std::string& noun = counter.tally.noun;
    const bool same_things = noun.empty() || (!rows.empty() && rows.back() == noun) ||
                             receipt_.name(census.container).is(words::k_results);
    const bool more_failed = stated_failures_ > census.failures();
    return censuses_.size() == 1 && !census.doubtful && same_things && !(more_failed && census.only_ran) &&
           !counts_other_endings(census);
  }

  void judge_failures(const Counter& counter, const Census& census) {
    const Ending ending = counter.tally.ending;
    const double stated = counter.value.number();
    const bool of_all = ending == Ending::failed && failure_counters_ == 1;
    const double found = of_all || (ending == Ending::failed && stated_failures_ == 0) ? census.failures()
                                                                                       : census.count(ending);
    // Rows may report a timeout as a plain failure.
    if (stated > found && ending != Ending::failed && ending != Ending::skipped &&
        stated <= census.failures())
      return;
    const bool tied = counts_these_rows(census);
    // Failed cases often leave no row, so a larger count proves nothing unless the rows are known to be all.
    if (stated > found && !tied && (found == 0 || partial_ || lists_of(ending) > 0)) return;
    const bool certain = is_certain(counter, census) &&
                         (tied || stated == 0 || (stated < found && counter.tally.noun.empty()));
    refute_by_rows(counter, census, found, certain, ending == Ending::skipped ? "did not run" : "failed");
  }

  void judge_successes(const Counter& counter, const Census& census) {
    const double stated = counter.value.number();
    const auto rows = static_cast<double>(census.rows);
    const bool tied = counts_these_rows(census) && (failure_counters_ > 0 || stated <= rows);
    const bool near =
        failure_counters_ > 0 && std::abs(stated - census.successes()) <= std::max(1.0, rows / 10);
    if ((!tied && !near) || partial_) return;
    const bool overstated = stated > census.successes() || census.known == census.rows;
    const bool certain = tied && overstated && is_certain(counter, census) &&
                         !receipt_.name(counter.value).has(words::k_finished);
    refute_by_rows(counter, census, census.successes(),
                   certain && (census.failures() > 0 || stated > rows || stated_failures_ > 0), "succeeded");
  }

  void refute_by_rows(const Counter& counter, const Census& census, double found, bool certain,
                      std::string_view verb) {
    std::vector<Value> related = census.evidence;
    related.push_back(census.container);
    refute(counter, found, certain,
           fmt::format("{} of the {} in `{}` {}", show_number(found), counted(census.rows, "row"),
                       census.container.key(), verb),
           std::move(related));
  }

  void refute(const Counter& counter, double found, bool certain, const std::string& evidence,
              std::vector<Value> related) {
    receipt_.ledger.refuted(
        k_count, counter.value,
        {.message = fmt::format("`{}` is {}, but {}", counter.value.key(), counter.value.text(), evidence),
         .stated = counter.value.number(),
         .computed = found,
         .related = std::move(related),
         .severity = certain ? Severity::error : Severity::warning});
  }

  Receipt& receipt_;
  const Outcomes& outcomes_;
  std::span<const Counter> counters_;
  Value owner_;
  std::vector<const FailureList*> lists_;
  std::vector<Census> censuses_;
  double stated_failures_ = 0;
  double stated_skips_ = 0;
  int failure_counters_ = 0;
  bool partial_ = false;
};

/// "timeout: 30" is a setting, "error: 2" a margin and "skip: 10" a warm-up.
bool may_count(const Name& key) {
  if (ending_named(key) == Ending::unknown || key.ends_with(words::k_exit_code)) return false;
  if (is_phrase(key.words.back(), "word.ambiguous_count"))
    return key.words.size() > 1 && key.starts_with(words::k_counting) && key.statistic == Statistic::none;
  return !is_phrase(key.words[0], "word.instruction") && !key.ends_with(words::k_error_text);
}

}  // namespace

std::vector<Counter> find_counters(const Receipt& receipt) {
  std::vector<Counter> counters;
  std::map<KeyId, Tally> tallies;
  for (const Value value : receipt.members([](const Name& key) { return may_count(key); })) {
    if (!value.is_integer() || value.number() < 0 || value.number() > 1e15) continue;
    const auto [place, added] = tallies.try_emplace(value.key_id());
    if (added) place->second = tally_of(receipt, receipt.name(value));
    if (place->second.ending != Ending::unknown && !is_setting(receipt, value))
      counters.push_back({value, place->second});
  }
  return counters;
}

void check_counters(Receipt& receipt, const Outcomes& outcomes, const std::vector<Counter>& counters) {
  if (outcomes.all().empty() && outcomes.lists().empty() && outcomes.exit_code_lists().empty()) return;
  std::map<NodeId, std::vector<Counter>> by_owner;
  for (const Counter& counter : counters) by_owner[counter.value.parent().id()].push_back(counter);
  std::map<NodeId, std::size_t> summaries_in;
  for (const auto& [id, group] : by_owner) {
    const Value owner = receipt.document.value(id);
    // Each summary block reads its parent's rows, so a flood of them would cost quadratic time.
    const bool flood =
        receipt.name(owner).is(words::k_summary) && ++summaries_in[owner.parent().id()] > k_most_counters;
    if (group.size() <= k_most_counters && !flood) CounterGroup(receipt, outcomes, group).check();
  }
}

}  // namespace benchaudit::failure
