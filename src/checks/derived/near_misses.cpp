#include "checks/derived/near_misses.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/derived/judge.h"
#include "checks/derived/rules.h"
#include "util/text.h"

namespace benchaudit::derived {
namespace {

const WordList k_amended_words("derived.amended");

/// In a larger group, the rows speak for themselves.
constexpr std::size_t k_most_lone_claims = 2;
constexpr std::size_t k_most_open_groups = 256;
constexpr std::size_t k_few_readings = 8;
/// A closer value may rest on a slightly different time; a farther one on other operands altogether.
constexpr double k_least_near_gap = 0.015;
constexpr double k_most_near_gap = 0.1;

}  // namespace

struct NearMisses::Miss {
  const Reading* reading;
  const Variant* variant;
  Operands operands;
  double computed;
  double gap;
};

void NearMisses::add(const Receipt& receipt, Group group) {
  // The fields of an object such as "logistic regression" need not be what its key suggests.
  const Claim& like = group.claims.front();
  if (group.reading == nullptr || group.claims.size() > k_most_lone_claims || like.value != like.named ||
      receipt.name(like.named).has(k_amended_words))
    return;
  bool open = false;
  for (std::size_t i = 0; i < group.claims.size(); ++i) {
    const Claim& claim = group.claims[i];
    const Group::Row& row = group.rows[i];
    open = open || (!receipt.ledger.is_settled(claim.value) && !row.holds);
    if (!row.holds || !row.computed || !receipt.ledger.has_claim(claim.value, ClaimStatus::verified) ||
        agreeing_digits(claim.value, *row.computed) < 2)
      continue;
    for (const Value operand : {row.operands.b, row.operands.c})
      confirmed_.emplace(operand.id(), claim.role, group.variant->formula.form);
  }
  if (open && open_.size() < k_most_open_groups) open_.push_back(std::move(group));
}

bool NearMisses::is_believable(const Group& group, const Claim& claim, const Miss& miss) const {
  const Reading& reading = *miss.reading;
  if (miss.gap > k_most_near_gap || miss.variant->statistic != Statistic::none) return false;
  const auto is_confirmed = [&](Value operand) {
    return confirmed_.contains({operand.id(), claim.role, miss.variant->formula.form});
  };
  // Another value is this very formula, so this one is meant to differ from it.
  if (is_confirmed(miss.operands.b) && is_confirmed(miss.operands.c)) return false;
  if ((claim.role == Role::speedup || claim.role == Role::change) && !group.is_summary && !group.is_vague &&
      reading.compares && reading.b.anchor == Anchor::owner && group.readings.size() <= k_few_readings)
    return true;
  if (claim.role == Role::share && reading.strength > Strength::doubtful) return true;
  // A word of the key that the arms do not explain, as in `ratio_low`, makes it another comparison of them.
  if (reading.compares && reading.distance >= k_distance_of_unexplained_word) return false;
  return is_confirmed(miss.operands.b) || is_confirmed(miss.operands.c);
}

/// Nothing if some formula gives the value, or nearly does.
std::optional<NearMisses::Miss> NearMisses::nearest_miss(Evaluator& evaluator, Group& group,
                                                         const Claim& claim) const {
  std::optional<Miss> nearest;
  for (const Reading& way : group.readings) {
    const Operands operands = group.operands(way, claim);
    for (const Variant& form : way.variants) {
      const std::optional<Interval> result = evaluator.compute(way, form, operands);
      if (!result || result->value == 0) continue;
      const Miss miss{&way, &form, operands, result->value,
                      std::abs(claim.value.number() / result->value - 1)};
      if (states(claim.value, *result) || evaluator.fits_coarsely(claim.value, way, form, operands))
        return std::nullopt;
      if ((!nearest || miss.gap < nearest->gap) && is_believable(group, claim, miss)) nearest = miss;
    }
  }
  return nearest && nearest->gap >= k_least_near_gap ? nearest : std::nullopt;
}

void NearMisses::judge(Receipt& receipt, Evaluator& evaluator, const FailedRows& failed) {
  if (open_.empty()) return;
  std::set<NodeId> reported;
  for (const Ledger::Entry& finding : receipt.ledger.findings()) reported.insert(finding.at.id());
  for (Group& group : open_) {
    for (const Claim& claim : group.claims) {
      if (receipt.ledger.is_settled(claim.value) || reported.contains(claim.value.id()) ||
          failed.hold(claim.value))
        continue;
      const std::optional<Miss> miss = nearest_miss(evaluator, group, claim);
      if (!miss) continue;
      receipt.ledger.refuted(
          rule_for(claim.role, miss->reading), claim.value,
          {.message = fmt::format(
               "{} is {}, which is close to but not {} = {}", clip(claim.value.key(), 80), claim.value.text(),
               describe(receipt.document, *miss->reading, *miss->variant), show_number(miss->computed, 6)),
           .stated = claim.value.number(),
           .computed = miss->computed,
           .related = {miss->operands.b, miss->operands.c},
           .severity = Severity::warning});
    }
  }
}

}  // namespace benchaudit::derived
