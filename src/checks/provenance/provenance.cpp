#include "checks/provenance/provenance.h"

#include <algorithm>

#include "checks/provenance/clean_commit.h"
#include "checks/provenance/commits.h"
#include "checks/provenance/mixed_commits.h"
#include "checks/provenance/moved_files.h"
#include "checks/provenance/overlay.h"
#include "checks/provenance/run_date.h"
#include "util/path.h"

namespace benchaudit::provenance {
namespace {

/// A source that was settled as unverifiable, because the file found may not be the one meant, is still open
/// to proof.
bool needs_history(const Receipt& receipt, const Pin& pin) {
  if (!pin.settled) return pin.state == Pin::State::differs || pin.state == Pin::State::absent;
  return pin.state == Pin::State::differs && !pin.is_artifact && !receipt.ledger.is_settled(pin.claim);
}

void withdraw_doubts(Ledger& ledger) {
  std::erase_if(ledger.findings(), [&](const Ledger::Entry& entry) {
    return entry.rule == &digest_rule() && entry.severity() == Severity::warning &&
           ledger.has_claim(entry.at, ClaimStatus::verified);
  });
}

void consult(const Inquiry& inquiry) {
  inquiry.ask(inquiry.receipt.root(), [&] { check_overlays(inquiry); });
  check_against_clean_commits(inquiry);
  for (Pin& pin : inquiry.receipt.facts.pins) {
    if (needs_history(inquiry.receipt, pin))
      inquiry.ask(pin.claim, [&] { explain_by_history(inquiry, pin); });
  }
  withdraw_doubts(inquiry.receipt.ledger);
  judge_commits(inquiry);
  if (!inquiry.found_commits().empty()) check_run_dates(inquiry.receipt, inquiry.commits);
}

void check_in_repository(Receipt& receipt, std::vector<RecordedCommit>& commits,
                         const std::vector<TreeFlag>& flags) {
  const auto& pins = receipt.facts.pins;
  const auto failing =
      std::find_if(pins.begin(), pins.end(), [&](const Pin& pin) { return needs_history(receipt, pin); });
  if (commits.empty() && failing == pins.end()) return;
  const Value about = commits.empty() ? failing->claim : commits.front().claim;
  try {
    const auto place = place_of(receipt, parent_path(receipt.path));
    if (!place) {
      leave_commits_unverified(receipt, commits, "there is no git history here");
      return;
    }
    look_up_commits(*place, commits);
    consult(Inquiry(receipt, *place, commits, flags));
  } catch (const UnreadableHistory& why) {
    report_unreadable_history(receipt, about, why);
    leave_commits_unverified(receipt, commits, why.what());
  }
}

}  // namespace

void check(Receipt& receipt) {
  std::vector<RecordedCommit> commits = recorded_commits(receipt);
  const std::vector<TreeFlag> flags = tree_flags(receipt, commits);
  report_dirty_trees(receipt, flags);
  check_in_repository(receipt, commits, flags);
  report_mixed_commits(receipt, commits);
}

}  // namespace benchaudit::provenance
