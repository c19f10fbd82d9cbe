// The exchange with a project's own reference program: one JSON request in, one JSON answer out.
#pragma once

#include <string>

#include "claims/settings.h"
#include "kernels/kernel.h"
#include "replay/block.h"
#include "util/result.h"

namespace benchaudit::replay {

/// Runs the program in `folder`. A failure's message continues "the program ...".
Result<kernels::Outputs> ask_program(const ReferenceProgram& program, const std::string& folder,
                                     const Block& block, const kernels::Inputs& inputs);

}  // namespace benchaudit::replay
