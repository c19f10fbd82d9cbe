#include "kernels/inputs/generator.h"

#include <fmt/core.h>

#include "benchaudit/status.h"
#include "util/suggest.h"
#include "util/text.h"

namespace benchaudit::kernels {

const std::vector<Generator>& all_generators() {
  static const std::vector<Generator> generators = [] {
    std::vector<Generator> table;
    add_uniform_generators(table);
    add_formula_generators(table);
    add_training_generators(table);
    return table;
  }();
  return generators;
}

const Generator& generator_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Generator& generator : all_generators()) {
    if (generator.name == name) return generator;
    names.push_back(generator.name);
  }
  throw Error(fmt::format("there is no generator `{}`{}", clip(name, 40), did_you_mean(name, names)));
}

}  // namespace benchaudit::kernels
