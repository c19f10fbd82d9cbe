#include "checks/manifest/attestation.h"

#include <fmt/core.h>

#include <unordered_set>

#include "checks/manifest/by_content.h"
#include "checks/manifest/digest_text.h"
#include "checks/manifest/names.h"
#include "checks/manifest/rules.h"
#include "util/text.h"

namespace benchaudit::manifest {

const BuiltinRule k_signature({
    .id = "manifest/signature",
    .summary = "A seal is not signed with the key given",
    .explanation =
        "Under `--key PUBLIC.pem`, a seal or an attestation must be a DSSE envelope with a signature by that "
        "key. "
        "Without `--key` a signature is unverifiable, which a note says: a key that comes with the bundle "
        "proves nothing, so it is never used.",
    .remedy = "Check that the key is the signer's; if it is, do not trust the bundle.",
});

namespace {

void check_signature(Receipt& receipt, const Attestation& attestation) {
  const Value signatures = attestation.signatures();
  const bool is_signed = signatures.size() > 0;
  const Value claim = is_signed ? signatures : receipt.root();
  if (receipt.settings.public_key_pem.empty()) {
    if (!is_signed) return;
    receipt.ledger.refuted(
        k_signature, claim,
        {.message = "the signature was not verified: give the signer's public key with --key",
         .severity = Severity::note,
         .cause = "no key"});
  } else if (attestation.is_signed_by(receipt.settings.public_key_pem)) {
    receipt.ledger.verified(k_signature, claim);
  } else if (!why_unsealed(receipt).empty()) {
    receipt.ledger.refuted(k_signature, claim,
                           {.message = is_signed ? "the signature is not valid for the key given: another "
                                                   "key made it, or the statement was edited"
                                                 : "it has no signature, and --key asks for one"});
  } else if (is_signed) {
    receipt.ledger.unverifiable(k_signature, claim,
                                "another key made it; the seal around it has the key given");
  }
}

/// As "ghcr.io/acme/bench", "bench:latest" or "pkg:npm/bench@1.0". A file may have such a name too.
bool may_name_package(std::string_view name) {
  const std::string_view first = name.substr(0, name.find('/'));
  const bool starts_with_host = first != name && has_file_extension(first) && !first.starts_with('.');
  return starts_with_host || contains(name, "@") || (!has_file_extension(name) && contains(name, ":"));
}

void gather_subject(Value subject, Value payload, Origin origin, Gathered& gathered) {
  const std::string_view name = subject["name"].text();
  const bool is_file = origin == Origin::seal || (may_be_path(name) && name != "_");
  bool pinned = false;
  for (const Value digest : subject["digest"]) {
    const auto algorithm = algorithm_named(digest.key());
    if (!algorithm || !is_file) continue;
    pinned = true;
    gathered.references.push_back({.pin = {.claim = payload ? payload : digest,
                                           .written = std::string(name),
                                           .algorithm = *algorithm,
                                           .stated = parse_digest(digest.text(), algorithm).hex},
                                   .names_a_file = !may_name_package(name)});
  }
  if (!pinned) gathered.unnamed.push_back(payload ? payload : subject);
}

void gather_attestation(Receipt& receipt, Value value, Origin origin, Gathered& gathered) {
  const auto attestation = Attestation::open(value, receipt.settings);
  if (!attestation)
    return receipt.ledger.refuted(
        k_malformed, value,
        {.message = fmt::format("the attestation is malformed: {}", attestation.error().message)});
  const std::string_view type = attestation->statement()["predicateType"].text();
  if (origin == Origin::seal && type != k_seal_predicate_type) {
    receipt.ledger.refuted(
        k_malformed, value,
        {.message = fmt::format("the seal has the type {}, and this version reads only `{}`", quoted(type),
                                k_seal_predicate_type)});
  }
  check_signature(receipt, *attestation);
  const Value payload = attestation->payload();
  for (const Value subject : attestation->statement()["subject"])
    gather_subject(subject, payload, origin, gathered);
}

}  // namespace

bool holds_attestations(Value root) {
  return is_attestation(root.is_array() ? root.at(0) : root);
}

void match_subjects_by_digest(const Receipt& receipt, References& references) {
  ContentSearch search(receipt);
  std::unordered_set<std::string> matched;
  for (Reference& reference : references) {
    Pin& pin = reference.pin;
    if (auto found = pin.state != Pin::State::matches ? search.namesake(pin) : std::nullopt) {
      pin.path = std::move(*found);
      pin.actual = pin.stated;
      pin.state = Pin::State::matches;
    }
    if (pin.state == Pin::State::matches) matched.insert(pin.path);
  }
  for (Reference& reference : references) {
    // The file of that name is another subject.
    if (reference.pin.state != Pin::State::differs || !matched.contains(reference.pin.path)) continue;
    reference.pin.state = Pin::State::absent;
    reference.pin.actual.clear();
  }
}

Gathered gather_from_attestations(Receipt& receipt, Origin origin) {
  Gathered gathered;
  const Value root = receipt.root();
  if (root.is_array() && origin != Origin::seal) {
    for (const Value line : root) gather_attestation(receipt, line, origin, gathered);
  } else {
    gather_attestation(receipt, root, origin, gathered);
  }
  return gathered;
}

}  // namespace benchaudit::manifest
