// A reference kernel, and the table of them all.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/parameters.h"
#include "kernels/precision.h"
#include "kernels/tensor.h"

namespace benchaudit::kernels {

// Work is counted in the floating-point operations of a matrix product. These weigh slower steps in that
// unit.
inline constexpr double k_scalar_work = 20;
inline constexpr double k_element_work = 100;
inline constexpr double k_libm_work = 600;

/// In training, one ReLU that rounding flips can move a result by this share.
inline constexpr double k_doubt_of_flipped_unit = 0.02;

struct InputPlan {
  std::string_view name;
  Shape shape;
  std::string_view generator;  ///< The default one, with `settings`.
  Arguments settings;
  bool indices = false;  ///< Labels or positions, which no precision rounds.
};

struct OutputPlan {
  std::string_view name;
  Shape shape;
};

/// What a problem takes and gives, known before anything is computed.
struct Plan {
  std::vector<InputPlan> inputs;
  std::vector<OutputPlan> outputs;
  double work = 0;
  double scratch = 0;  ///< Elements held besides the inputs and outputs.
};

struct Output : Tensor {
  explicit Output(Tensor tensor) : Tensor(std::move(tensor)) {}

  double scale = 0;             ///< The size of the terms, where they cancel to a smaller result.
  double gain = 1;              ///< How much more than usual the problem amplifies rounding.
  std::optional<double> bound;  ///< An absolute error bound from the kernel's own analysis; 0 for a count.
  Tensor tolerance;             ///< For each element, if a formula gave the output; it replaces those three.
  Totals totals;
};

using Inputs = std::map<std::string, Tensor, std::less<>>;
using Outputs = std::map<std::string, Output, std::less<>>;

/// One run of a kernel. The outputs have their planned shapes, and unset elements.
class Call : public Parameters {
 public:
  Call(const Parameters& parameters, Precision precision, const Inputs& inputs, Outputs& outputs)
      : Parameters(parameters), precision(precision), inputs_(inputs), outputs_(outputs) {}

  const Tensor& in(std::string_view name) const;
  Output& out(std::string_view name) const;

  const Precision precision;

 private:
  const Inputs& inputs_;
  Outputs& outputs_;
};

/// `gradient` is the derivative by `input` of the sum of `objective`, weighted by the input `dy` if there is
/// one.
struct Derivative {
  std::string_view objective;
  std::string_view input;
  std::string_view gradient;
};

struct Kernel {
  std::string_view name;
  std::string_view summary;
  std::vector<Parameter> parameters;
  /// Throws `Error` if the parameters do not go together.
  Plan (*plan)(const Parameters&, Precision) = nullptr;
  /// The formula as it is written. Throws `Error` for an input outside its domain.
  void (*plain)(const Call&) = nullptr;
  void (*tuned)(const Call&) = nullptr;
  /// Sets the `scale`, `gain` or `bound` of outputs, after either version has run.
  void (*gauge)(const Call&) = nullptr;
  /// Small problems with awkward sizes, as assignments. Derivatives are tested on the first.
  std::vector<std::string_view> trials;
  std::vector<Derivative> derivatives;
  /// Training can amplify rounding without limit, so its sensitivity is measured.
  bool iterative = false;
  /// A relative miss up to this is inconclusive: one flipped ReLU can cause it.
  double doubt = 0;
};

const std::vector<Kernel>& all_kernels();
/// Throws `Error`, with a suggestion, if there is none.
const Kernel& kernel_named(std::string_view name);

/// Throws `Error` with the message unless the condition holds.
void require(bool condition, std::string_view message);

}  // namespace benchaudit::kernels
