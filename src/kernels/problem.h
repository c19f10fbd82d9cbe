// A kernel with all its parameters and inputs chosen.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/inputs/generator.h"
#include "kernels/kernel.h"

namespace benchaudit::kernels {

struct Cost {
  double work = 0;  ///< In floating-point operations of a matrix product.
  double bytes = 0;
};

/// How one input is generated.
class Recipe {
 public:
  /// `given` overrides the plan's settings, or replaces them if it names another "generator". Throws `Error`.
  Recipe(const InputPlan& plan, Arguments given);

  Tensor make(Precision precision) const;
  double work() const;
  /// As it is written in a replay block.
  std::string json() const;

 private:
  Shape shape_;
  bool indices_;
  const Generator* generator_;
  Parameters parameters_;
};

enum class Version { plain, tuned };

class Problem {
 public:
  /// Computes nothing. Throws `Error` if the arguments do not suit the kernel.
  Problem(std::string_view kernel, const Arguments& arguments, Precision precision);

  const Kernel& kernel() const { return *kernel_; }
  const Parameters& parameters() const { return parameters_; }
  Precision precision() const { return precision_; }
  const Plan& plan() const { return plan_; }
  /// In the order of `Plan::inputs`.
  const std::vector<Recipe>& recipes() const { return recipes_; }
  /// These throw `Error`, with a suggestion, if there is none.
  const InputPlan& input(std::string_view name) const;
  const OutputPlan& output(std::string_view name) const;

  Cost cost() const;
  /// Equal for equal problems, however they were spelled.
  std::string key() const;

  /// Generates the inputs that are not given.
  Inputs inputs(Inputs given = {}) const;
  /// The bare outputs. A kernel without a tuned version runs its plain one.
  Outputs run(const Inputs& inputs, Version version) const;
  /// As `run`, with the outputs' totals and error scales. Throws `Error` for an input outside the domain.
  Outputs solve(const Inputs& inputs, Version version = Version::tuned) const;

 private:
  const Kernel* kernel_;
  Precision precision_;
  Parameters parameters_;
  Plan plan_;
  std::vector<Recipe> recipes_;
};

}  // namespace benchaudit::kernels
