#include "checks/manifest/digest_text.h"
#include "checks/manifest/gather.h"
#include "read/checksum_list.h"
#include "util/path.h"

namespace benchaudit::manifest {

Gathered gather_from_list(const Receipt& receipt) {
  Gathered gathered;
  gathered.references.reserve(receipt.root().size());
  const std::string_view list_name = file_name(receipt.path);
  const std::string_view sidecar_of = list_name.substr(0, list_name.rfind('.'));
  std::optional<Algorithm> announced;
  KeyId announced_by = k_no_key;
  for (const Value line : receipt.root()) {
    if (!line.is_object()) continue;
    const Value digest = line.at(1);
    if (digest.key_id() != announced_by) announced = algorithm_named(digest.key());
    announced_by = digest.key_id();
    std::string_view name = line.at(0).text();
    // A sidecar is about the file beside it, wherever that was when the digest was taken.
    const bool is_sidecar =
        receipt.root().size() == 1 && sidecar_of != list_name && !read::is_bag_manifest_name(list_name);
    if (is_sidecar && (name == "-" || file_name(name) == sidecar_of)) name = sidecar_of;
    if (name == "-" || (!announced && digest.key() != "digest")) {
      gathered.unnamed.push_back(digest);
      continue;
    }
    DigestText text = parse_digest(digest.text(), announced);
    gathered.references.push_back({.pin = {.claim = digest,
                                           .written = std::string(name),
                                           .algorithm = text.algorithm.value_or(Algorithm::sha256),
                                           .stated = std::move(text.hex)},
                                   .algorithm_is_guess = !text.announced});
  }
  return gathered;
}

}  // namespace benchaudit::manifest
