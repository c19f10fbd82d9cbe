#include "checks/provenance/clean_commit.h"

#include <fmt/core.h>

#include "checks/manifest/reference.h"
#include "checks/provenance/checkout.h"
#include "checks/provenance/versions.h"
#include "checks/provenance/words.h"
#include "util/path.h"

namespace benchaudit::provenance {
namespace {

/// Whether the digest must be that of the file's own bytes, as they were checked out.
bool pins_checked_out_bytes(const Receipt& receipt, const Pin& pin) {
  if (!is_input(receipt, pin) || is_under(receipt, pin, k_overlay_words) ||
      is_under(receipt, pin, k_foreign_words))
    return false;
  if (pin.actual == pin.stated) return true;
  // The digest of a compressed file may be that of its content.
  return pin.state != Pin::State::matches && extension(pin.path) != ".gz" && extension(pin.path) != ".zst";
}

void check_against_clean_commit(const Inquiry& inquiry, Pin& pin) {
  Receipt& receipt = inquiry.receipt;
  const auto commits = inquiry.commits_near(pin);
  const auto path = inquiry.place.tracked_path(pin.path);
  if (commits.empty() || commits.size() == Nearest<RecordedCommit>::k_crowd || !path) return;
  const PinnedPath pinned(inquiry.place, *path, pin);
  // The digest may belong to any of the closest commits, so each of them must contradict it.
  std::vector<Value> related;
  for (const RecordedCommit* commit : commits) {
    const Value flag = commit->found != nullptr ? inquiry.clean_flag(*commit) : Value();
    if (!flag || !pins_checked_out_bytes(receipt, pin) ||
        is_under(receipt, pin, k_baseline_words) != is_under(receipt, commit->claim, k_baseline_words))
      return;
    if (!pinned.item_at(*commit->found).is_file() || pinned.match_at(*commit->found) ||
        inquiry.place.session->contents().conversion(*commit->found, *path).rewritten)
      return;
    related.insert(related.end(), {commit->claim, flag});
  }
  const git::Commit& commit = *commits.front()->found;
  const git::Digests& tracked = pinned.digests(pinned.item_at(commit));
  if ((!tracked.lfs_oid.empty() && pin.algorithm != Algorithm::sha256) || is_stored_as(receipt, pin, tracked))
    return;
  const std::string& actual = tracked.lfs_oid.empty() ? tracked.stored : tracked.lfs_oid;
  receipt.ledger.refuted(
      digest_rule(), pin.claim,
      {.message =
           fmt::format("{} has the digest {} at commit {}, which the receipt declares clean, and not {}",
                       pin.written, actual.substr(0, 12), git::describe(commit), pin.stated.substr(0, 12)),
       .stated = pin.stated,
       .computed = actual,
       .related = std::move(related),
       .severity = Severity::error});
  pin.settled = true;
}

}  // namespace

void check_against_clean_commits(const Inquiry& inquiry) {
  if (inquiry.found_commits().empty()) return;
  std::vector<Pin>& pins = inquiry.receipt.facts.pins;
  struct Tally {
    std::size_t absent = 0, differing = 0, matching = 0;
  };
  std::unordered_map<NodeId, Tally> sections;
  for (const Pin& pin : pins) {
    Tally& tally = sections[manifest::section_of(pin).id()];
    ++(pin.state == Pin::State::matches   ? tally.matching
       : pin.state == Pin::State::differs ? tally.differing
                                          : tally.absent);
  }
  for (Pin& pin : pins) {
    // A `README.md` among files that are not here is some other folder's.
    const Tally& tally = sections[manifest::section_of(pin).id()];
    const bool is_namesake =
        !contains(pin.written, "/") && tally.matching == 0 && tally.absent > tally.differing;
    if (!pin.settled && !is_namesake)
      inquiry.ask(pin.claim, [&] { check_against_clean_commit(inquiry, pin); });
  }
}

}  // namespace benchaudit::provenance
