#include "checks/provenance/commits.h"

#include <fmt/core.h>

#include <algorithm>

#include "claims/phrases.h"

namespace benchaudit::provenance {
namespace {

const BuiltinRule k_commit({
    .id = "provenance/commit",
    .severity = Severity::warning,
    .summary = "No branch or tag of the repository holds the recorded commit",
    .explanation =
        R"(A receipt with `"commit": "1a2b3c4"` speaks of that code. If the repository lacks the commit, or no branch or tag leads to it, others cannot check it out. A squash or a rebase does that to an honest receipt, so this is never an error. It is a note where another branch keeps the commit, or the digests of the receipt's sources match. A commit that a harness records is taken for another project's in a repository that has no sources or build file at its top. A commit that is found counts as a verified claim only beside another one: it shows nothing about the numbers.)",
    .remedy =
        "Fetch or tag the measured commit, or record the digests of the sources, which survive a rewrite.",
});

/// Whether one of the repository's submodules was ever at that commit.
bool is_of_submodule(const Place& place, const std::string& hex) {
  std::string modules;
  const git::Item list = place.repository().item(place.history.tip(), ".gitmodules").value_or(git::Item());
  if (!list.is_file() ||
      !place.repository().read_blob(list.id, [&](std::string_view text) { modules = text; }))
    return false;
  for (const std::string_view line : split(modules, '\n')) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos || trim(line.substr(0, equals)) != "path") continue;
    for (const git::Change& change : readable(place.history.changes(trim(line.substr(equals + 1))))) {
      if (change.after.id.hex().starts_with(hex)) return true;
    }
  }
  return false;
}

class CommitJudge {
 public:
  explicit CommitJudge(const Inquiry& inquiry) : inquiry_(inquiry), ledger_(inquiry.receipt.ledger) {
    const auto& claims = ledger_.claims();
    has_evidence_ = std::any_of(claims.begin(), claims.end(), [](const Ledger::Claim& claim) {
      return claim.status == ClaimStatus::verified;
    });
    for (const Pin& pin : inquiry.receipt.facts.pins) {
      const bool holds = pin.settled ? ledger_.has_claim(pin.claim, ClaimStatus::verified)
                                     : pin.state == Pin::State::matches;
      has_evidence_ = has_evidence_ || holds;
      if (!is_input(inquiry.receipt, pin)) continue;
      matching_inputs_ += holds ? 1 : 0;
      input_differs_ = input_differs_ || (!holds && pin.state != Pin::State::absent);
    }
  }

  void judge(const RecordedCommit& commit) const {
    if (commit.found == nullptr) {
      judge_absent(commit);
      return;
    }
    const std::optional<bool> is_ancestor = readable(inquiry_.place.history.contains(*commit.found));
    if (!is_ancestor) {
      ledger_.unverifiable(k_commit, commit.claim,
                           "the commit exists, but its ancestry cannot be told from this clone");
      if (inquiry_.place.repository().is_shallow())
        report_shallow(inquiry_.receipt, commit.claim,
                       fmt::format("whether commit {} is an ancestor of {}", brief(commit), tip()));
    } else if (!*is_ancestor && inquiry_.place.session->is_on_a_ref(*commit.found)) {
      ledger_.refuted(
          k_commit, commit.claim,
          {.message = fmt::format("commit {} is not an ancestor of {}, but another branch or a tag keeps it",
                                  git::describe(*commit.found), tip()),
           .stated = commit.hex,
           .severity = Severity::note,
           .cause = commit.hex});
    } else if (!*is_ancestor) {
      doubt(commit, fmt::format("commit {} is on no branch or tag, as after a squash or a rebase, so a fresh "
                                "clone will lack it",
                                git::describe(*commit.found)));
    } else if (has_evidence_) {
      ledger_.verified(k_commit, commit.claim);
    } else {
      ledger_.unverifiable(
          k_commit, commit.claim,
          fmt::format("the commit is an ancestor of {}, but that alone verifies nothing in the receipt",
                      tip()));
    }
  }

 private:
  static std::string brief(const RecordedCommit& commit) { return commit.hex.substr(0, 12); }
  std::string_view tip() const { return inquiry_.place.is_work_tree ? "HEAD" : "the audited revision"; }

  void judge_absent(const RecordedCommit& commit) const {
    if (inquiry_.place.repository().is_shallow()) {
      ledger_.unverifiable(k_commit, commit.claim, "it cannot be told in a shallow clone");
      if (commit.surely_own)
        report_shallow(inquiry_.receipt, commit.claim,
                       fmt::format("whether commit {} is in the history", brief(commit)));
    } else if (commit.surely_own && is_of_submodule(inquiry_.place, commit.hex)) {
      ledger_.unverifiable(k_commit, commit.claim, "it is a commit of a submodule");
    } else if (commit.surely_own && !is_of_measured_project(commit)) {
      doubt(commit,
            fmt::format(
                "cannot tell what commit {} held: it is not in this clone, as after a squash or a rebase",
                brief(commit)));
    } else {
      ledger_.unverifiable(k_commit, commit.claim,
                           "no commit of this repository has that id; it may be another project's");
    }
  }

  /// A harness records the commit of the project that it ran in, and its results are often kept elsewhere.
  bool is_of_measured_project(const RecordedCommit& commit) const {
    const Place& place = inquiry_.place;
    const auto is_at_top = [&](const std::string& name) {
      return static_cast<bool>(place.repository().item(place.history.tip(), name).value_or(git::Item()));
    };
    return std::ranges::count(inquiry_.receipt.facts.own_commits, commit.claim) > 0 &&
           std::ranges::none_of(phrases("run.project"), is_at_top);
  }

  void doubt(const RecordedCommit& commit, const std::string& why) const {
    const bool content_holds = matching_inputs_ > 0 && !input_differs_;
    ledger_.refuted(k_commit, commit.claim,
                    {.message = content_holds ? fmt::format("{}; the content is verified by {}", why,
                                                            counted(matching_inputs_, "source digest"))
                                              : why,
                     .stated = commit.hex,
                     .severity = content_holds ? Severity::note : Severity::warning,
                     .cause = commit.hex});
  }

  const Inquiry& inquiry_;
  Ledger& ledger_;
  bool has_evidence_ = false;
  std::size_t matching_inputs_ = 0;
  bool input_differs_ = false;
};

}  // namespace

void look_up_commits(const Place& place, std::vector<RecordedCommit>& commits) {
  for (RecordedCommit& commit : commits) {
    const auto found = place.repository().find_commit(commit.hex);
    if (!found && found.error().kind == Failure::Kind::missing) continue;
    commit.found = readable(found);
    if (commit.found == nullptr) commit.claim = {};
  }
  std::erase_if(commits, [](const RecordedCommit& commit) { return !commit.claim; });
}

void judge_commits(const Inquiry& inquiry) {
  const CommitJudge judge(inquiry);
  for (const RecordedCommit& commit : inquiry.commits)
    inquiry.ask(commit.claim, [&] { judge.judge(commit); });
}

void leave_commits_unverified(Receipt& receipt, const std::vector<RecordedCommit>& commits,
                              std::string_view reason) {
  for (const RecordedCommit& commit : commits) receipt.ledger.unverifiable(k_commit, commit.claim, reason);
}

}  // namespace benchaudit::provenance
