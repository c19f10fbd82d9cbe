// A formula: Lua statements over tensors, made into a graph that is ready to run. docs/formulas.md is its
// manual.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tensor/device.h"

namespace benchaudit::tensor {

struct FormulaInput {
  Shape shape;
  bool whole = false;    ///< It is of an integer type.
  bool rounded = false;  ///< It holds numbers that the precision does not.
};

struct Formula {
  std::string text;
  kernels::Arguments parameters;
  std::set<std::string, std::less<>> flags;  ///< The parameters that are true or false.
  std::map<std::string, FormulaInput, std::less<>> inputs;
  std::set<std::string, std::less<>> outputs;  ///< Only these are computed. If empty, all and every gradient.
  kernels::Precision precision = kernels::Precision::fp64;
  bool with_tolerances = true;

  /// Equal for formulas that give the same outputs from the same inputs.
  std::string key() const;
};

/// The formula that computes what a built-in kernel does, or nothing if the library has none.
std::string formula_of_kernel(const kernels::Problem& problem);

/// The floating-point operations of a formula's matrix products.
struct Operations {
  double forward = 0;
  double backward = 0;
  bool masked = false;  ///< A kernel may skip parts of them.
};

class Program {
 public:
  /// Runs the Lua, and computes no tensor. Throws `Unfinished`, with the line if there is a mistake.
  Program(const Formula& formula, const kernels::Cost& limit);

  /// Of writing the graph, which no device shortens.
  const kernels::Cost& writing() const { return graph_.spent(); }
  const Schedule& plan() const { return plan_; }
  /// The part of the plan's work that the outputs take without their tolerances.
  double work_of_values() const { return work_of_values_; }
  /// What stays in the host's memory while a GPU computes.
  double bytes_on_host() const;
  /// Outputs are in the order of their names.
  const Shape& shape_of(std::size_t output) const { return results_[output]->shape; }
  const Operations& operations() const { return operations_; }
  /// Whether it steps along its own gradients. Roundings then feed back, so it has no tolerances.
  bool trains() const { return trains_; }
  bool has_kinks() const { return has_kinks_; }
  /// Whether an input dOUT is given for some output.
  bool takes_weights() const { return takes_weights_; }

  /// The outputs, without their totals. Throws `Error` for a wrong index, and `DeviceFailure`.
  kernels::Outputs run(HostInputs inputs, Device& device) const;

 private:
  void write(const Formula& formula, const kernels::Cost& limit);

  Graph graph_;
  std::vector<std::string> names_;
  std::vector<Term> results_;  ///< For each name, and then its tolerance for each.
  Schedule plan_;
  double work_of_values_ = 0;
  Operations operations_;
  bool takes_weights_ = false;
  bool trains_ = false;
  bool has_kinks_ = false;
};

}  // namespace benchaudit::tensor
