#include "checks/failure/disclosure.h"

#include <fmt/core.h>

#include <algorithm>

#include "checks/failure/checks.h"
#include "checks/failure/verdicts.h"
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
        R"(A status, flag, exit code, error text, failure list or failure count says that part of the run gave no result, as in `{"name": "sort", "status": "crashed"}`. The receipt is incomplete, not refuted. It is a warning if measured cases met an accident (a crash, a missing module, a rate limit), if results are missing without a reason or in large numbers, or if no case gave one. Otherwise it is a note, as for a probe, or a whole run that says why it failed and did not crash. Wrong answers, missed targets, expected failures and metrics such as `max_abs_error` are not lost cases.)",
    .remedy = "Rerun the failed cases, or name them in the receipt's limitations.",
});

constexpr std::size_t k_most_failure_lines = 1000;
/// Shares of the cases from which accidents, losses without a reason and any losses are worth a rerun.
constexpr double k_share_of_accidents = 0.01;
constexpr double k_unexplained_share = 0.05;
constexpr double k_large_share = 1.0 / 3;

std::vector<Value> others_in_order(const std::vector<Value>& places) {
  std::vector<Value> others(places.begin() + 1, places.end());
  std::sort(others.begin(), others.end(), [](Value a, Value b) { return a.offset() < b.offset(); });
  return others;
}

bool has_finding_of_family(const Receipt& receipt) {
  const auto& findings = receipt.ledger.findings();
  return std::any_of(findings.begin(), findings.end(), [](const Ledger::Entry& entry) {
    return family_of(entry.rule->id) == "failure" && entry.severity() == Severity::warning;
  });
}

}  // namespace

void Disclosure::add(const Loss& loss, FunctionRef<std::string()> line) {
  // What a tool cannot do is left out rather than lost.
  const bool left_out = loss.ending == Ending::skipped || has_phrase(loss.reason, "failure.limitation");
  (left_out ? skipped_ : failed_) += loss.count;
  cases_ = std::max(cases_, loss.cases);
  if (!left_out && (loss.leaves_gap || loss.is_case) && is_accident(loss.reason)) {
    if (accidents_ == 0 && !places_.empty()) first_accident_ = line();
    accidents_ += loss.count;
  }
  if (loss.leaves_gap) gaps_ += loss.count;
  if (loss.leaves_gap && !left_out && !has_phrase(loss.reason, "failure.judgement")) {
    const bool ran_out = loss.ending == Ending::timed_out || is_phrase(loss.at.text(), "failure.exhausted");
    lost_ += loss.count;
    if (!ran_out && loss.reason.find_first_of(" _") == std::string_view::npos) unexplained_ += loss.count;
  }
  places_.push_back(loss.at);
  if (loss.row) receipt_.facts.failed_rows.push_back(loss.row);
  if (places_.size() <= k_most_failure_lines) lines_.push_back(line());
}

bool Disclosure::is_grave() const {
  if (accidents_ > 0 && accidents_ >= k_share_of_accidents * cases_) return true;
  if (unexplained_ > 0 && unexplained_ >= k_unexplained_share * cases_) return true;
  return cases_ > 1 && (gaps_ >= cases_ || lost_ >= k_large_share * cases_);
}

void Disclosure::report() {
  if (places_.empty()) return;
  std::vector<std::string> amounts;
  if (failed_ > 0) amounts.push_back(counted(static_cast<std::size_t>(failed_), "failure"));
  if (skipped_ > 0) amounts.push_back(counted(static_cast<std::size_t>(skipped_), "skipped case"));
  receipt_.ledger.report(
      k_disclosed, places_[0],
      {.message = fmt::format("the receipt discloses {}{}; {}{}{}", join(amounts, " and "),
                              cases_ > failed_ + skipped_ ? " of " + show_number(cases_) : "",
                              places_.size() > 1 ? "the first is " : "", lines_[0],
                              first_accident_.empty() ? "" : "; another is " + first_accident_),
       .related = places_,
       .severity = is_grave() ? Severity::warning : Severity::note,
       .count = places_.size(),
       .members = others_in_order(places_)});
  receipt_.facts.failures = std::move(lines_);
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

}  // namespace benchaudit::failure
