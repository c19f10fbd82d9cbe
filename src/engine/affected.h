// Under `--changed`: which receipts a change affects.
#pragma once

#include <vector>

#include "engine/workspace.h"

namespace benchaudit::engine {

/// The targets that are changed, that pin a changed file, or whose audit comes out otherwise than it would
/// without the change.
std::vector<Target> affected_targets(std::vector<Target> targets, const Workspace& workspace);

}  // namespace benchaudit::engine
