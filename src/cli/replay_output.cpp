#include "cli/replay_output.h"

#include <fmt/core.h>

#include <cmath>

#include "replay/allowance.h"
#include "replay/block.h"
#include "report/escape.h"
#include "util/text.h"

namespace benchaudit::cli {
namespace {

std::string file_members(const SavedFile& file) {
  return fmt::format(R"("file": {}, "sha256": "{}"{})", report::json_string(file.path), file.sha256,
                     file.member.empty() ? "" : R"(, "tensor": )" + report::json_string(file.member));
}

std::string nested_lines(const std::vector<std::string>& lines) {
  return lines.empty() ? "" : "\n      " + join(lines, ",\n      ") + "\n    ";
}

void add_claims(std::string_view name, const kernels::Output& output, kernels::Precision precision,
                const SavedFiles& saved, std::vector<std::string>& claims) {
  if (const auto file = saved.find(name); file != saved.end())
    return claims.push_back(fmt::format(R"({{"output": "{}", {}}})", name, file_members(file->second)));
  kernels::require(std::isfinite(output.totals.norm),
                   fmt::format("the output {} is not finite with these parameters", name));
  // A value below the rounding floor, such as a sum that cancels, could not be verified.
  const auto telling = [&](double value, std::optional<kernels::Reduction> reduction) {
    if (output.tolerance.size() > 0)
      return std::abs(value) >
             replay::carried_to(output, precision, reduction.value_or(kernels::Reduction::first));
    return output.bound == 0 || std::abs(value) > replay::warranted(output, precision, reduction).at(value);
  };
  if (output.size() == 1) {
    if (telling(output[0], std::nullopt))
      claims.push_back(fmt::format(R"({{"output": "{}", "value": {}}})", name, output[0]));
    return;
  }
  for (const kernels::Reduction reduction : {kernels::Reduction::sum, kernels::Reduction::norm}) {
    const double value = output.totals[reduction];
    if (!telling(value, reduction)) continue;
    claims.push_back(fmt::format(R"({{"output": "{}", "statistic": "{}", "value": {}}})", name,
                                 to_string(reduction), value));
  }
}

std::string block_text(std::string_view reference, kernels::Precision precision, std::string_view parameters,
                       const std::vector<std::string>& inputs, const std::vector<std::string>& claims) {
  kernels::require(!claims.empty(),
                   "every output is about zero with these parameters, so no claim could be verified");
  return fmt::format(R"({{
  "replay": {{
    "version": {},
    {},
    "precision": "{}",
    "parameters": {{{}}},
    "inputs": {{{}}},
    "claims": [{}]
  }}
}}
)",
                     replay::k_block_version, reference, to_string(precision), parameters,
                     nested_lines(inputs), nested_lines(claims));
}

}  // namespace

std::string write_block(const kernels::Problem& problem, const kernels::Outputs& outputs,
                        const SavedFiles& saved_inputs, const SavedFiles& saved_outputs) {
  std::vector<std::string> inputs;
  for (std::size_t i = 0; i < problem.recipes().size(); ++i) {
    const std::string_view name = problem.plan().inputs[i].name;
    const auto file = saved_inputs.find(name);
    inputs.push_back(fmt::format(
        R"("{}": {})", name,
        file != saved_inputs.end() ? "{" + file_members(file->second) + "}" : problem.recipes()[i].json()));
  }
  std::vector<std::string> claims;
  for (const kernels::OutputPlan& plan : problem.plan().outputs)
    add_claims(plan.name, outputs.find(plan.name)->second, problem.precision(), saved_outputs, claims);
  return block_text(fmt::format(R"("kernel": "{}")", problem.kernel().name), problem.precision(),
                    problem.parameters().json(), inputs, claims);
}

std::string write_block(const tensor::Formula& formula, const kernels::Outputs& outputs,
                        const SavedFiles& input_files, const SavedFiles& saved_outputs) {
  std::vector<std::string> parameters;
  for (const auto& [name, value] : formula.parameters) {
    using Type = kernels::Parameter::Type;
    parameters.push_back(
        fmt::format("{}: {}", report::json_string(name),
                    std::holds_alternative<std::string>(value)
                        ? report::json_string(std::get<std::string>(value))
                        : kernels::to_json(value, formula.flags.contains(name) ? Type::flag : Type::real)));
  }
  std::vector<std::string> inputs;
  for (const auto& [name, file] : input_files)
    inputs.push_back(fmt::format("{}: {{{}}}", report::json_string(name), file_members(file)));
  std::vector<std::string> claims;
  for (const auto& [name, output] : outputs)
    add_claims(name, output, formula.precision, saved_outputs, claims);
  return block_text(R"("formula": )" + report::json_string(formula.text), formula.precision,
                    join(parameters, ", "), inputs, claims);
}

}  // namespace benchaudit::cli
