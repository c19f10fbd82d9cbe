// Two digests for one file.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "checks/manifest/names.h"
#include "checks/manifest/rules.h"
#include "checks/manifest/steps.h"
#include "claims/cases.h"
#include "util/text.h"

namespace benchaudit::manifest {

const BuiltinRule k_conflict({
    .id = "manifest/conflict",
    .summary = "One file has two different digests",
    .explanation =
        "A manifest that lists `run.log` twice with different digests is wrong at least once, whether or not "
        "the file is here. Rows that each record their own version of a file, and sections such as `before` "
        "and `after`, may differ and are not in conflict.",
    .remedy = "Find out which entry describes the run, and remove the other.",
});

namespace {

const WordList k_variant_words("manifest.variant");

bool is_of_a_variant(const Receipt& receipt, Value claim) {
  for (Value at = claim; at; at = at.parent())
    if (!has_file_extension(at.key()) && receipt.name(at).has(k_variant_words)) return true;
  return false;
}

/// The list or the map that holds the entry. Like tables in several rows share a section, but not this.
Value inventory_of(const Reference& reference) {
  const Value holder = reference.pin.claim.parent();
  const bool in_map = with_forward_slashes(reference.pin.claim.key()) == reference.pin.written;
  return in_map ? holder : holder.parent();
}

/// Rows that differ in another text, such as an entry point, each pin something of their own.
bool pin_different_things(const Reference& first, const Reference& second) {
  const Value row = first.pin.claim.parent();
  const Value other = second.pin.claim.parent();
  return static_cast<bool>(Fields(row).find([&](Value field) {
    const std::string_view twin = other.member(field.key_id()).text();
    return field.is_string() && field != first.pin.claim && field.text() != twin && !is_hex(field.text()) &&
           with_forward_slashes(field.text()) != first.pin.written;
  }));
}

void compare(Receipt& receipt, Reference& first, Reference& second) {
  const bool same_name = !(first.absolute || second.absolute) || first.pin.written == second.pin.written;
  if (same_name && first.in_inventory && second.in_inventory && inventory_of(first) == inventory_of(second) &&
      first.pin.algorithm == second.pin.algorithm && first.certainty == Certainty::certain &&
      !pin_different_things(first, second)) {
    Pin& wrong = second.pin.state == Pin::State::matches ? first.pin : second.pin;
    const Pin& other = &wrong == &first.pin ? second.pin : first.pin;
    if (wrong.settled) return;
    receipt.ledger.refuted(
        k_conflict, wrong.claim,
        {.message = fmt::format("{} is listed twice, with different digests{}", quoted(wrong.written),
                                other.state == Pin::State::matches ? "; the other one is right" : ""),
         .stated = wrong.stated,
         .computed = other.stated,
         .related = {other.claim}});
    wrong.settled = true;
  } else if (!same_name) {
    first.doubt = second.doubt = "several recorded paths end in this one";
  } else if (first.section == second.section || is_of_a_variant(receipt, first.pin.claim) ||
             is_of_a_variant(receipt, second.pin.claim)) {
    first.doubt = second.doubt = "the receipt records several versions of it";
  }
}

}  // namespace

void check_conflicts(Receipt& receipt, References& references) {
  if (std::all_of(references.begin(), references.end(),
                  [](const Reference& one) { return one.pin.state == Pin::State::matches; }))
    return;
  std::unordered_map<std::string_view, Reference*> last_of_path;
  last_of_path.reserve(references.size());
  for (Reference& reference : references) {
    const Pin& pin = reference.pin;
    if (pin.settled || pin.path.empty()) continue;
    Reference*& last = last_of_path[pin.path];
    if (last != nullptr && last->pin.algorithm == pin.algorithm && last->pin.stated != pin.stated)
      compare(receipt, *last, reference);
    last = &reference;
  }
}

}  // namespace benchaudit::manifest
