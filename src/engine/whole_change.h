// Under `--changed`: what no single receipt shows. Renames, deletions, and edits of the code behind results.
#pragma once

#include <vector>

#include "engine/workspace.h"

namespace benchaudit::engine {

/// The targets of the walk that the change affects, each with its context, and one for each file that it
/// deletes. `is_walked` says whether the walk would have come to a path.
std::vector<Target> targets_of_change(std::vector<Target> walked, const Workspace& workspace,
                                      FunctionRef<bool(const std::string&)> is_walked);

}  // namespace benchaudit::engine
