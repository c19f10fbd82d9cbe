#include "kernels/kernel.h"

#include <fmt/core.h>

#include "benchaudit/status.h"
#include "kernels/plain/families.h"
#include "util/suggest.h"
#include "util/text.h"

namespace benchaudit::kernels {

const Tensor& Call::in(std::string_view name) const {
  return inputs_.at(std::string(name));
}

Output& Call::out(std::string_view name) const {
  return outputs_.at(std::string(name));
}

const std::vector<Kernel>& all_kernels() {
  static const std::vector<Kernel> kernels = [] {
    std::vector<Kernel> table;
    for (const auto add :
         {add_filters, add_fourier, add_convolutions, add_mlp_sgd, add_dense_adam, add_normalisations,
          add_activations, add_attention, add_gemm, add_ode, add_hierarchy, add_time_series, add_classics}) {
      add(table);
    }
    return table;
  }();
  return kernels;
}

const Kernel& kernel_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Kernel& kernel : all_kernels()) {
    if (kernel.name == name) return kernel;
    names.push_back(kernel.name);
  }
  throw Error(fmt::format("there is no kernel `{}`{}", clip(name, 40), did_you_mean(name, names)));
}

void require(bool condition, std::string_view message) {
  if (!condition) throw Error(std::string(message));
}

InputPlan uniform_input(std::string_view name, Shape shape, double seed, double width) {
  return {name, std::move(shape), "drand48", {{"seed", seed}, {"width", width}}};
}

Parameter backward_parameter() {
  return flag_parameter("backward", "also take dy, and give the gradient of sum(y dy) by each input");
}

Plan with_backward(Plan plan, const Parameters& parameters, const std::vector<std::string_view>& gradients) {
  if (!parameters.flag("backward")) return plan;
  for (std::size_t i = 0; i < gradients.size(); ++i)
    plan.outputs.push_back({gradients[i], plan.inputs[i].shape});
  plan.inputs.push_back(uniform_input("dy", plan.outputs.front().shape, 7));
  plan.work *= 3.5;
  return plan;
}

}  // namespace benchaudit::kernels
