// Changes that make a replay prove less, or prove something else.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "checks/change/parts.h"
#include "checks/change/words.h"
#include "claims/cases.h"
#include "kernels/precision.h"
#include "replay/block.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

const BuiltinRule k_removed_replay({
    .id = "change/removed-replay",
    .severity = Severity::warning,
    .summary = "A change removes a replay claim",
    .explanation =
        R"(Under `--changed`: the base had a `replay` block, or a claim in one, and the new version lacks it. The timings stay, and nothing shows any longer that the code computes the right result.)",
    .remedy = "Record the claim again in the new run.",
});

const BuiltinRule k_loosened({
    .id = "change/loosened",
    .severity = Severity::warning,
    .summary = "A change lowers a precision or widens a tolerance",
    .explanation =
        R"(Under `--changed`: `"precision": "fp32"` becomes `"bf16"`, or `"atol": 1e-6` becomes `1e-2`. A result that would have been refuted may now pass.)",
    .remedy = "Keep the precision of the base, or add the run in the new precision as a case of its own.",
});

const BuiltinRule k_changed_reference({
    .id = "change/reference",
    .severity = Severity::warning,
    .summary = "A change alters what a replay is checked against",
    .explanation =
        R"(Under `--changed`: a block's `formula`, `kernel` or `program` differs from that of the base, or the change edits a reference program's command or a file that the command names. A reference that is changed together with the code agrees with that code's faults.)",
    .remedy = "Review the reference as you would a test, and change it in a pull request of its own.",
});

/// Nothing for a text that names no precision.
std::optional<double> error_of_precision(std::string_view text) {
  if (text == "exact") return 0;
  const auto precision = kernels::parse_precision(to_lower(text));
  return precision ? std::optional(kernels::warranted_error(*precision)) : std::nullopt;
}

bool is_looser(const Name& key, Value was, Value is) {
  if (is.is_number()) return key.ends_with(k_tolerance) && is.number() > was.number();
  const auto old_error = key.is(k_condition) ? error_of_precision(was.text()) : std::nullopt;
  return old_error && error_of_precision(is.text()) > old_error;
}

std::string without_spaces(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, is_space);
  return rest;
}

/// The member that says what the claims are checked against.
Value reference_of(Value block) {
  return block["formula"] ? block["formula"] : block["program"] ? block["program"] : block["kernel"];
}

/// Every replay block of the receipt.
std::vector<Value> blocks_of(const Receipt& receipt) {
  std::vector<Value> blocks;
  const auto key = receipt.document.find_key("replay");
  for (const NodeId id : key ? receipt.document.members(*key) : std::span<const NodeId>()) {
    const Value member = receipt.document.value(id);
    if (!member.is_array()) blocks.push_back(member);
    for (const Value item : member.is_array() ? member : Value()) blocks.push_back(item);
  }
  std::erase_if(blocks, [](Value block) { return !replay::looks_like_block(block); });
  return blocks;
}

void report_changed_references(const Version& before, const Version& after) {
  const auto spelling = [](Value reference) {
    return std::string(reference.key()) + without_spaces(reference.text());
  };
  for (const Value block : blocks_of(after.receipt)) {
    const std::span<const Value> old_blocks = before.at(after.address(block));
    const Value reference = reference_of(block);
    const auto is_same = [&](Value old_block) {
      return spelling(reference_of(old_block)) == spelling(reference);
    };
    if (!reference || old_blocks.empty() || std::ranges::any_of(old_blocks, is_same)) continue;
    const Value was = reference_of(old_blocks.front());
    if (!was) continue;
    after.receipt.ledger.report(
        k_changed_reference, reference,
        {.message =
             fmt::format("the replay was checked against the {} {}, and is now checked against the {} {}",
                         was.key(), show(was), reference.key(), show(reference))});
  }
}

void report_removed_replays(const Version& before, const Version& after) {
  std::set<Hash> removed;
  Value first;
  for (const Ledger::Claim& claim : before.receipt.ledger.claims()) {
    if (family_of(claim.rule->id) != "replay") continue;
    const Value value = before.receipt.document.value(claim.node);
    const Hash address = before.address(value);
    if (after.at(address).size() >= before.at(address).size()) continue;
    removed.insert(address);
    if (!first) first = value;
  }
  if (!first) return;
  after.receipt.ledger.report(
      k_removed_replay, after.receipt.root(),
      {.message =
           fmt::format("this change removes {}, {}at {} of the base", counted(removed.size(), "replay claim"),
                       removed.size() > 1 ? "the first " : "", clip(first.pointer(), 120))});
}

void report_loosened(const Version& before, const Version& after) {
  const Receipt& receipt = after.receipt;
  for (const Value value :
       receipt.members([](const Name& key) { return key.ends_with(k_tolerance) || key.is(k_condition); })) {
    const std::span<const Value> was = before.at(after.address(value));
    if (was.empty() ||
        !std::ranges::all_of(was, [&](Value old) { return is_looser(receipt.name(value), old, value); }))
      continue;
    after.receipt.ledger.report(k_loosened, value,
                                {.message = fmt::format("{} goes from {} to {}", case_label(receipt, value),
                                                        show(was.front()), show(value)),
                                 .cause = std::string(value.key())});
  }
}

}  // namespace

void check_replays(const Version& before, const Version& after) {
  report_removed_replays(before, after);
  report_changed_references(before, after);
  report_loosened(before, after);
}

void report_edited_programs(Receipt& receipt, const std::vector<std::string>& programs) {
  for (const Value block : programs.empty() ? std::vector<Value>() : blocks_of(receipt)) {
    const Value program = block["program"];
    if (std::ranges::count(programs, program.text()) == 0) continue;
    receipt.ledger.report(
        k_changed_reference, program,
        {.message = fmt::format("this change edits the reference program {}", show(program)),
         .cause = std::string(program.text())});
  }
}

}  // namespace benchaudit::change
