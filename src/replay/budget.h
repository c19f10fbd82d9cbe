#pragma once

#include <algorithm>
#include <string>
#include <unordered_set>

#include "claims/settings.h"
#include "kernels/problem.h"
#include "util/result.h"

namespace benchaudit::replay {

/// What one receipt may spend. It goes by estimates alone, so the verdict is the same on every machine.
class Budget {
 public:
  explicit Budget(const Settings& settings);

  /// Fails with `over_limit`, and says how to raise the limit. A key is charged once, while its outputs can
  /// be expected in the cache; an empty key every time.
  Result<void> charge(const std::string& key, const kernels::Cost& cost);
  /// The most that the next problem may take.
  kernels::Cost left() const { return {std::clamp(total_work_ - spent_, 0.0, work_), bytes_}; }
  /// Counts work that has been done already.
  void spend(double work) { spent_ += work; }
  double bytes() const { return bytes_; }

 private:
  double work_;
  double total_work_;
  double bytes_;
  double spent_ = 0;
  double charged_bytes_ = 0;
  std::unordered_set<std::string> charged_;
};

}  // namespace benchaudit::replay
