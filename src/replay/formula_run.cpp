#include "replay/formula_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "replay/rules.h"
#include "tensor/choice.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

/// The budget is meant for the problem. Its tolerances take two or three times its work, and go free up to
/// this.
constexpr double k_work_with_tolerances = 4;
/// A consumer GPU's float64 against one core's.
constexpr double k_gpu_gain = 16;

}  // namespace

tensor::FormulaInput describe_input(const StoredTensor& stored, kernels::Precision precision) {
  const bool fits = stored.type->is_integer() || stored.type->name == to_string(precision);
  // Float32 files often hold data that was 16 bits wide when the kernel read it.
  const auto is_finer = [&](double value) { return kernels::rounded(value, precision) != value; };
  return {stored.tensor.shape(), stored.type->is_integer(),
          !fits && std::ranges::any_of(stored.tensor, is_finer)};
}

Result<ProgramPtr> write_program(const tensor::Formula& formula, Budget& budget) {
  try {
    auto program = std::make_shared<const tensor::Program>(formula, budget.left());
    budget.spend(program->writing().work);
    return program;
  } catch (const tensor::OverLimit& cause) {
    const auto refused = budget.charge("", cause.spent);
    budget.spend(std::min(cause.spent.work, budget.left().work));
    return fail(fmt::format("the formula was stopped, perhaps in an endless loop; to get further, {}",
                            refused ? "raise replay_gigaflops" : refused.error().message),
                Failure::Kind::over_limit);
  } catch (const tensor::Unfinished& cause) {
    budget.spend(cause.spent.work);
    return fail(cause.what());
  }
}

kernels::Cost cost_of(const tensor::Program& program) {
  const kernels::Cost& whole = program.plan().cost;
  return {std::max(program.work_of_values(), whole.work / k_work_with_tolerances),
          whole.bytes + program.writing().bytes};
}

double doubt_of(const tensor::Program& program) {
  return program.trains() && program.has_kinks() ? kernels::k_doubt_of_flipped_unit : 0;
}

kernels::Outputs run_with_totals(const tensor::Program& program, tensor::HostInputs inputs,
                                 tensor::Device& device) {
  kernels::Outputs outputs = program.run(std::move(inputs), device);
  for (auto& [name, output] : outputs) output.totals = kernels::totals_of(output);
  return outputs;
}

Solution solve_formula(Receipt& receipt, Value at, Budget& budget, const tensor::Program& program,
                       const std::string& key, FunctionRef<tensor::HostInputs(bool last_use)> inputs) {
  const auto solve_on = [&](tensor::Device& device, const kernels::Cost& cost) -> Solution {
    const std::string placed = fmt::format("{} on {}", key, device.name());
    if (const auto allowed = budget.charge(placed, cost); !allowed) return tl::unexpected(allowed.error());
    Solution solution = solve(
        {placed, cost, [&] { return run_with_totals(program, inputs(&device == &tensor::cpu()), device); }});
    if (solution) note_hardware(receipt, device.name());
    return solution;
  };
  tensor::Choice choice = tensor::choose_device(receipt.settings.device, program.plan(),
                                                []() -> const auto& { return tensor::opencl_devices(); });
  if (choice.device != nullptr) {
    kernels::Cost cost = cost_of(program);
    if (choice.device->is_gpu) cost = {cost.work / k_gpu_gain, program.bytes_on_host()};
    const Result<tensor::Device*> device = tensor::open_device(*choice.device);
    Solution solution = device ? solve_on(**device, cost) : fail(device.error().message, k_device_failed);
    if (solution || solution.error().kind != k_device_failed) return solution;
    choice.note = fmt::format("{} failed: {}", choice.device->name, solution.error().message);
  }
  if (!choice.note.empty())
    receipt.ledger.report(k_device, at,
                          {.message = choice.note + ", so the CPU is used", .cause = choice.note});
  return solve_on(tensor::cpu(), cost_of(program));
}

void note_hardware(Receipt& receipt, const std::string& name) {
  std::string& listed = receipt.facts.replay_hardware;
  if (!contains(listed, name)) listed += (listed.empty() ? "" : "; ") + name;
}

}  // namespace benchaudit::replay
