#include "checks/provenance/stale.h"

#include <algorithm>
#include <unordered_set>

#include "checks/input/evidence.h"
#include "checks/manifest/reference.h"
#include "read/read.h"
#include "util/path.h"

namespace benchaudit::provenance {
namespace {

const BuiltinRule k_stale({
    .id = "provenance/stale",
    .severity = Severity::note,
    .summary = "A source has changed since it was measured",
    .explanation =
        R"(`{"commit": "1a2b3c4", "source_sha256": {"src/kernel.c": "..."}}` is right about the file at that commit, so its digest is verified, but a later commit has changed the file. The results are valid as a record and no longer describe the code. That is the fate of every archived run, so it is a note. It is a warning under `--changed`, and where this receipt names as its source a file that is called a result, a report or a summary.)",
    .remedy = "Run the benchmark again if the results are meant to describe today's code.",
});

/// A file that is named on its own, unlike one of a snapshot or a corpus, and that is called a result.
bool is_result_built_on(const Pin& pin) {
  const bool is_entry = pin.claim.key() == pin.written || manifest::section_of(pin).is_array();
  return !is_entry && pin.state == Pin::State::differs && read::has_receipt_name(pin.path) &&
         input::speaks_of_results(file_name(pin.path));
}

}  // namespace

void report_stale(Receipt& receipt, const Pin& pin, Detail detail) {
  if (is_result_built_on(pin)) detail.severity = Severity::warning;
  receipt.ledger.report(k_stale, pin.claim, std::move(detail));
}

void warn_of_stale_sources(Receipt& receipt, const Source& merge_base) {
  std::unordered_set<NodeId> reported;
  for (Ledger::Entry& entry : receipt.ledger.findings()) {
    if (entry.rule != &k_stale) continue;
    entry.detail.severity = Severity::warning;
    reported.insert(entry.at.id());
  }
  // A copy or a patch may verify the digest of a source, and so leave the history unasked.
  for (const Pin& pin : receipt.facts.pins) {
    if (pin.is_artifact || pin.state != Pin::State::differs || reported.contains(pin.claim.id()) ||
        !receipt.ledger.has_claim(pin.claim, ClaimStatus::verified))
      continue;
    const auto before = digest_of_file(merge_base, pin.path, pin.algorithm);
    if (!before || before->hex != pin.stated || receipt.ledger.has_claim(pin.claim, ClaimStatus::refuted))
      continue;
    receipt.ledger.report(
        k_stale, pin.claim,
        {.message = "this change edits " + manifest::quoted(pin.written) + ", which was measured as it was",
         .stated = pin.stated,
         .computed = pin.actual,
         .severity = Severity::warning,
         .cause = "change"});
  }
}

}  // namespace benchaudit::provenance
