// Diagnostics on standard error, through spdlog. Findings never go here.
#pragma once

#include <string_view>

namespace benchaudit {

void enable_debug_log();
/// Shown only after `enable_debug_log`.
void log_debug(std::string_view message);
void log_warning(std::string_view message);

}  // namespace benchaudit
