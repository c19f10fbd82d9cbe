#pragma once

#include <string_view>

namespace benchaudit::report {

/// Whether a file that starts with `head` is a JSON report or a baseline, exactly as benchaudit writes them.
inline bool is_own_output(std::string_view head) {
  return head.starts_with(R"({"schema": 1, "tool": "benchaudit", )") ||
         head.starts_with(R"({"benchaudit_baseline": )");
}

}  // namespace benchaudit::report
