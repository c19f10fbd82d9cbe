// Holds like rows to one method: a program does not switch between lower and upper medians.
#pragma once

#include <vector>

#include "checks/stats/binder.h"

namespace benchaudit::stats {

/// A claim that fits its samples, but only in a way that its like rows do not use.
struct Stray {
  std::size_t block = 0;
  std::size_t claim = 0;
  Match expected;            ///< By the rows' method.
  std::size_t agreeing = 0;  ///< The like claims that use that method.
};

/// Gives every fitting claim its rows' method, notes unusual methods, and returns the claims that stray.
std::vector<Stray> settle_methods(Receipt& receipt, const std::vector<Block>& blocks, Bindings& bindings);

}  // namespace benchaudit::stats
