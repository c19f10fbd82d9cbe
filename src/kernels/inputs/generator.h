// Named, seeded ways to fill a kernel's input.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/kernel.h"

namespace benchaudit::kernels {

struct Generator {
  std::string_view name;
  std::string_view summary;
  std::vector<Parameter> parameters;
  /// Fills in memory order. Throws `Error` if the shape does not suit it.
  void (*fill)(const Parameters&, Tensor&) = nullptr;
  double work_per_element = 2 * k_element_work;
  /// Work that does not grow with the tensor, such as stepping over skipped draws.
  double (*setup_work)(const Parameters&) = nullptr;
};

const std::vector<Generator>& all_generators();
/// Throws `Error`, with a suggestion, if there is none.
const Generator& generator_named(std::string_view name);

void add_uniform_generators(std::vector<Generator>& table);
void add_formula_generators(std::vector<Generator>& table);
void add_training_generators(std::vector<Generator>& table);

}  // namespace benchaudit::kernels
