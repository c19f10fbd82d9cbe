// What `benchaudit replay FILE.lua` is asked to run.
#pragma once

#include "cli/command.h"
#include "cli/replay_output.h"
#include "tensor/formula.h"

namespace benchaudit::cli {

struct FormulaRequest {
  tensor::Formula formula;
  tensor::HostInputs inputs;
  SavedFiles files;  ///< Of the inputs.
};

/// Reads the formula and its inputs. Throws `Error`.
FormulaRequest read_formula_request(const Arguments& arguments);
/// Throws `Error` if a device that is named cannot be used.
tensor::Device& requested_device(const std::string& wanted, const tensor::Program& program);

}  // namespace benchaudit::cli
