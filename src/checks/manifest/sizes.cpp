#include <fmt/core.h>

#include <unordered_set>

#include "checks/manifest/steps.h"
#include "checks/manifest/words.h"

namespace benchaudit::manifest {
namespace {

const BuiltinRule k_size({
    .id = "manifest/size",
    .summary = "A file does not have the size stated",
    .explanation = "A size beside a digest is compared with the file. In `{\"path\": \"a.bin\", \"bytes\": "
                   "100, \"sha256\": ...}` "
                   "a file of 96 bytes with that digest proves the size wrong. Where `size` could be that of "
                   "the problem, "
                   "a difference is only a warning.",
    .remedy = "Take the size and the digest from the same bytes.",
});

bool has_stated_size(const Reference& reference) {
  return reference.size.number() == static_cast<double>(reference.actual_size);
}

}  // namespace

void check_sizes(Receipt& receipt, const References& references) {
  std::unordered_set<KeyId> confirmed;
  for (const Reference& reference : references)
    if (reference.size && reference.pin.state == Pin::State::matches && has_stated_size(reference))
      confirmed.insert(reference.size.key_id());
  for (const Reference& reference : references) {
    const Value size = reference.size;
    const Pin& pin = reference.pin;
    if (!size) continue;
    const Name& name = receipt.name(size);
    if (name.unit.dimension != Dimension::none && name.unit != Unit{Dimension::size, 1}) continue;
    if (pin.state != Pin::State::matches) {
      receipt.ledger.unverifiable(
          k_size, size, pin.actual.empty() ? "the file is not here" : "the file here has another digest");
    } else if (has_stated_size(reference)) {
      receipt.ledger.verified(k_size, size);
    } else {
      const bool is_file_size = reference.in_inventory || confirmed.contains(size.key_id()) ||
                                size.parent().size() == 3 ||
                                (name.has(k_byte_words) && name.words.size() > 1);
      receipt.ledger.refuted(k_size, size,
                             {.message = fmt::format("{} has {} bytes, not {}", quoted(pin.written),
                                                     reference.actual_size, size.text()),
                              .stated = size.number(),
                              .computed = static_cast<double>(reference.actual_size),
                              .related = {pin.claim},
                              .severity = is_file_size ? Severity::error : Severity::warning});
    }
  }
}

}  // namespace benchaudit::manifest
