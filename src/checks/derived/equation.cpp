#include "checks/derived/equation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/derived/judge.h"
#include "util/text.h"

namespace benchaudit::derived {
namespace {

constexpr std::size_t k_widest_record = 64;
/// Only a few formulas are tried, so fewer digits convince than among the readings of a group.
constexpr double k_equation_digits = 2.5;

bool have_same_fields(Value a, Value b) {
  if (a.size() != b.size()) return false;
  const Node* first = &a.at(0).node();
  return std::equal(first, first + a.size(), &b.at(0).node(),
                    [](const Node& x, const Node& y) { return x.key == y.key; });
}

bool is_excused(const Receipt& receipt, const Equation& equation, Value claim, std::vector<Value> operands) {
  if (equation.rows.size() > 1 && sums_up_rows(receipt, claim.parent())) return true;
  std::vector<Value> others;
  for (std::size_t i = 0; i < equation.rows.size(); i += equation.rows.size() / 64 + 1) {
    const Equation::Row& row = equation.rows[i];
    if (equation.holds(row.claim, row.computed)) others.push_back(row.claim.parent());
  }
  operands.push_back(claim);
  return others.size() > 1 && stands_apart(claim.parent(), others, operands);
}

}  // namespace

void Equation::add(Value claim, const Interval& computed) {
  if (!std::isfinite(computed.value) || !std::isfinite(radius(computed))) return;
  if (holds(claim, computed)) {
    ++holding;
    if (digits < 100 && (rows.empty() || rows.back().claim.number() != claim.number()))
      digits += agreeing_digits(claim, computed);
  }
  rows.push_back({claim, computed});
}

bool Equation::holds(Value claim, const Interval& computed) const {
  // It may have been rounded to two places first.
  return whole_is_exact && claim.is_integer() ? agrees(Interval::around(claim.number(), 0.005), computed)
                                              : states(claim, computed);
}

void judge_equation(Receipt& receipt, const Rule& rule, const Equation& equation, const FailedRows& failed,
                    FunctionRef<Derivation(Value)> explain) {
  const std::size_t count = equation.rows.size();
  const bool established =
      equation.is_named || (equation.digits >= k_equation_digits && 2 * equation.holding >= count);
  if (!established) return;
  const bool supported = count - equation.holding <= 1 + count / 16 && (count == 1 || equation.digits > 0);
  for (const auto& [claim, computed] : equation.rows) {
    if (equation.holds(claim, computed)) {
      receipt.ledger.verified(rule, claim);
      continue;
    }
    // A total that is timed by itself is a little more than its parts.
    const bool slight = radius(receipt.interval(claim)) > 0 &&
                        std::abs(claim.number() - computed.value) < 0.01 * std::abs(computed.value);
    if (!supported || slight || claim.number() <= 0 || failed.hold(claim)) continue;
    Derivation derivation = explain(claim);
    if (is_excused(receipt, equation, claim, derivation.operands)) continue;
    std::string message = fmt::format("{} is {}, but {} = {}", clip(claim.key(), 80), claim.text(),
                                      clip(derivation.formula, 240), show_number(computed.value, 6));
    if (equation.holding > 0)
      message += fmt::format("; the formula holds in {} of {} rows", equation.holding, count);
    receipt.ledger.refuted(rule, claim,
                           {.message = std::move(message),
                            .stated = claim.number(),
                            .computed = computed.value,
                            .related = std::move(derivation.operands),
                            .severity = Severity::warning});
  }
}

std::vector<std::vector<Value>> like_members(const Receipt& receipt, KeyId key) {
  constexpr std::size_t k_most_shapes = 16;
  std::vector<std::vector<Value>> groups;
  for (const NodeId id : receipt.document.members(key)) {
    const Value value = receipt.document.value(id);
    if (!std::isfinite(value.number()) || receipt.ledger.is_settled(value) ||
        value.parent().size() > k_widest_record || is_wish(receipt, value))
      continue;
    const auto like = std::find_if(groups.begin(), groups.end(), [&](const std::vector<Value>& group) {
      return have_same_fields(group.front().parent(), value.parent());
    });
    if (like != groups.end()) {
      like->push_back(value);
    } else if (groups.size() < k_most_shapes) {
      groups.push_back({value});
    }
  }
  return groups;
}

}  // namespace benchaudit::derived
