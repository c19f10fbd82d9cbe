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
  return fmt::format(R"("file": {}, "sha256": "{}")", report::json_string(file.path), file.sha256);
}

std::string nested_lines(const std::vector<std::string>& lines) {
  return lines.empty() ? "" : "\n      " + join(lines, ",\n      ") + "\n    ";
}

void add_claims(std::string_view name, const kernels::Output& output, kernels::Precision precision,
                std::vector<std::string>& claims) {
  kernels::require(std::isfinite(output.totals.norm),
                   fmt::format("the output {} is not finite with these parameters", name));
  // A value below the rounding floor, such as a sum that cancels, could not be verified.
  const auto telling = [&](double value, std::optional<kernels::Reduction> reduction) {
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
  for (const kernels::OutputPlan& plan : problem.plan().outputs) {
    const auto file = saved_outputs.find(plan.name);
    if (file != saved_outputs.end()) {
      claims.push_back(fmt::format(R"({{"output": "{}", {}}})", plan.name, file_members(file->second)));
    } else {
      add_claims(plan.name, outputs.find(plan.name)->second, problem.precision(), claims);
    }
  }
  kernels::require(!claims.empty(),
                   "every output is about zero with these parameters, so no claim could be verified");
  return fmt::format(R"({{
  "replay": {{
    "version": {},
    "kernel": "{}",
    "precision": "{}",
    "parameters": {{{}}},
    "inputs": {{{}}},
    "claims": [{}]
  }}
}}
)",
                     replay::k_block_version, problem.kernel().name, to_string(problem.precision()),
                     problem.parameters().json(), nested_lines(inputs), nested_lines(claims));
}

}  // namespace benchaudit::cli
