#include <fmt/core.h>

#include <algorithm>

#include "checks/manifest/digest_text.h"
#include "checks/manifest/steps.h"
#include "checks/manifest/words.h"
#include "claims/cases.h"

namespace benchaudit::manifest {
namespace {

const BuiltinRule k_changed_during_run({
    .id = "manifest/changed-during-run",
    .severity = Severity::warning,
    .summary = "A program or an input changed while it was being measured",
    .explanation = "Digests taken before and after a run, as in `sha256_before` and `sha256_after`, show "
                   "that all samples "
                   "are of one program. If they differ, or a flag such as `binaries_unchanged` is false, the "
                   "samples may "
                   "mix two builds.",
    .remedy = "Measure again with nothing else writing to those files.",
});

const WordList k_before_words("manifest.before");
const WordList k_after_words("manifest.after");
const WordList k_binary_words("manifest.binary");
const WordList k_unchanged_words("manifest.unchanged");
const WordList k_changed_words("manifest.changed");

bool are_counterparts(const Receipt& receipt, const Name& before, const Name& after) {
  return std::equal(before.words.begin(), before.words.end(), after.words.begin(), after.words.end(),
                    [&](const std::string& a, const std::string& b) {
                      return a == b ||
                             (receipt.name(a).is(k_before_words) && receipt.name(b).is(k_after_words));
                    });
}

void compare_digests(Receipt& receipt, Value before, Value after) {
  const std::string was = parse_digest(before.text(), std::nullopt).hex;
  const std::string is = parse_digest(after.text(), std::nullopt).hex;
  if (was.size() < 64 || is.size() != was.size()) return;
  if (was == is) return receipt.ledger.verified(k_changed_during_run, after);
  receipt.ledger.report(
      k_changed_during_run, after,
      {.message = fmt::format("{} is not the digest that was taken before the run", quoted(after.key())),
       .stated = is,
       .computed = was,
       .related = {before}});
}

void compare_fields(Receipt& receipt, Value before, Value after) {
  if (!before.is_object()) return compare_digests(receipt, before, after);
  if (!after.is_object()) return;
  std::unordered_map<KeyId, Value> earlier;
  for (const Value entry : before) earlier.emplace(entry.key_id(), entry);
  for (const Value entry : after)
    if (const auto found = earlier.find(entry.key_id()); found != earlier.end())
      compare_digests(receipt, found->second, entry);
}

void check_change_flags(Receipt& receipt) {
  const auto is_flag = [](const Name& name) {
    return name.has(k_binary_words) && (name.has(k_unchanged_words) || name.has(k_changed_words));
  };
  for (const Value flag : receipt.members(is_flag)) {
    if (receipt.name(flag).has(k_unchanged_words) ? flag.is_false() : flag.is_true())
      receipt.ledger.report(
          k_changed_during_run, flag,
          {.message = fmt::format("{} says that a binary changed", quoted(flag.key())), .cause = "flag"});
  }
}

}  // namespace

void check_before_and_after(Receipt& receipt) {
  constexpr std::size_t k_largest_holder = 128;
  check_change_flags(receipt);
  for (const Value before : receipt.members([](const Name& name) { return name.has(k_before_words); })) {
    // Plain "before" and "after" are the two sides of a comparison or an edit, which are meant to differ.
    // So are `before_sha256` and `after_sha256`.
    const Name& name = receipt.name(before);
    const bool of_digests = name.has(k_digest_words) || receipt.name(before.parent()).has(k_digest_words) ||
                            (before.is_object() && name.has(k_binary_words));
    if (!of_digests || (name.words.size() > 1 && name.starts_with(k_before_words)) ||
        before.parent().size() > k_largest_holder)
      continue;
    for (const Value after : before.parent())
      if (after != before && receipt.name(after).has(k_after_words) &&
          are_counterparts(receipt, name, receipt.name(after)))
        compare_fields(receipt, before, after);
  }
}

}  // namespace benchaudit::manifest
