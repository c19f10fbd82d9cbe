#include "checks/provenance/mixed_commits.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "checks/provenance/run_date.h"
#include "checks/provenance/words.h"
#include "claims/cases.h"
#include "util/text.h"

namespace benchaudit::provenance {
namespace {

const BuiltinRule k_mixed({
    .id = "provenance/mixed-commits",
    .severity = Severity::warning,
    .summary = "The rows of one table were measured at different commits",
    .explanation =
        "In `[{\"name\": \"parse\", \"commit\": \"1a2b3c4\", \"ms\": 5}, {\"name\": \"emit\", \"commit\": "
        "\"9f8e7d6\", \"ms\": 7}]` the rows read as one run but describe different code. A table that "
        "compares "
        "commits is not reported: one that measures each case at several, or labels its rows as baseline and "
        "candidate. Nor is a log of runs, whose rows have dates of their own or more than two commits.",
    .remedy = "Run every row again at one commit, or keep each commit's rows in a receipt of their own.",
});

const WordList k_candidate_words("provenance.candidate");
const WordList k_base_words("suspicious.baseline");
const WordList k_parameter_words("provenance.parameters");

/// Abbreviations of one id agree in this many digits.
constexpr std::size_t k_compared_digits = 7;
constexpr std::size_t k_most_mixed_columns = 64;

struct CommitRow {
  Value row;
  const RecordedCommit* commit;
  std::string_view id() const { return std::string_view(commit->hex).substr(0, k_compared_digits); }
};

/// The item of a list that `value` is a field of; missing if there is none.
Value row_holding(Value value) {
  for (Value above = value.parent(); above.is_object(); above = above.parent()) {
    if (above.parent().is_array()) return above;
  }
  return {};
}

/// The first text of the row that can name a case. Dates and ids start with a digit.
std::string_view case_label(const CommitRow& entry) {
  for (const Value field : entry.row) {
    if (field.is_string() && field != entry.commit->claim && !field.text().empty() &&
        !is_digit(field.text().front()) && commit_id_in(field.text()).empty())
      return field.text();
  }
  return {};
}

bool has_arm_label(const Receipt& receipt, Value row) {
  for (const Value field : row) {
    if (!field.is_string() || field.text().size() > 16) continue;
    const Name& label = receipt.name(field.text());
    if (label.is(k_baseline_words) || label.is(k_candidate_words)) return true;
  }
  return false;
}

/// Rows that each name another address or repository are of different projects, and rows that each have
/// another date are a log of runs.
bool are_separate_records(const Receipt& receipt, Value row, Value other) {
  for (const Value field : row) {
    if (!field.is_string()) continue;
    const bool is_address = receipt.name(field).ends_with(k_address_words);
    if (is_address && contains(field.text(), "://")) return true;
    if ((is_address || latest_moment(field.text())) && other.member(field.key_id()).text() != field.text())
      return true;
  }
  return false;
}

bool compares_commits(const Receipt& receipt, const std::vector<CommitRow>& rows, std::size_t commit_count) {
  // One run that was patched up has two commits. More are a log of attempts.
  if (commit_count > 2 || (rows.size() == 2 && !case_name(receipt, rows.front().row))) return true;
  std::map<std::string_view, std::set<std::string_view>> commits_of_case;
  for (const CommitRow& entry : rows) {
    if (has_arm_label(receipt, entry.row)) return true;
    commits_of_case[case_label(entry)].insert(entry.id());
  }
  if (commits_of_case.size() == 1 && commits_of_case.begin()->first.empty()) return false;
  // Two labels with a commit each, and several rows each, are the arms.
  if (commits_of_case.size() == 2 && rows.size() > 3) return true;
  return std::all_of(commits_of_case.begin(), commits_of_case.end(),
                     [](const auto& one) { return one.second.size() > 1; });
}

/// `budget` is how many more columns with several commits may be examined; each costs a pass over its rows.
void check_commit_column(Receipt& receipt, const std::vector<CommitRow>& rows, std::size_t& budget) {
  std::map<std::string_view, std::size_t> counts;
  for (const CommitRow& entry : rows) ++counts[entry.id()];
  if (counts.size() < 2 || budget == 0) return;
  --budget;
  if (!holds_a_timing(receipt, rows.front().row) ||
      are_separate_records(receipt, rows.front().row, rows.back().row) ||
      are_separate_records(receipt, rows.front().commit->claim.parent(),
                           rows.back().commit->claim.parent()) ||
      compares_commits(receipt, rows, counts.size()))
    return;
  const CommitRow& usual = *std::max_element(
      rows.begin(), rows.end(),
      [&](const CommitRow& a, const CommitRow& b) { return counts[a.id()] < counts[b.id()]; });
  for (const CommitRow& entry : rows) {
    if (entry.id() == usual.id()) continue;
    receipt.ledger.report(
        k_mixed, entry.commit->claim,
        {.message = fmt::format("the rows come from {} commits: this one from {}, but {} of {} from {}",
                                counts.size(), entry.id(), counts[usual.id()], rows.size(), usual.id()),
         .stated = entry.commit->hex,
         .computed = usual.commit->hex,
         .related = {usual.commit->claim},
         .cause = std::to_string(usual.commit->claim.id())});
  }
}

}  // namespace

void report_mixed_commits(Receipt& receipt, const std::vector<RecordedCommit>& commits) {
  if (commits.size() < 2) return;
  // A column is a list, a key and the key above it.
  std::map<std::tuple<NodeId, KeyId, KeyId>, std::vector<CommitRow>> columns;
  for (const RecordedCommit& commit : commits) {
    const Value row = row_holding(commit.claim);
    const bool is_commit =
        commit.surely_own || commit.found != nullptr || names_own_commit(receipt, receipt.name(commit.claim));
    if (!row || !is_commit || is_under(receipt, row, k_foreign_words)) continue;
    // A commit that is a parameter of the benchmark is what the rows compare, and a row with a base of its
    // own is a comparison by itself.
    const auto is_baseline = [&](Value field) {
      const Name& key = receipt.name(field);
      return key.starts_with(k_base_words) && (field.is_object() || names_commit(key));
    };
    if (receipt.name(commit.claim.parent()).is(k_parameter_words) || Fields(row).find(is_baseline)) continue;
    columns[{row.parent().id(), commit.claim.key_id(), commit.claim.parent().key_id()}].push_back(
        {row, &commit});
  }
  std::size_t budget = k_most_mixed_columns;
  for (const auto& [column, rows] : columns) check_commit_column(receipt, rows, budget);
}

}  // namespace benchaudit::provenance
