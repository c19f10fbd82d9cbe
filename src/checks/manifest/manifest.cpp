#include "checks/manifest/manifest.h"

#include <fmt/core.h>

#include <algorithm>

#include "checks/manifest/attestation.h"
#include "checks/manifest/bag.h"
#include "checks/manifest/gather.h"
#include "checks/manifest/origin.h"
#include "checks/manifest/placement.h"
#include "checks/manifest/rules.h"
#include "checks/manifest/steps.h"
#include "read/checksum_list.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {
namespace {

const BuiltinRule k_unnamed({
    .id = "manifest/unnamed",
    .severity = Severity::note,
    .summary = "A digest names no file",
    .explanation = "`\"model_sha256\": \"6696...\"` without a path, or a digest of a folder or of data that "
                   "was not kept, "
                   "cannot be recomputed. It is counted as unverifiable.",
    .remedy = "Record the path beside the digest, as in `model` and `model_sha256`.",
});

const BuiltinRule k_weak_algorithm({
    .id = "manifest/weak-algorithm",
    .severity = Severity::note,
    .summary = "Files are pinned by MD5 or SHA-1",
    .explanation =
        "MD5 and SHA-1 show accidental damage, but two files with one such digest can be made on purpose.",
    .remedy = "Record SHA-256 digests.",
});

const BuiltinRule k_empty_list({
    .id = "manifest/empty",
    .summary = "A checksum list or an attestation lists no file",
    .explanation =
        "An empty `SHA256SUMS` passes many checkers and protects nothing. It usually means that the command "
        "that should have written it failed.",
    .remedy = "Write the list again, and check the exit status of the command that does.",
});

/// Whether the reference has turned out not to be about a file at all.
bool is_unfounded(const Receipt& receipt, Origin origin, const Reference& reference) {
  const Pin& pin = reference.pin;
  if (pin.state == Pin::State::matches || pin.settled || is_strict(origin)) return false;
  if (reference.certainty == Certainty::tentative || pin.path == receipt.path) return true;
  if (pin.actual.empty() && !reference.names_a_file) return true;
  // One cell may list several digests, and the next their files.
  const std::string_view text = pin.claim.text();
  const std::size_t length = hex_length(pin.algorithm);
  if (pin.stated.empty() && text.size() > 2 * length && is_hex(text.substr(0, length)) &&
      is_hex(text.substr(text.size() - length)) && !is_hex(text))
    return true;
  if (pin.state != Pin::State::unreadable || origin == Origin::list) return false;
  if (pin.path.empty()) return resolve_path("", pin.written).has_value();  // It names the root itself.
  return receipt.source.stat(pin.path).value_or(Entry()).type == Entry::Type::folder;
}

void drop_unfounded(const Receipt& receipt, Origin origin, Gathered& gathered) {
  std::erase_if(gathered.references, [&](const Reference& reference) {
    if (!is_unfounded(receipt, origin, reference)) return false;
    const Pin& pin = reference.pin;
    const bool surely_a_digest = pin.stated.size() >= 64 || reference.certainty != Certainty::tentative;
    if (surely_a_digest && pin.claim.text() != pin.written) gathered.unnamed.push_back(pin.claim);
    return true;
  });
}

/// A mismatch that proves nothing is no error, whatever history might say of that path. It is a warning only
/// where an output of the run is surely the file meant, and the doubt is of what was hashed.
void settle_doubtful(Receipt& receipt, References& references) {
  for (Reference& reference : references) {
    Pin& pin = reference.pin;
    const bool is_vague = reference.certainty != Certainty::certain;
    if (pin.settled || pin.state != Pin::State::differs || (reference.doubt.empty() && !is_vague)) continue;
    if (!pin.is_artifact && !is_vague && !reference.absolute) continue;
    const std::string_view doubt = reference.doubt.empty()
                                       ? "the receipt does not say that this is a digest of that file's bytes"
                                       : reference.doubt;
    receipt.ledger.refuted(
        k_digest, pin.claim,
        {.message = fmt::format("{} does not have this digest, which may be honest: {}",
                                quoted(receipt.source.display(pin.path)), doubt),
         .stated = pin.stated,
         .computed = pin.actual,
         .severity = pin.is_artifact && reference.doubt.empty() ? Severity::warning : Severity::note,
         .cause = std::string(doubt)});
    pin.settled = true;
  }
}

void note_unnamed(Receipt& receipt, Origin origin, std::vector<Value> digests) {
  // A pack or a replay may have recomputed it from something other than a file.
  if (origin == Origin::receipt)
    std::erase_if(digests, [&](Value digest) { return receipt.ledger.has_claim(digest); });
  if (digests.empty()) return;
  for (const Value digest : digests)
    receipt.ledger.unverifiable(k_digest, digest, "the digest names no file that could be hashed");
  const Value first = *std::min_element(digests.begin(), digests.end(),
                                        [](Value a, Value b) { return a.offset() < b.offset(); });
  receipt.ledger.report(
      k_unnamed, first,
      {.message = digests.size() == 1
                      ? "this digest names no file that could be hashed, so it is unverifiable"
                      : fmt::format("{} digests name no file that could be hashed, so they are unverifiable",
                                    digests.size()),
       .count = digests.size()});
}

void note_weak_algorithm(Receipt& receipt, const References& references) {
  const auto is_weak = [](const Reference& one) { return one.pin.algorithm <= Algorithm::sha1; };
  const auto weak = std::find_if(references.begin(), references.end(), is_weak);
  if (weak == references.end()) return;
  receipt.ledger.report(k_weak_algorithm, weak->pin.claim,
                        {.message = fmt::format("{} is weak: it shows damage, but not a deliberate change",
                                                algorithm_name(weak->pin.algorithm))});
}

Gathered gather(Receipt& receipt, Origin origin) {
  if (origin == Origin::receipt) return gather_from_receipt(receipt);
  if (origin == Origin::bag) return gather_from_bag_manifest(receipt);
  return origin == Origin::list ? gather_from_list(receipt) : gather_from_attestations(receipt, origin);
}

void check_references(Receipt& receipt, Origin origin) {
  if (receipt.document.format() == read::k_bag_tags_format) return check_bag_tags(receipt);
  if (origin == Origin::receipt) check_before_and_after(receipt);

  const std::size_t findings_before = receipt.ledger.findings().size();
  Gathered gathered = gather(receipt, origin);
  References& references = gathered.references;
  const bool lists_nothing =
      references.empty() && gathered.unnamed.empty() && receipt.ledger.findings().size() == findings_before;
  if (lists_nothing && origin != Origin::receipt && origin != Origin::bag)
    receipt.ledger.report(k_empty_list, receipt.root(),
                          {.message = "it lists no file, so it verifies nothing"});

  place(receipt, origin, references);
  hash_files(receipt, origin, references);
  if (origin == Origin::statement) match_subjects_by_digest(receipt, references);
  weigh(receipt, origin, references);
  drop_unfounded(receipt, origin, gathered);
  check_malformed(receipt, origin, references);
  explain_differences(receipt, origin, references);
  if (origin != Origin::statement) check_conflicts(receipt, references);
  if (origin == Origin::list) doubt_other_version(receipt, references);
  settle_doubtful(receipt, references);
  check_sizes(receipt, references);
  if (origin == Origin::bag) {
    check_bag_manifest(receipt, references);
  } else {
    check_inventory(receipt, origin, references);
  }
  note_weak_algorithm(receipt, references);
  note_unnamed(receipt, origin, std::move(gathered.unnamed));

  receipt.facts.pins.reserve(receipt.facts.pins.size() + references.size());
  for (Reference& reference : references) receipt.facts.pins.push_back(std::move(reference.pin));
}

/// A bag inside another's payload is only payload: its faults are the depositor's, and the outer bag is
/// valid.
void check_nested_bag(Receipt& receipt, Origin origin) {
  Receipt trial(receipt.document, receipt.source, receipt.path, receipt.settings);
  check_references(trial, origin);
  judge_pins(trial);
  for (const Ledger::Claim& claim : trial.ledger.claims()) {
    const Value value = receipt.document.value(claim.node);
    if (claim.status == ClaimStatus::verified) {
      receipt.ledger.verified(*claim.rule, value);
    } else {
      receipt.ledger.unverifiable(*claim.rule, value,
                                  "it does not hold, in a bag that is another bag's payload");
    }
  }
  for (Ledger::Entry& entry : trial.ledger.findings()) {
    if (entry.severity() == Severity::error) {
      entry.detail.severity = Severity::warning;
      entry.detail.message += " (this bag is only the payload of another)";
    }
    receipt.ledger.report(*entry.rule, entry.at, std::move(entry.detail));
  }
}

}  // namespace

Origin origin_of(const Receipt& receipt) {
  if (file_name(receipt.path) == k_seal_name) return Origin::seal;
  if (receipt.document.format() == read::k_checksums_format)
    return is_bag_manifest(receipt) ? Origin::bag : Origin::list;
  return holds_attestations(receipt.root()) ? Origin::statement : Origin::receipt;
}

void find_pins(Receipt& receipt) {
  const Origin origin = origin_of(receipt);
  const bool of_a_bag = origin == Origin::bag || receipt.document.format() == read::k_bag_tags_format;
  if (origin == Origin::receipt && receipt.covered("manifest")) return;
  if (origin != Origin::receipt || of_a_bag) {
    // It reports no run of its own.
    for (const char* family : {"limitation", "suspicious"})
      receipt.facts.covered_families.emplace_back(family);
  }
  if (of_a_bag && read::is_bag_payload(receipt.source, receipt.path))
    return check_nested_bag(receipt, origin);
  check_references(receipt, origin);
}

}  // namespace benchaudit::manifest
