#include "checks/provenance/inquiry.h"

#include <fmt/core.h>

#include <algorithm>

#include "checks/manifest/origin.h"
#include "checks/manifest/ownership.h"
#include "checks/provenance/words.h"

namespace benchaudit::provenance {
namespace {

const BuiltinRule k_unreadable_history({
    .id = "provenance/unreadable-history",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "The git repository cannot be read",
    .explanation =
        "libgit2 refuses the repository (it belongs to another user, or has a format such as SHA-256 ids), "
        "or an "
        "object is corrupt or was never fetched. Commits and moved sources are then unverifiable. Everything "
        "that needs no history is still checked.",
    .remedy =
        "Do what the message says: trust the folder with `safe.directory`, run `git fsck`, or clone again.",
});

const BuiltinRule k_shallow({
    .id = "provenance/shallow",
    .severity = Severity::note,
    .summary = "A shallow clone lacks the history that would answer this",
    .explanation =
        "After `git clone --depth 1`, a receipt's `\"commit\": \"1a2b3c4\"` is usually not there. That says "
        "nothing "
        "against the receipt, so the claim is unverifiable and only the digests of its sources are checked.",
    .remedy = "Run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`.",
});

const WordList k_output_words("provenance.output");

std::vector<RecordedCommit> own_commits(std::vector<RecordedCommit> commits) {
  std::erase_if(commits,
                [](const RecordedCommit& commit) { return !commit.surely_own && commit.found == nullptr; });
  return commits;
}

}  // namespace

Inquiry::Inquiry(Receipt& receipt, const Place& place, const std::vector<RecordedCommit>& commits,
                 const std::vector<TreeFlag>& flags)
    : receipt(receipt),
      place(place),
      commits(commits),
      own_(own_commits(commits)),
      nearest_commits_(own_),
      nearest_flags_(flags) {
  for (const RecordedCommit& commit : own_) {
    const auto is_same = [&](const RecordedCommit* known) { return known->found == commit.found; };
    if (commit.found != nullptr && std::none_of(found_.begin(), found_.end(), is_same))
      found_.push_back(&commit);
    if (found_.size() == Nearest<RecordedCommit>::k_crowd) break;
  }
}

Value Inquiry::clean_flag(const RecordedCommit& commit) const {
  const auto flags = nearest_flags_.to(commit.claim);
  if (flags.size() == Nearest<TreeFlag>::k_crowd) return {};
  Value clean;
  for (const TreeFlag* flag : flags) {
    if (flag->dirty) return {};
    // A flag that is closer to another commit speaks of that one.
    const auto subjects = nearest_commits_.to(flag->claim);
    if (std::any_of(subjects.begin(), subjects.end(),
                    [&](const RecordedCommit* one) { return one->claim == commit.claim; }) &&
        is_under(receipt, flag->claim, k_baseline_words) == is_under(receipt, commit.claim, k_baseline_words))
      clean = flag->claim;
  }
  return clean;
}

void Inquiry::ask(Value about, FunctionRef<void()> question) const {
  try {
    question();
  } catch (const UnreadableHistory& why) {
    report_unreadable_history(receipt, about, why);
  }
}

const Rule& digest_rule() {
  static const Rule* const rule = find_builtin_rule("manifest/digest");
  if (rule == nullptr) throw Error("the rule manifest/digest is not linked in");
  return *rule;
}

bool is_input(const Receipt& receipt, const Pin& pin) {
  if (pin.is_artifact && manifest::origin_of(receipt) != manifest::Origin::receipt) return false;
  if (is_under(receipt, pin, k_output_words) &&
      (pin.is_artifact || receipt.name(pin.claim).has(k_output_words) ||
       receipt.name(pin.claim.parent()).has(k_output_words)))
    return false;
  return !pin.is_artifact || manifest::is_code(pin.path);
}

void report_unreadable_history(Receipt& receipt, Value about, const UnreadableHistory& why) {
  receipt.ledger.report(
      k_unreadable_history, about,
      {.message = fmt::format("the history was not checked: {}", why.what()), .cause = "history"});
}

void report_shallow(Receipt& receipt, Value about, std::string_view question) {
  receipt.ledger.report(
      k_shallow, about,
      {.message = fmt::format("cannot tell {}, because this clone is shallow; fetch the full history with "
                              "`git fetch --unshallow`",
                              question),
       .cause = "shallow"});
}

}  // namespace benchaudit::provenance
