// Tests the kernels on the machine at hand.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/kernel.h"

namespace benchaudit::kernels {

struct KnownAnswer {
  std::string_view kernel;
  std::string_view arguments;  ///< As assignments.
  std::string_view output;
  Reduction reduction;
  double expected;
  double tolerance;  ///< Absolute.
};

/// Worked out by hand or by independent implementations.
std::span<const KnownAnswer> known_answers();

struct SelfTest {
  std::size_t answers = 0;
  std::size_t derivatives = 0;
  std::size_t comparisons = 0;
  std::vector<std::string> failures;
};

/// Known answers, gradients against finite differences, and the tuned version against the plain one on every
/// instruction set of this CPU. No other kernel may run meanwhile.
SelfTest self_test(const Kernel& kernel);

}  // namespace benchaudit::kernels
