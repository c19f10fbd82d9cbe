#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "util/result.h"

namespace benchaudit::replay {

/// Runs a command without a shell, and returns its standard output. Whatever it started is ended with it.
/// A failure's message continues "the program ...".
Result<std::string> run_process(std::vector<std::string> command, const std::string& folder,
                                std::string_view input, double seconds);

}  // namespace benchaudit::replay
