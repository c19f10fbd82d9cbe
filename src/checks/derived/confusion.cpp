// Precision, recall, accuracy and F1, from the counts of true and false positives and negatives beside them.
#include <fmt/core.h>

#include <array>

#include "checks/derived/equation.h"
#include "claims/cases.h"

namespace benchaudit::derived {
namespace {

const BuiltinRule k_confusion_rule({
    .id = "derived/confusion",
    .severity = Severity::warning,
    .summary = "A precision, recall, accuracy or F1 does not follow from its counts",
    .explanation =
        "These are recomputed, as fractions or in percent, from the true and false positives and "
        "negatives beside them. `{\"tp\": 6, \"fp\": 2, \"fn\": 4, \"recall\": 0.75}` is wrong, since "
        "6 / (6 + 4) is 0.6. An average over classes is another number, so this is a warning.",
    .remedy = "Compute the value from the counts beside it, or call it a macro average.",
});

const std::array<WordList, 4> k_cells{WordList("derived.true_positives"), WordList("derived.false_positives"),
                                      WordList("derived.false_negatives"),
                                      WordList("derived.true_negatives")};

using Weights = std::array<double, k_cells.size()>;

struct Metric {
  WordList names;
  Weights above, below;
  std::string_view formula;
};

const std::array<Metric, 4> k_metrics{{
    {WordList("derived.precision"), {1, 0, 0, 0}, {1, 1, 0, 0}, "tp / (tp + fp)"},
    {WordList("derived.recall"), {1, 0, 0, 0}, {1, 0, 1, 0}, "tp / (tp + fn)"},
    {WordList("derived.f1"), {2, 0, 0, 0}, {2, 1, 1, 0}, "2 tp / (2 tp + fp + fn)"},
    {WordList("derived.accuracy"), {1, 0, 0, 1}, {1, 1, 1, 1}, "(tp + tn) / (tp + fp + fn + tn)"},
}};

void check_metric(Receipt& receipt, const Metric& metric, const std::vector<Value>& claims,
                  const FailedRows& failed) {
  // Like objects have their fields in the same places.
  std::vector<std::pair<std::size_t, std::size_t>> places;
  for (std::size_t cell = 0; cell < k_cells.size(); ++cell) {
    if (metric.below[cell] == 0) continue;
    const Value count = Fields(claims.front().parent()).find([&](Value field) {
      return field.is_integer() && receipt.name(field).is(k_cells[cell]);
    });
    if (!count) return;
    places.emplace_back(cell, count.index());
  }
  const auto equation_in = [&](bool percent) {
    Equation equation{.is_named = true, .whole_is_exact = !percent};
    for (const Value claim : claims) {
      double above = 0;
      double below = 0;
      for (const auto& [cell, place] : places) {
        above += metric.above[cell] * claim.parent().at(place).number();
        below += metric.below[cell] * claim.parent().at(place).number();
      }
      equation.add(claim, Interval::exact((percent ? 100 : 1) * above / below));
    }
    return equation;
  };
  const Equation fractions = equation_in(false);
  const Equation percentages = equation_in(true);
  const bool percent = receipt.name(claims.front()).unit.dimension == Dimension::percent ||
                       (percentages.holding != fractions.holding ? percentages.holding > fractions.holding
                                                                 : claims.back().number() > 2);
  judge_equation(receipt, k_confusion_rule, percent ? percentages : fractions, failed, [&](Value claim) {
    Derivation derivation{fmt::format("{}{}", percent ? "100 * " : "", metric.formula)};
    for (const auto& [cell, place] : places) derivation.operands.push_back(claim.parent().at(place));
    return derivation;
  });
}

}  // namespace

void check_confusion(Receipt& receipt, const FailedRows& failed) {
  for (KeyId key = 1; key < receipt.document.key_count(); ++key) {
    for (const Metric& metric : k_metrics) {
      if (!receipt.name(key).is(metric.names)) continue;
      for (const std::vector<Value>& claims : like_members(receipt, key))
        check_metric(receipt, metric, claims, failed);
    }
  }
}

}  // namespace benchaudit::derived
