// What `check` and `merge` do with a report.
#pragma once

#include "benchaudit/report.h"
#include "cli/command.h"
#include "cli/own_outputs.h"

namespace benchaudit::cli {

/// `own`, followed by the parameters that `deliver` reads.
std::vector<Parameter> with_delivery_parameters(std::vector<Parameter> own);

/// Throws `Error` if an output would replace one of `inputs`, or any file that is not of its own kind.
void protect_inputs(const Arguments& arguments, const std::vector<std::string>& inputs,
                    OutputKind output = OutputKind::report);

/// Throws `Error` if the report has no receipt.
void require_receipts(const Report& report);

/// Writes the report and any baseline, and returns the exit status.
int deliver(Report report, const Arguments& arguments);

}  // namespace benchaudit::cli
