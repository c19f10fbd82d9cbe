#include "checks/provenance/provenance.h"

#include <algorithm>

#include "checks/provenance/clean_commit.h"
#include "checks/provenance/commits.h"
#include "checks/provenance/mixed_commits.h"
#include "checks/provenance/moved_files.h"
#include "checks/provenance/overlay.h"
#include "checks/provenance/run_date.h"
#include "claims/run.h"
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
    return entry.rule == &digest_rule() && entry.severity() != Severity::error &&
           ledger.has_claim(entry.at, ClaimStatus::verified);
  });
}

TreeEvidence settle_pins(const Inquiry& inquiry) {
  TreeEvidence evidence{.has_full_history = !inquiry.place.repository().is_shallow()};
  inquiry.ask(inquiry.receipt.root(), [&] { evidence.is_patch_kept = check_overlays(inquiry); });
  check_against_clean_commits(inquiry);
  for (Pin& pin : inquiry.receipt.facts.pins) {
    if (needs_history(inquiry.receipt, pin))
      inquiry.ask(pin.claim, [&] { explain_by_history(inquiry, pin); });
  }
  inquiry.ask(inquiry.receipt.root(), [&] { evidence.is_patch_kept |= try_patches_nearby(inquiry); });
  withdraw_doubts(inquiry.receipt.ledger);
  return evidence;
}

/// One that another file of the run states. It shows where to look for a source, and that file answers for
/// it.
std::vector<RecordedCommit> commit_of_run(const Receipt& receipt, const Place& place) {
  const std::string stated = context_of(receipt).commit;
  std::vector<RecordedCommit> commits;
  if (const std::string_view id = commit_id_in(stated); !id.empty())
    commits.push_back({receipt.root(), std::string(id)});
  look_up_commits(place, commits);
  return commits;
}

TreeEvidence check_in_repository(Receipt& receipt, std::vector<RecordedCommit>& commits,
                                 const std::vector<TreeFlag>& flags) {
  const auto& pins = receipt.facts.pins;
  const auto failing =
      std::find_if(pins.begin(), pins.end(), [&](const Pin& pin) { return needs_history(receipt, pin); });
  if (commits.empty() && failing == pins.end()) return {};
  const Value about = commits.empty() ? failing->claim : commits.front().claim;
  try {
    const auto place = place_of(receipt, parent_path(receipt.path));
    if (!place) {
      leave_commits_unverified(receipt, commits, "there is no git history here");
      return {};
    }
    look_up_commits(*place, commits);
    if (commits.empty()) return settle_pins(Inquiry(receipt, *place, commit_of_run(receipt, *place), {}));
    const Inquiry inquiry(receipt, *place, commits, flags);
    const TreeEvidence evidence = settle_pins(inquiry);
    judge_commits(inquiry);
    if (!inquiry.found_commits().empty()) check_run_dates(receipt, commits);
    return evidence;
  } catch (const UnreadableHistory& why) {
    report_unreadable_history(receipt, about, why);
    leave_commits_unverified(receipt, commits, why.what());
    return {};
  }
}

}  // namespace

void check(Receipt& receipt) {
  std::vector<RecordedCommit> commits = recorded_commits(receipt);
  const std::vector<TreeFlag> flags = tree_flags(receipt, commits);
  const TreeEvidence evidence = check_in_repository(receipt, commits, flags);
  report_dirty_trees(receipt, flags, commits, evidence);
  report_mixed_commits(receipt, commits);
}

}  // namespace benchaudit::provenance
