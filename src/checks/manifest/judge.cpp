// The verdict on each pin that nothing else has explained.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checks/manifest/absent.h"
#include "checks/manifest/by_content.h"
#include "checks/manifest/causes.h"
#include "checks/manifest/manifest.h"
#include "checks/manifest/origin.h"
#include "checks/manifest/ownership.h"
#include "checks/manifest/rules.h"
#include "util/path.h"

namespace benchaudit::manifest {

const BuiltinRule k_digest({
    .id = "manifest/digest",
    .summary = "A file does not have the digest stated",
    .explanation =
        "Each file that a receipt, a checksum list, a bag or a seal pins is hashed. If `run.log` no longer "
        "has the "
        "digest in `\"log_sha256\"`, one of the two was changed after the run. Where the difference can be "
        "proved to be only line endings or a final newline, the finding says so. It is a note where the "
        "file found may not be the file meant. Under a vague key such as `hash`, which no other row "
        "confirms, it is a warning for an output of the run and a note for a source.",
    .remedy = "Restore the file as the run wrote it; writing a new digest would only hide the change.",
});

const BuiltinRule k_outside({
    .id = "manifest/outside-root",
    .effect = Verdict::incomplete,
    .summary = "A path or a symbolic link leaves the audit root",
    .explanation = "A receipt is untrusted, so `../../etc/passwd`, or a link that leads there, is refused "
                   "and never read. "
                   "It is an error where a missing file would be one, and otherwise a warning.",
    .remedy = "Keep the file inside the bundle, or widen the audit with `--root`.",
});

namespace {

const BuiltinRule k_source_differs({
    .id = "manifest/source-differs",
    .severity = Severity::warning,
    .summary = "The source that was measured cannot be found",
    .explanation =
        R"(A receipt pins `src/kernel.cpp`, which now has other content, and no commit, copy or patch has the content that was measured. Sources move on honestly, so this refutes nothing; but the digest cannot be verified, and nobody can repeat the run. For a tool, a build product or a Markdown page this is a note.)",
    .remedy =
        "Commit the source that was measured, keep a copy or a patch of it with the run, or measure again.",
});

const BuiltinRule k_unreadable({
    .id = "manifest/unreadable",
    .effect = Verdict::incomplete,
    .summary = "A file that has a digest cannot be read",
    .explanation = "Something is at the path, but it could not be hashed: it lacks read permission, is a "
                   "FIFO, a device or a "
                   "loop of links, or changed while it was read. For a source this is a warning.",
    .remedy = "Make it a readable regular file, and let nothing write to it during the audit.",
});

class Judge {
 public:
  Judge(Receipt& receipt, bool is_changed)
      : receipt_(receipt),
        ledger_(receipt.ledger),
        origin_(origin_of(receipt)),
        search_(receipt),
        absences_(receipt, origin_, is_changed) {}

  void judge_all() {
    std::vector<Pin>& pins = receipt_.facts.pins;
    std::vector<const Pin*> absent;
    for (const Pin& pin : pins) {
      if (pin.settled || pin.state == Pin::State::matches || judge_by_content(pin)) continue;
      if (pin.state == Pin::State::differs) judge_differing(pin);
      if (pin.state == Pin::State::absent) absent.push_back(&pin);
      if (pin.state == Pin::State::unreadable) judge_unreadable(pin);
    }
    for (const Pin* pin : absent) {
      // Where some sources were never committed as measured, those never committed at all have the same
      // cause.
      if (lost_source_ && absences_.is_own_source(*pin)) {
        report_lost_source(*pin, "is not here", why_lost());
      } else {
        absences_.add(*pin);
      }
    }
    absences_.report();
    // The subjects inside an envelope share one claim, which holds only if all of them do.
    const bool may_share = origin_ == Origin::statement || origin_ == Origin::seal;
    for (Pin& pin : pins) {
      if (!pin.settled && pin.state == Pin::State::matches &&
          !(may_share && ledger_.has_claim(pin.claim, ClaimStatus::unverifiable)))
        ledger_.verified(k_digest, pin.claim);
      pin.settled = true;
    }
  }

