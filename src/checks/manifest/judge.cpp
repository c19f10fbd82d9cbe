// The verdict on each pin that nothing else has explained.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checks/manifest/causes.h"
#include "checks/manifest/manifest.h"
#include "checks/manifest/names.h"
#include "checks/manifest/origin.h"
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
        "proved to be only line endings or a final newline, the finding says so. It is a warning where the "
        "file found may not be the file meant.",
    .remedy = "Restore the file as the run wrote it; writing a new digest would only hide the change.",
});

const BuiltinRule k_missing({
    .id = "manifest/missing",
    .effect = Verdict::incomplete,
    .summary = "A file that has a digest is not here",
    .explanation = "A file missing from a bag, a seal, or a checksum list whose other files are there is an "
                   "error. Receipts "
                   "also pin models and binaries that were never meant to be kept, so their absent files are "
                   "one warning, "
                   "and those digests are unverifiable. If the content is found under another path, the "
                   "finding names it.",
    .remedy = "Put the file where the manifest says, or audit with `--root` at the folder that its paths "
              "start from.",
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
    .summary = "A source differs from its digest, and no history explains it",
    .explanation = "A receipt pins `src/kernel.cpp`, which now has other content. Sources move on honestly, "
                   "so this refutes "
                   "nothing; but without the commit that was measured the digest cannot be verified either.",
    .remedy = "Audit in a full clone of the repository, or measure the current source.",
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
  explicit Judge(Receipt& receipt)
      : receipt_(receipt),
        ledger_(receipt.ledger),
        origin_(origin_of(receipt)),
        moved_(receipt.source, std::string(parent_path(receipt.path)), receipt.facts.pins) {
    const std::vector<Pin>& pins = receipt.facts.pins;
    others_are_here_ =
        std::any_of(pins.begin(), pins.end(), [](const Pin& pin) { return !pin.actual.empty(); });
  }

  void judge_all() {
    std::vector<Pin>& pins = receipt_.facts.pins;
    for (const Pin& pin : pins) {
      if (pin.settled) continue;
      if (pin.state == Pin::State::differs) judge_differing(pin);
      if (pin.state == Pin::State::absent) judge_absent(pin);
      if (pin.state == Pin::State::unreadable) judge_unreadable(pin);
    }
    report_absent();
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
  bool must_be_here(const Pin& pin) const {
    if (is_strict(origin_)) return true;
    return origin_ != Origin::receipt && others_are_here_ && !is_rooted_elsewhere(pin.written);
  }

  void judge_differing(const Pin& pin) {
    constexpr std::size_t k_most_diagnoses_of_a_file = 4;
    const std::string_view cause =
        ++diagnoses_[pin.path] <= k_most_diagnoses_of_a_file ? cause_of_mismatch(receipt_.source, pin) : "";
    const std::string name = quoted(receipt_.source.display(pin.path));
    const std::string_view rest = !cause.empty() ? cause
                                  : pin.is_artifact
                                      ? ""
                                      : "it may have moved on since the run, and no history here can tell";
    ledger_.refuted(pin.is_artifact ? k_digest : k_source_differs, pin.claim,
                    {.message = fmt::format("{}{} does not have the stated {} digest{}{}",
                                            pin.is_artifact ? "" : "the source ", name,
                                            algorithm_name(pin.algorithm), rest.empty() ? "" : "; ", rest),
                     .stated = pin.stated,
                     .computed = pin.actual,
                     .cause = std::string(rest)});
  }

  void judge_absent(const Pin& pin) {
    const Severity severity = must_be_here(pin) ? Severity::error : Severity::warning;
    if (const auto now = moved_.find(pin)) {
      ledger_.refuted(
          k_missing, pin.claim,
          {.message = fmt::format("{} is missing; it was moved or renamed to {}, which has its digest",
                                  quoted(pin.written), quoted(receipt_.source.display(*now))),
           .severity = severity,
           .cause = "moved"});
    } else {
      absent_.push_back(&pin);
    }
  }

  void report_absent() {
    for (const bool required : {true, false}) {
      std::vector<const Pin*> pins;
      std::copy_if(absent_.begin(), absent_.end(), std::back_inserter(pins),
                   [&](const Pin* pin) { return must_be_here(*pin) == required; });
      if (pins.empty()) continue;
      std::vector<std::string_view> names;
      names.reserve(pins.size());
      for (const Pin* pin : pins) names.push_back(pin->written);
      std::sort(names.begin(), names.end());
      names.erase(std::unique(names.begin(), names.end()), names.end());
      const char* verb = names.size() == 1 ? "is" : "are";
      if (required) {
        for (const Pin* pin : pins)
          ledger_.refuted(
              k_missing, pin->claim,
              {.message = fmt::format("{} {} listed but missing", some_of(names), verb), .cause = "missing"});
        continue;
      }
      Detail detail{.message = fmt::format(
                        "{} {} not here, so {} unverifiable", some_of(names), verb,
                        pins.size() == 1 ? "the digest is" : fmt::format("{} digests are", pins.size())),
                    .severity = Severity::warning,
                    .count = pins.size()};
      for (const Pin* pin : pins) {
        ledger_.unverifiable(k_digest, pin->claim, "the file is not here");
        if (pin->claim != pins.front()->claim) detail.related.push_back(pin->claim);
      }
      ledger_.report(k_missing, pins.front()->claim, std::move(detail));
    }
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
    const bool is_error = is_strict(origin_) || (is_link && must_be_here(pin));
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
  MovedFiles moved_;
  bool others_are_here_ = false;
  std::vector<const Pin*> absent_;
  std::map<std::string_view, std::size_t> diagnoses_;
};

}  // namespace

void judge_pins(Receipt& receipt) {
  if (!receipt.facts.pins.empty()) Judge(receipt).judge_all();
}

}  // namespace benchaudit::manifest
