#include "checks/provenance/moved_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "checks/manifest/origin.h"
#include "checks/manifest/ownership.h"
#include "checks/provenance/checkout.h"
#include "checks/provenance/stale.h"
#include "checks/provenance/versions.h"
#include "claims/phrases.h"
#include "util/path.h"

namespace benchaudit::provenance {
namespace {

const BuiltinRule k_file_history({
    .id = "provenance/file-history",
    .severity = Severity::note,
    .summary = "What the history knows of a file whose digest could not be verified",
    .explanation = "Beside a missing or differing file, this names the commit that deleted it, or says that "
                   "it lies in a "
                   "submodule that is not here, or that no committed version has the stated digest.",
    .remedy = "Restore the file from the commit named, or run the benchmark again from committed sources.",
});

const Threshold k_version_limit("max_file_versions", 200,
                                "Most versions of a pinned file compared with its digest");

/// Where the receipt's path may lead. The base folder of a file that is gone can only be guessed.
std::vector<std::string> possible_paths(const Receipt& receipt, const Pin& pin) {
  std::vector<std::string> paths{pin.path};
  if (pin.state != Pin::State::absent) return paths;
  const auto add = [&](std::string_view base, std::string_view written) {
    const auto path = resolve_path(base, written);
    if (path && !path->empty() && std::find(paths.begin(), paths.end(), *path) == paths.end())
      paths.push_back(*path);
  };
  for (std::string_view base = receipt.path; !base.empty();) add(base = parent_path(base), pin.written);
  constexpr std::size_t k_most_paths = 32;
  for (std::size_t at = 0;
       pin.written.starts_with('/') && at != std::string::npos && paths.size() < k_most_paths;
       at = pin.written.find('/', at + 1))
    add("", std::string_view(pin.written).substr(at + 1));
  return paths;
}

class FileTracer {
 public:
  FileTracer(const Inquiry& inquiry, Pin& pin)
      : inquiry_(inquiry),
        receipt_(inquiry.receipt),
        pin_(pin),
        limit_(static_cast<std::size_t>(std::clamp(receipt_.settings[k_version_limit], 1.0, 1e9))) {}

  void trace() {
    for (const std::string& path : possible_paths(receipt_, pin_)) {
      tried_ = path;
      const bool is_left_out = pin_.state == Pin::State::absent && read_left_out(inquiry_, pin_, path);
      if ((is_left_out && (pin_.settled || pin_.state == Pin::State::matches)) || trace_at(path)) return;
      if (is_left_out) break;
    }
    if (pin_.state == Pin::State::differs && !excuse_rewritten(inquiry_, pin_)) note_unmatched();
    if (pin_.state == Pin::State::absent && was_never_committed()) pin_.committed = Pin::Committed::never;
  }

 private:
  bool was_never_committed() const {
    const Place& place = inquiry_.place;
    const auto has_history = [&](const std::string& path) {
      const auto tracked = place.tracked_path(path);
      return tracked && !readable(place.history.changes(*tracked)).empty();
    };
    return !place.repository().is_shallow() && place.history.log().is_complete() &&
           has_history(receipt_.path) && std::ranges::none_of(possible_paths(receipt_, pin_), has_history);
  }

