// Runs a formula under the replay budget, on the device that suits it.
#pragma once

#include <memory>

#include "claims/receipt.h"
#include "replay/budget.h"
#include "replay/solver.h"
#include "replay/tensor_file.h"
#include "tensor/formula.h"

namespace benchaudit::replay {

using ProgramPtr = std::shared_ptr<const tensor::Program>;

tensor::FormulaInput describe_input(const StoredTensor& stored, kernels::Precision precision);

/// Charges the budget for running the Lua, whatever comes of it. Fails with `over_limit`, or with a mistake.
Result<ProgramPtr> write_program(const tensor::Formula& formula, Budget& budget);

/// What the budget is charged for running the program on the CPU.
kernels::Cost cost_of(const tensor::Program& program);
/// See `Kernel::doubt`.
double doubt_of(const tensor::Program& program);
kernels::Outputs run_with_totals(const tensor::Program& program, tensor::HostInputs inputs,
                                 tensor::Device& device);

/// Names the device in the report, and notes at `at` why another was passed over. `inputs` may be called
/// again if a device fails, and is not called if `key` has been solved before.
Solution solve_formula(Receipt& receipt, Value at, Budget& budget, const tensor::Program& program,
                       const std::string& key, FunctionRef<tensor::HostInputs(bool last_use)> inputs);

/// Adds to the list in the report.
void note_hardware(Receipt& receipt, const std::string& name);

}  // namespace benchaudit::replay
