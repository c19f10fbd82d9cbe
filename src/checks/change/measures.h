// The results that a version of a receipt reports.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "benchaudit/change.h"
#include "checks/change/versions.h"

namespace benchaudit::change {

inline constexpr double k_unknown = std::numeric_limits<double>::quiet_NaN();

/// One statistic of one quantity of one case. Its figures are in seconds, bytes or events per second where
/// the unit is known, and NaN where they are not stated.
struct Measure {
  Hash quantity = 0;  ///< Equal for the median, the minimum and the samples of one thing, in both versions.
  /// How well it stands for its quantity; lower is better. With `quantity`, it finds the measure in the other
  /// version.
  int rank = 0;
  Value at;
  const Place* place = nullptr;  ///< Null if a pack declares it.
  Cell cell = 0;
  std::string label;  ///< What a pack calls it.
  std::string unit;   ///< Empty if its key holds it.
  double scale = 1;   ///< Of the unit that it is shown in.
  Better better = Better::unknown;
  bool is_evidence = false;  ///< Samples that a stated statistic stands for.
  bool is_tail = false;      ///< A high or low percentile, of which a test of the samples says nothing.

  double value = k_unknown;
  double rounding = 0;          ///< How far `value` may be off for its printed digits.
  std::vector<double> samples;  ///< In run order.
  double count = k_unknown;
  double minimum = k_unknown, maximum = k_unknown;
  double mean = k_unknown, deviation = k_unknown;
  double low = k_unknown, high = k_unknown;  ///< A stated confidence interval.
};

/// What the receipt's packs declare as series. A label that is repeated here or in `other` is told apart by
/// its row.
std::vector<Measure> declared_measures(const Version& version, const Version* other);
/// What its keys and units show to be results.
std::vector<Measure> conventional_measures(const Version& version);

/// By a unit or a name such as "ms/op", "tokens_per_s" or "accuracy".
Better better_by(const Name& name);
/// Adds the finite ones, and what follows from them.
void take_samples(Measure& measure, std::span<const Value> samples, double scale);

}  // namespace benchaudit::change