  /// Whether the history has an account of the file at that path of the source.
  bool trace_at(const std::string& path) {
    const auto tracked = inquiry_.place.tracked_path(path);
    if (!tracked) return trace_in_other_repository(path, std::nullopt);
    const PinnedPath pinned(inquiry_.place, *tracked, pin_);
    if (pinned.item_at(inquiry_.place.history.tip()).type == git::Item::Type::submodule)
      return trace_in_other_repository(path, pinned);
    // An artifact's folder was a guess too if the file turns up elsewhere. Code from another part of the
    // project is a source, even in a checksum list.
    const bool is_artifact = pin_.is_artifact && (is_within(path, parent_path(receipt_.path)) ||
                                                  (path == pin_.path && !manifest::is_code(path)));
    for (const RecordedCommit* commit : named_commits()) {
      if (const auto version = pinned.match_at(*commit->found)) {
        // Code that was there before the run is none of its output.
        const bool was_input = !is_artifact || is_input(receipt_, pin_);
        return conclude(pinned, *version, !was_input, commit->claim);
      }
    }
    const auto receipt_path = inquiry_.place.tracked_path(receipt_.path);
    const git::Commit* added =
        receipt_path ? commit_that_added(inquiry_.place, *receipt_path, limit_) : nullptr;
    auto version = added != nullptr ? pinned.match_at(*added) : std::nullopt;
    if (!version) version = pinned.match_in_history(limit_);
    if (!version && !is_artifact) return trace_under_former_name(pinned);
    // The whole project lies under the folder of a receipt at the top, so there its code and settings are no
    // artifacts.
    const bool is_project_code =
        parent_path(receipt_.path).empty() && contains(path, "/") &&
        (is_input(receipt_, pin_) || (manifest::origin_of(receipt_) == manifest::Origin::receipt &&
                                      is_phrase(file_name(parent_path(path)), "input.setups")));
    return version && conclude(pinned, *version, is_artifact && !is_project_code, {});
  }

  /// A rename often rewrites the path in old receipts too, and leaves their digests.
  bool trace_under_former_name(const PinnedPath& pinned) {
    auto former = pinned.match_under_former_name(limit_);
    // One commit may add the new name, and another remove the old.
    for (const RecordedCommit* commit : inquiry_.found_commits()) {
      if (!former) former = pinned.match_renamed(*commit->found, inquiry_.place.history.tip(), limit_);
    }
    if (!former) return false;
    conclude_stale(former->version,
                   {.message = fmt::format("{} had the stated digest at commit {}, under its former name {}",
                                           pin_.written, former->version.commit->id.brief(), former->path),
                    .stated = pin_.stated,
                    .cause = "renamed"});
    return true;
  }

  /// For a file in a submodule, or outside the submodule that holds the receipt. `outer` leads to the former.
  bool trace_in_other_repository(const std::string& path, const std::optional<PinnedPath>& outer) {
    const auto place = place_of(receipt_, parent_path(path));
    if (!place || place->top == inquiry_.place.top) {
      if (!outer) return false;
      note(fmt::format("{} lies in a submodule, whose files are not here", pin_.written));
      receipt_.ledger.unverifiable(digest_rule(), pin_.claim,
                                   "the file lies in a submodule that is not checked out");
      return pin_.settled = true;
    }
    const PinnedPath pinned(*place, place->tracked_path(path).value_or(path), pin_);
    for (const RecordedCommit* commit : outer ? named_commits() : std::vector<const RecordedCommit*>()) {
      const auto linked = place->repository().find_commit(outer->item_at(*commit->found).id.hex());
      if (const auto version = linked && *linked != nullptr ? pinned.match_at(**linked) : std::nullopt)
        return conclude(pinned, *version, pin_.is_artifact, commit->claim);
    }
    const auto version = pinned.match_in_history(limit_);
    return version && conclude(pinned, *version, pin_.is_artifact, {});
  }

  /// The closest to the pin come first.
  std::vector<const RecordedCommit*> named_commits() const {
    const auto near = inquiry_.commits_near(pin_);
    std::vector<const RecordedCommit*> commits(near.begin(), near.end());
    std::erase_if(commits, [](const RecordedCommit* commit) { return commit->found == nullptr; });
    commits.insert(commits.end(), inquiry_.found_commits().begin(), inquiry_.found_commits().end());
    return commits;
  }

