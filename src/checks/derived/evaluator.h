// Computes what a reading predicts for a claim.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "checks/derived/reading.h"
#include "checks/derived/rows.h"

namespace benchaudit::derived {

struct Operands {
  Value b, c;
};

/// Whether a stated number is `computed`, rounded or cut off at its last digit.
bool states(Value claim, const Interval& computed);

class Evaluator {
 public:
  explicit Evaluator(const Receipt& receipt);

  /// Nothing if an operand is missing or the result is unbounded.
  std::optional<Interval> compute(const Reading& reading, const Variant& variant, Operands operands);
  /// Whether the claim could stem from operands that were rounded or cut off to whole numbers.
  bool fits_coarsely(Value claim, const Reading& reading, const Variant& variant, Operands operands) const;
  /// The range of the formula over every pair of samples, in which any average of paired results lies.
  std::optional<Interval> bound(const Reading& reading, const Variant& variant, Operands operands);
  /// The lists behind the operands, for a finding.
  std::vector<Value> evidence(Operands operands);

  /// Charges work against an allowance that is linear in the receipt's size. False once it is spent.
  bool spend(std::size_t work);

 private:
  const Series* series_of(Value statistic);
  std::vector<Interval> samples(Value operand, double scale);
  std::optional<Interval> extremes(Value operand, double scale);

  const Receipt& receipt_;
  std::size_t allowance_;
  std::optional<std::unordered_map<NodeId, std::size_t>> series_;
};

/// The formula with the operands' keys, for a message.
std::string describe(const Document& document, const Reading& reading, const Variant& variant);
/// The formula with the given texts for the operands, before any scale or swap.
std::string spell(const Reading& reading, const Variant& variant, std::string b, std::string c);

/// The median, mean, extreme, sum or geometric mean of one or more values.
double statistic_of(Statistic statistic, std::span<const double> values);
/// The same, of values that are known only within their intervals.
Interval summarise(Statistic statistic, std::span<const Interval> values);
std::string_view statistic_name(Statistic statistic);

}  // namespace benchaudit::derived
