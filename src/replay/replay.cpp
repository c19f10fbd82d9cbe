#include "replay/replay.h"

#include <fmt/core.h>

#include "replay/block_claim.h"
#include "replay/rules.h"
#include "replay/timed.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

constexpr std::size_t k_longest_shown_formula = 2000;

/// Works on the entry as it is written, since it may be one that could not be read.
void leave_unverified(Receipt& receipt, Value entry, std::string_view reason) {
  for (const char* key : {"value", "max_abs_error"}) {
    if (entry[key]) receipt.ledger.unverifiable(k_value, entry[key], reason);
  }
  for (const char* key : {"values", "file"}) {
    if (entry[key]) receipt.ledger.unverifiable(k_tensor, entry[key], reason);
  }
}

/// Runs `step`. If it is stopped, reports why and returns the reason.
std::optional<std::string> stopped(Receipt& receipt, FunctionRef<void()> step) {
  try {
    step();
    return std::nullopt;
  } catch (const BlockMistake& mistake) {
    receipt.ledger.report(k_invalid_block, mistake.at, {.message = mistake.what(), .cause = mistake.what()});
    return mistake.what();
  } catch (const Obstacle& obstacle) {
    receipt.ledger.report(
        *obstacle.rule, obstacle.at,
        {.message = obstacle.what(), .severity = obstacle.severity, .cause = obstacle.what()});
    return obstacle.what();
  }
}

/// A verified claim is worth what its formula says, so the reader has to see that.
void show_formula(Receipt& receipt, Value formula) {
  const std::string text = formula_text(formula);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) lines.emplace_back(trim(line));
  }
  receipt.ledger.report(
      k_formula, formula,
      {.message = "the claims are judged against " + clip(join(lines, "; "), k_longest_shown_formula),
       .cause = text});
}

Replayed confirm_block(Receipt& receipt, Value written, Budget& budget) {
  if (const Value version = written["version"]; version.number() > k_block_version) {
    throw Obstacle(k_invalid_block, version,
                   fmt::format("a replay block of version {} needs a newer benchaudit", show(version)));
  }
  const Block block = read_block(written);
  Reference reference(receipt, block, budget);
  reference.compute();
  if (block.formula) show_formula(receipt, block.formula);
  for (const BlockClaim& claim : block.claims) {
    if (const auto reason = stopped(receipt, [&] { judge_claim(receipt, block, claim, reference); }))
      leave_unverified(receipt, claim.entry, *reason);
  }
  return {written, block.precision, reference.workload()};
}

void check_block(Receipt& receipt, Value written, Budget& budget, std::vector<Replayed>& replayed) {
  if (!looks_like_block(written)) return;
  const auto reason =
      replay_wanted(receipt.settings)
          ? stopped(receipt, [&] { replayed.push_back(confirm_block(receipt, written, budget)); })
          : std::string(k_switched_off);
  if (!reason) return;
  for (const Value entry : written["claims"]) leave_unverified(receipt, entry, *reason);
}

}  // namespace

void check(Receipt& receipt) {
  const auto key = receipt.document.find_key("replay");
  if (!key) return;
  Budget budget(receipt.settings);
  for (const NodeId id : receipt.document.members(*key)) {
    const Value member = receipt.document.value(id);
    std::vector<Replayed> replayed;
    if (!member.is_array()) check_block(receipt, member, budget, replayed);
    for (std::size_t i = 0; member.is_array() && i < member.size(); ++i)
      check_block(receipt, member.at(i), budget, replayed);
    if (!replayed.empty()) compare_with_timed(receipt, member.parent(), replayed);
  }
}

}  // namespace benchaudit::replay
