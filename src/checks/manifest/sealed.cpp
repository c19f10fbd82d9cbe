// Under `--key`, each receipt must be what a signed seal above it lists, even if it is audited alone.
#include <fmt/core.h>

#include <unordered_map>

#include "checks/manifest/attestation.h"
#include "checks/manifest/manifest.h"
#include "checks/manifest/origin.h"
#include "claims/limits.h"
#include "source/source_cache.h"
#include "util/path.h"

namespace benchaudit::manifest {
namespace {

const BuiltinRule k_unsealed({
    .id = "manifest/unsealed",
    .summary = "No signed seal vouches for the receipt",
    .explanation = "Under `--key PUBLIC.pem`, a receipt must be listed, with its present digest, in a "
                   "`benchaudit.seal.json` "
                   "in its folder or above it that this key has signed. Otherwise deleting the seal would be "
                   "a way to pass.",
    .remedy = "Ask the author for the sealed bundle, made with `benchaudit seal DIR --key PRIVATE.pem`.",
});

struct FolderSeal {
  bool present = false;
  bool is_signed = false;
  std::unordered_map<std::string, std::string> digests;  ///< By path in the source; only if it is signed.
};

FolderSeal read_seal(const Receipt& receipt, const std::string& folder) {
  const std::string path = join_path(folder, k_seal_name);
  auto bytes = read_within_limit(receipt.source, path, receipt.settings);
  if (!bytes) return {.present = bytes.error().kind != Failure::Kind::missing};
  const read::Reading reading =
      read::read_document(std::move(*bytes), path, reading_limits(receipt.settings));
  const auto attestation = Attestation::open(reading.document->root(), receipt.settings);
  FolderSeal seal{.present = true};
  seal.is_signed = attestation && attestation->statement()["predicateType"].text() == k_seal_predicate_type &&
                   attestation->is_signed_by(receipt.settings.public_key_pem);
  if (!seal.is_signed) return seal;
  for (const Value subject : attestation->statement()["subject"])
    seal.digests.emplace(join_path(folder, subject["name"].text()), subject["digest"]["sha256"].text());
  return seal;
}

std::string fault_under(const Receipt& receipt, const FolderSeal& seal) {
  if (!seal.is_signed) return "has no valid signature by the key given";
  const auto listed = seal.digests.find(receipt.path);
  if (listed == seal.digests.end()) return "does not list this file";
  const auto digest = digest_of_file(receipt.source, receipt.path, Algorithm::sha256);
  return digest && digest->hex == listed->second ? "" : "has another digest for this file";
}

}  // namespace

std::string why_unsealed(const Receipt& receipt) {
  std::string why;
  for (std::string folder = receipt.path; !folder.empty();) {
    folder.resize(parent_path(folder).size());
    const FolderSeal& seal = receipt.source.cache().memo<FolderSeal>().get(
        folder + '\0' + receipt.settings.public_key_pem, [&] { return read_seal(receipt, folder); });
    if (!seal.present) continue;
    const std::string fault = fault_under(receipt, seal);
    if (fault.empty()) return {};
    if (why.empty())
      why = fmt::format("the seal {} {}", quoted(receipt.source.display(join_path(folder, k_seal_name))),
                        fault);
  }
  return why.empty()
             ? fmt::format(
                   "--key asks for a signed seal, and there is no `{}` in this file's folder or above it",
                   k_seal_name)
             : why;
}

void require_seal(Receipt& receipt) {
  // An attestation answers for its own signature.
  const Origin origin = origin_of(receipt);
  if (origin == Origin::seal || origin == Origin::statement) return;
  if (std::string why = why_unsealed(receipt); !why.empty())
    receipt.ledger.report(k_unsealed, receipt.root(), {.message = std::move(why)});
}

}  // namespace benchaudit::manifest