  /// `named_by` is the field that names the version's commit, if one does.
  bool conclude(const PinnedPath& pinned, const Version& version, bool is_artifact, Value named_by) {
    const git::Commit& tip = pinned.place().history.tip();
    const bool same_at_tip = pinned.item_at(tip) == version.item;
    if (same_at_tip && pinned.digests(version.item).match(pin_.actual) != git::Match::none) {
      // Nothing has changed: only the form differs in which the file was checked out.
      const bool converted = pinned.place().session->contents().conversion(tip, pinned.path()).to_crlf;
      const bool measured = !is_artifact && named_by && version.match == git::Match::exact;
      if (version.match != git::Match::lfs_pointer && (converted || measured)) verify();
      return true;
    }
    // The file may be there after all, under another base folder than the rest of its section.
    if (same_at_tip && pin_.state == Pin::State::absent && receipt_.source.stat(tried_)) return true;
    const std::string since = what_happened(pinned, version, same_at_tip);
    const std::string story = fmt::format("{} had the stated digest at commit {}, and {}", pin_.written,
                                          version.commit->id.brief(), since);
    Detail detail{.message = story, .stated = pin_.stated, .cause = since};
    if (!pin_.actual.empty()) detail.computed = pin_.actual;
    if (named_by) detail.related = {named_by};
    if (!is_artifact) {
      conclude_stale(version, std::move(detail));
    } else if (pin_.state == Pin::State::absent) {
      pin_.committed = Pin::Committed::once;
      receipt_.ledger.report(k_file_history, pin_.claim, std::move(detail));
    } else {
      detail.severity = Severity::error;
      detail.cause.clear();
      receipt_.ledger.refuted(digest_rule(), pin_.claim, std::move(detail));
      pin_.settled = true;
    }
    return true;
  }

  void conclude_stale(const Version& version, Detail detail) {
    if (version.match == git::Match::lfs_pointer) {
      receipt_.ledger.unverifiable(digest_rule(), pin_.claim,
                                   "git holds a Git LFS pointer with that digest, but not the content");
      pin_.settled = true;
    } else {
      verify();
    }
    report_stale(receipt_, pin_, std::move(detail));
  }

  std::string what_happened(const PinnedPath& pinned, const Version& version, bool same_at_tip) const {
    const std::string_view verb = pin_.state == Pin::State::absent ? "deleted" : "changed";
    if (same_at_tip)
      return pin_.state == Pin::State::absent ? "is committed but not in the work tree"
                                              : "has uncommitted changes";
    const auto changes = pinned.changes_since(version, limit_);
    if (changes.empty()) {
      const auto all = readable(pinned.place().history.changes(pinned.path()));
      if (all.empty() || all.back().commit->cut_off) return fmt::format("is {} now", verb);
      return fmt::format("was last changed by commit {}", git::describe(*all.back().commit));
    }
    const auto action = [](const git::Change& change) {
      return fmt::format("{} by commit {}", change.after ? "changed" : "deleted",
                         git::describe(*change.commit));
    };
    if (changes.size() == 1) return "was " + action(changes.front());
    return fmt::format("was {} and last {}", action(changes.front()), action(changes.back()));
  }

  void note_unmatched() const {
    const auto tracked = inquiry_.place.tracked_path(pin_.path);
    if (pin_.is_artifact || !tracked || readable(inquiry_.place.history.changes(*tracked)).empty()) return;
    if (inquiry_.place.repository().is_shallow()) {
      report_shallow(receipt_, pin_.claim,
                     fmt::format("whether {} once had the stated digest", pin_.written));
      return;
    }
    const bool searched_all = inquiry_.place.history.log().is_complete() &&
                              readable(inquiry_.place.history.changes(*tracked)).size() <= limit_;
    note(
        fmt::format("no {} version of {} has the stated digest: the run used uncommitted or rewritten code, "
                    "or the digest is wrong",
                    searched_all ? "committed" : "recent", pin_.written));
  }

  void note(std::string message) const {
    receipt_.ledger.report(k_file_history, pin_.claim,
                           {.message = std::move(message), .stated = pin_.stated});
  }

  void verify() {
    receipt_.ledger.verified(digest_rule(), pin_.claim);
    pin_.settled = true;
  }

  const Inquiry& inquiry_;
  Receipt& receipt_;
  Pin& pin_;
  std::size_t limit_;
  std::string tried_;  ///< The path in the source that is being traced.
};

}  // namespace

void explain_by_history(const Inquiry& inquiry, Pin& pin) {
  FileTracer(inquiry, pin).trace();
}

}  // namespace benchaudit::provenance
