// What must be the same for two runs to compare.
#pragma once

#include <string>
#include <vector>

#include "checks/change/versions.h"

namespace benchaudit::change {

/// The machine, precisions and settings that both versions state and that differ, each as "threads: 4, now
/// 8".
std::vector<std::string> differing_conditions(const Version& before, const Version& after);

}  // namespace benchaudit::change
