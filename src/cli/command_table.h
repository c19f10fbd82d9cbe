// Reads the command table.
#pragma once

#include <vector>

#include "cli/command.h"

namespace benchaudit::cli {

inline constexpr std::string_view k_program_summary = "Audits the receipts of benchmark runs";

/// `check` first, then by name. Each has the parameters that all commands share.
std::vector<Command> all_commands();

bool is_operand(const Parameter& parameter);

}  // namespace benchaudit::cli
