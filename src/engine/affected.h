// Under `--changed`: which receipts a change can have affected.
#pragma once

#include <string>
#include <vector>

#include "engine/auditor.h"

namespace benchaudit::engine {

/// The targets that are among the sorted `changed` paths, or that pin or read one of them.
std::vector<Target> affected_targets(std::vector<Target> targets, const std::vector<std::string>& changed,
                                     const Auditor& auditor);

}  // namespace benchaudit::engine
