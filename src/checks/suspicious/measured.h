// One view of each measured quantity, whether the receipt has its samples, its statistics or both.
#pragma once

#include <limits>
#include <vector>

#include "claims/node_index.h"
#include "claims/receipt.h"

namespace benchaudit::suspicious {

inline constexpr double k_unknown = std::numeric_limits<double>::quiet_NaN();
/// The lowest percentile that describes a tail.
inline constexpr double k_tail_from = 0.9;

/// Its figures come from the samples where there are any, in their unit. What is not known is NaN.
struct Measured {
  Value at;  ///< The samples, or else the main statistic.
  const Series* series = nullptr;
  const Summary* summary = nullptr;
  std::vector<double> samples;  ///< The finite ones, in run order.
  double count = k_unknown;
  double mean = k_unknown;
  double median = k_unknown;
  double minimum = k_unknown;
  double maximum = k_unknown;
  double deviation = k_unknown;
  double low = k_unknown;  ///< The ends of the stated interval.
  double high = k_unknown;
  Unit unit;
  bool is_time = false;  ///< A time that a clock measured, or samples that say nothing else of themselves.
  bool is_repeated = false;  ///< A time or rate of one piece of work done again and again.

  bool is_distribution = false;  ///< The times or rates of many requests, whose spread is the result.

  double centre() const { return median == median ? median : mean; }
  /// The stated statistics, for `Detail::related`.
  std::vector<Value> statistics() const;
};

class Measurements {
 public:
  explicit Measurements(const Receipt& receipt);

  const std::vector<Measured>& all() const { return all_; }
  /// The quantity of which `statistic` is the mean, the median or the minimum; null if there is none.
  const Measured* behind(Value statistic) const;

 private:
  std::vector<Measured> all_;
  NodeIndex by_statistic_;
};

/// Sets `is_time`, `is_repeated` and `is_distribution` from the keys and rows around the quantity.
void classify(const Receipt& receipt, Measured& measured);
/// Whether it is the time of a first run, of which there cannot be many.
bool is_cold(const Receipt& receipt, Value timing);
/// "round", "run_id", "pair_index".
bool is_repetition_key(const Name& key);

/// For messages: the case and the field, without a bare key such as "samples".
std::string label_of(const Receipt& receipt, const Measured& measured);
/// "1.25 ms", to three digits.
std::string show_quantity(double value, Unit unit);
/// "12x", "1.44x".
std::string show_factor(double factor);
/// "12%" for 0.12.
std::string show_share(double share);

}  // namespace benchaudit::suspicious
