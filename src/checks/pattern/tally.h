// Weighs a candidate identity over all rows: is it kept often enough, and beyond chance?
#pragma once

#include <cstdint>
#include <vector>

#include "checks/pattern/grid.h"

namespace benchaudit::pattern {

/// How far two values are apart, in units of what their printed digits leave open. NaN if either is unknown.
double misfit(const Interval& stated, const Interval& computed);
/// A misfit up to this can come from cutting a digit off instead of rounding it.
inline constexpr double k_near_misfit = 2;

/// How many of that many rows may break an identity that holds in "nearly all".
std::size_t most_breaks(std::size_t rows);

/// How many digits must agree before an identity is more than chance.
double needed_digits(const Receipt& receipt);

class Tally {
 public:
  /// `tries_many` says that the candidate is one of thousands, which demands more agreement.
  Tally(Grid& grid, Identity identity, bool tries_many);

  /// Rows with equal `inputs` repeat one another, and count as evidence once. False once it cannot hold.
  bool add(const Identity::Break& row, const Interval& stated, const Interval& computed, double inputs);
  /// Enters the identity in the search's results if it holds.
  bool conclude();

 private:
  Grid& grid_;
  Identity identity_;
  double needed_digits_;
  bool allowed_;
  double digits_ = 0;
  std::vector<double> seen_inputs_;
  double previous_ = 0;
  std::size_t cut_off_ = 0;      ///< The near rows that state less than is computed.
  std::vector<double> misfits_;  ///< Of the breaks.
};

/// Drops the breaks in rows that are of another kind than the rest, or that hold a placeholder.
void drop_excused_breaks(const Receipt& receipt, Identity& identity);

}  // namespace benchaudit::pattern
