// Recomputes a stated statistic from samples, by each honest method.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "checks/stats/stated.h"

namespace benchaudit::stats {

class Samples {
 public:
  explicit Samples(std::vector<Value> values);

  const std::vector<Value>& values() const { return values_; }
  std::vector<Value> release() { return std::move(values_); }
  /// Empty if a sample is NaN.
  const std::vector<double>& sorted() const { return sorted_; }
  bool varies() const { return !sorted_.empty() && sorted_.front() < sorted_.back(); }
  /// Whether a fit tells `statistic` from a copy of a sample.
  bool can_show(Statistic statistic) const {
    return varies() || (statistic == Statistic::sum && sorted_.size() > 1 && sorted_.front() != 0);
  }
  double coarsest_half_unit() const;
  /// In run order.
  std::vector<double> numbers() const;

 private:
  std::vector<Value> values_;
  std::vector<double> sorted_;
  mutable double coarsest_ = -1;
};

/// How a stated value agrees with a recomputed one, from worst to best.
enum class Fit : std::uint8_t {
  none,
  rounded_samples,  ///< Only if the samples were rounded after the statistic was taken.
  truncated,        ///< Only if digits were cut off, or the value was rounded to tens or hundreds.
  close,
};

struct Match {
  Fit fit = Fit::none;
  std::uint8_t method = 0;  ///< 0 is the usual one.
  /// Whether it agrees more closely than the rounding of the samples could explain.
  bool sharp = false;
  bool fits_fewer =
      false;            ///< It does not fit these samples, but does to many digits once some are left out.
  float bits = 0;       ///< How surprising the agreement would be by chance.
  double computed = 0;  ///< By `method`, in the unit of the claim.

  explicit operator bool() const { return fit != Fit::none; }
};

std::size_t method_count(Statistic statistic);
/// Empty for a statistic that has one definition.
std::string_view method_name(Statistic statistic, std::size_t method);

/// `scale` takes the samples to the unit of the claim.
Match match_by(const Stated& stated, const Samples& samples, double scale, std::size_t method);
/// The best over all methods.
Match match(const Stated& stated, const Samples& samples, double scale);

}  // namespace benchaudit::stats
