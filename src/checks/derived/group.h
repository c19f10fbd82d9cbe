// Binds a group of like claims to one formula.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "checks/derived/evaluator.h"

namespace benchaudit::derived {

/// The names give the readings. The values only choose among them, and only by agreeing: where none agrees,
/// the reading with the closest names stands.
class Group {
 public:
  struct Row {
    Operands operands;
    std::optional<Interval> computed;
    bool holds = false;
  };

  Group(const Receipt& receipt, Evaluator& evaluator, std::span<const Claim> claims);

  const std::span<const Claim> claims;
  BaselineRows baselines;
  std::vector<Reading> readings;  ///< The closest first.
  bool is_summary = false;
  bool is_vague = false;
  std::vector<double> counts;  ///< The whole numbers above one around a claim that has no like rows.
  Statistic statistic = Statistic::none;

  // The chosen formula, and how it fares. Null if there is no reading.
  const Reading* reading = nullptr;
  const Variant* variant = nullptr;
  std::vector<Row> rows;  ///< One for each claim.
  std::size_t computed = 0;
  std::size_t holding = 0;
  std::size_t telling = 0;  ///< Of those that hold, the ones that are neither zero nor one.
  double digits = 0;        ///< How many digits agree, in all.

  Operands operands(const Reading& way, const Claim& claim);
  /// Whether agreement under the chosen formula is more than chance.
  bool is_established() const;
  /// How many digits must agree to single out a formula among those tried, where the names do not.
  double needed_digits() const;

 private:
  void find_readings(const Receipt& receipt);
  void choose();
  void apply();

  Evaluator& evaluator_;
};

/// How many digits of the claim a matching result confirms.
double agreeing_digits(Value claim, const Interval& computed);

}  // namespace benchaudit::derived
