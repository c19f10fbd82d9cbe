// benchaudit kernels
#include <fmt/core.h>

#include <algorithm>

#include "cli/command.h"
#include "kernels/problem.h"

namespace benchaudit::cli {
namespace {

std::string summary_line(std::string_view name, std::string_view summary,
                         const std::vector<kernels::Parameter>& parameters) {
  std::string text = fmt::format("  {:<20} {}\n  {:<20}", name, summary, "");
  for (const kernels::Parameter& parameter : parameters) {
    std::string fallback = kernels::to_json(parameter.fallback, parameter.type);
    std::erase_if(fallback, [](char c) { return c == '"' || c == '[' || c == ']' || c == ' '; });
    text += fmt::format(" {}={}", parameter.name, fallback);
  }
  return text + "\n";
}

std::string kernel_overview() {
  std::string text = "Kernels, with their default parameters:\n";
  for (const kernels::Kernel& kernel : kernels::all_kernels())
    text += summary_line(kernel.name, kernel.summary, kernel.parameters);
  text += "\nInput generators:\n";
  for (const kernels::Generator& generator : kernels::all_generators())
    text += summary_line(generator.name, generator.summary, generator.parameters);
  return text + "\nFor more on one of them, run `benchaudit kernels NAME`.\n";
}

std::string parameter_details(std::string_view name, std::string_view summary,
                              const std::vector<kernels::Parameter>& parameters) {
  std::string text = fmt::format("{}: {}\n\nParameters:\n", name, summary);
  for (const kernels::Parameter& parameter : parameters) {
    text += fmt::format("  {:<16} {}", parameter.name, parameter.meaning);
    for (std::size_t i = 0; i < parameter.choices.size(); ++i)
      text += fmt::format("{}{}", i == 0 ? ": " : " or ", parameter.choices[i]);
    text += fmt::format(" (default {})\n", kernels::to_json(parameter.fallback, parameter.type));
  }
  return text;
}

std::string kernel_details(const kernels::Kernel& kernel) {
  // With the backward pass, so that its inputs and outputs are listed too.
  const bool has_backward = std::any_of(kernel.parameters.begin(), kernel.parameters.end(),
                                        [](const kernels::Parameter& p) { return p.name == "backward"; });
  const kernels::Problem problem(kernel.name, kernels::parse_assignments(has_backward ? "backward=true" : ""),
                                 kernels::Precision::fp64);
  std::string text = parameter_details(kernel.name, kernel.summary, kernel.parameters);
  text += fmt::format("\nShapes with the defaults{}:\n", has_backward ? " and backward=true" : "");
  for (std::size_t i = 0; i < problem.recipes().size(); ++i) {
    const kernels::InputPlan& input = problem.plan().inputs[i];
    text += fmt::format("  input  {:<18} {:<15} {}\n", input.name, kernels::show_shape(input.shape),
                        problem.recipes()[i].json());
  }
  for (const kernels::OutputPlan& output : problem.plan().outputs)
    text += fmt::format("  output {:<18} {}\n", output.name, kernels::show_shape(output.shape));
  return text;
}

std::string kernel_or_generator(const std::string& name) {
  for (const kernels::Generator& generator : kernels::all_generators()) {
    if (generator.name == name)
      return parameter_details(generator.name, generator.summary, generator.parameters);
  }
  return kernel_details(kernels::kernel_named(name));
}

int list_kernels(const Arguments& arguments) {
  print(arguments.has("NAME") ? kernel_or_generator(arguments.one("NAME")) : kernel_overview());
  return k_exit_clean;
}

const Registration k_kernels_command([] {
  return Command{"kernels",
                 "List the reference kernels and input generators",
                 {{"NAME", Parameter::Form::operand, "A kernel or generator to describe in full"}},
                 list_kernels};
});

}  // namespace
}  // namespace benchaudit::cli
