// Compares numbers by their digits alone, which a change of unit keeps: 1.31 s has those of 1312.4 ms.
#pragma once

#include <span>
#include <vector>

#include "checks/published/table.h"

namespace benchaudit::published {

/// Where a value lies between two powers of 1000, from 0 to 1 on a logarithmic scale.
using Phase = float;
Phase phase_of(double value);
/// Those of all its numbers but 0; sorted.
std::vector<Phase> phases_in(const Document& document);

/// The phases of the values that a page's number may be a rounding of. It is a quick test that rules values
/// out, and never binds one.
class Digits {
 public:
  explicit Digits(const Number& number);

  bool fit(Phase phase) const;
  bool fit_any(std::span<const Phase> sorted) const;
  /// That a value fits by chance.
  double chance() const { return chance_; }

 private:
  std::vector<std::pair<Phase, Phase>> ranges_;
  double chance_ = 0;
};

}  // namespace benchaudit::published
