// Values that have the name of a column, and are a statistic of it without saying which.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit::derived {

inline constexpr std::array k_roll_up_operations{Statistic::sum, Statistic::mean, Statistic::median,
                                                 Statistic::maximum, Statistic::minimum};

struct RollUp {
  struct Result {
    Interval computed;
    bool fits = false;
  };

  Value claim;
  Value rows;  ///< The list or the object that holds them.
  std::string column;
  NodeId first_cell = k_no_node;
  std::size_t size = 0;
  bool whole = true;     ///< The claim and the cells are all integers.
  bool is_copy = false;  ///< It equals one of the cells.
  std::array<Result, k_roll_up_operations.size()> results;

  const Result& by(Statistic operation) const;
  bool fits_any() const;
  bool varies() const {
    return by(Statistic::minimum).computed.value < by(Statistic::maximum).computed.value;
  }
  /// Within that share of the result, or one off a count.
  bool is_near(Statistic operation, double share) const;
};

/// The open values of summaries, and of rows called "total", each with the column that it is named after.
std::vector<RollUp> find_roll_ups(const Receipt& receipt);

}  // namespace benchaudit::derived
