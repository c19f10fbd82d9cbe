// Decides what a statistic that does not fit its samples amounts to: a proof, a suspicion or nothing.
#pragma once

#include <optional>

#include "checks/stats/binder.h"

namespace benchaudit::stats {

class Certainty {
 public:
  Certainty(const Receipt& receipt, const Declarations& declarations)
      : receipt_(receipt), declarations_(declarations) {}

  /// Nothing if the binding is too doubtful to hold the value against.
  std::optional<Severity> of_miss(const Block& block, const Option& option, std::size_t claim,
                                  const Support& support);

 private:
  bool is_excerpt(const Block& block, const Option& option) const;
  bool may_be_defined_otherwise(const Block& block, const Option& option, std::size_t claim,
                                const Support& support);
  bool mentions_trimming();

  const Receipt& receipt_;
  const Declarations& declarations_;
  std::optional<bool> mentions_trimming_;
};

}  // namespace benchaudit::stats
