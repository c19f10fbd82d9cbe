// A formula that does not fit the two operands of a reading, worked out for each of some like claims.
#pragma once

#include <string>
#include <vector>

#include "checks/derived/rows.h"

namespace benchaudit::derived {

struct Equation {
  struct Row {
    Value claim;
    Interval computed;
  };
  std::vector<Row> rows;
  /// The keys leave no other formula, so a lone value is held to it too.
  bool is_named = false;
  /// A fraction printed as 1 is 1, not anything from 0.5.
  bool whole_is_exact = false;

  // Kept by `add`.
  std::size_t holding = 0;
  double digits = 0;

  /// Leaves out a row whose result is unknown.
  void add(Value claim, const Interval& computed);
  bool holds(Value claim, const Interval& computed) const;
};

/// How a claim's formula reads, and the values in it.
struct Derivation {
  std::string formula;
  std::vector<Value> operands;
};

/// Verifies the rows that keep the equation beyond chance, and warns of one that breaks it where the names or
/// the other rows vouch for it.
void judge_equation(Receipt& receipt, const Rule& rule, const Equation& equation, const FailedRows& failed,
                    FunctionRef<Derivation(Value)> explain);

/// The open numbers with that key, in runs whose objects have the same fields.
std::vector<std::vector<Value>> like_members(const Receipt& receipt, KeyId key);

/// Totals of the parts beside them, and means that are a total over a count.
void check_totals(Receipt& receipt, const FailedRows& failed);
/// Sums, means, medians and extremes of the columns that they are named after.
void check_roll_ups(Receipt& receipt, const FailedRows& failed);
/// Precision, recall, accuracy and F1.
void check_confusion(Receipt& receipt, const FailedRows& failed);
/// A speedup over the number of workers.
void check_efficiencies(Receipt& receipt, const FailedRows& failed);
/// Ratios whose key names two rows of a table beside it.
void check_row_ratios(Receipt& receipt, const FailedRows& failed);

}  // namespace benchaudit::derived