 private:
  /// Returns whether the bytes were found. A copy does not excuse an artifact that was edited.
  bool judge_by_content(const Pin& pin) {
    const bool is_absent = pin.state == Pin::State::absent;
    if (!is_absent && (pin.is_artifact || pin.state != Pin::State::differs)) return false;
    const auto found = search_.find(pin);
    if (!found) return false;
    const std::string now = quoted(receipt_.source.display(*found));
    if (absences_.must_be_here(pin)) {
      ledger_.refuted(
          k_missing, pin.claim,
          {.message = fmt::format("{} is missing; it was moved or renamed to {}, which has its digest",
                                  quoted(pin.written), now),
           .cause = "moved"});
    } else {
      ledger_.verified(k_digest, pin.claim);
      ledger_.report(k_convention, pin.claim,
                     {.message = fmt::format("{} {}; its pinned content is kept in {}", quoted(pin.written),
                                             is_absent ? "is not at that path" : "has moved on", now),
                      .cause = "copy"});
    }
    return true;
  }

  void judge_differing(const Pin& pin) {
    constexpr std::size_t k_most_diagnoses_of_a_file = 4;
    const std::string_view cause =
        ++diagnoses_[pin.path] <= k_most_diagnoses_of_a_file ? cause_of_mismatch(receipt_.source, pin) : "";
    const std::string fault =
        fmt::format("does not have the stated {} digest", algorithm_name(pin.algorithm));
    if (!pin.is_artifact) return report_lost_source(pin, fault, cause.empty() ? why_lost() : cause);
    ledger_.refuted(k_digest, pin.claim,
                    {.message = fmt::format("{} {}{}{}", quoted(receipt_.source.display(pin.path)), fault,
                                            cause.empty() ? "" : "; ", cause),
                     .stated = pin.stated,
                     .computed = pin.actual,
                     .cause = std::string(cause)});
  }

  std::string_view why_lost() const {
    return receipt_.source.git_location().repository.empty()
               ? "it may have moved on since the run, and there is no history here to tell"
               : "no commit, copy or patch that was found holds what was measured";
  }

  void report_lost_source(const Pin& pin, std::string_view fault, std::string_view why) {
    // A snapshot of a repository also pins its prose, on which no result depends.
    const bool is_own = !is_external(receipt_, pin) && extension(pin.path) != ".md";
    lost_source_ = lost_source_ || is_own;
    ledger_.refuted(k_source_differs, pin.claim,
                    {.message = fmt::format("the source {} {}; {}", quoted(receipt_.source.display(pin.path)),
                                            fault, why),
                     .stated = pin.stated,
                     .computed = pin.actual.empty() ? Scalar() : pin.actual,
                     .severity = is_own ? Severity::warning : Severity::note,
                     .cause = std::string(why)});
  }

  void judge_unreadable(const Pin& pin) {
    const auto digest = pin.path.empty() ? fail("", Failure::Kind::outside)
                                         : digest_of_file(receipt_.source, pin.path, pin.algorithm);
    if (digest) return;
    if (digest.error().kind != Failure::Kind::outside) {
      ledger_.refuted(
          k_unreadable, pin.claim,
          {.message = fmt::format("{} cannot be hashed: {}", quoted(pin.written), digest.error().message),
           .severity = pin.is_artifact ? Severity::error : Severity::warning,
           .cause = digest.error().message});
      return;
    }
    // "../data.bin" in a list is honest when a subfolder is audited alone; a file swapped for a link is not.
    const bool is_link = !pin.path.empty();
    const bool is_error = is_strict(origin_) || (is_link && absences_.must_be_here(pin));
    ledger_.refuted(k_outside, pin.claim,
                    {.message = fmt::format("{} {} outside the {}, so it was not read", quoted(pin.written),
                                            is_link ? "is a link that leads" : "lies",
                                            is_strict(origin_) && !is_link ? "bundle" : "audit root"),
                     .severity = is_error ? Severity::error : Severity::warning,
                     .cause = is_link ? "link" : "path"});
  }

  Receipt& receipt_;
  Ledger& ledger_;
  Origin origin_;
  ContentSearch search_;
  Absences absences_;
  bool lost_source_ = false;
  std::map<std::string_view, std::size_t> diagnoses_;
};

}  // namespace

void judge_pins(Receipt& receipt, bool is_changed) {
  if (!receipt.facts.pins.empty()) Judge(receipt, is_changed).judge_all();
}

}  // namespace benchaudit::manifest
