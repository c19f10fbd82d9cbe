// Under `--changed`: a cheap look at every file, for those whose audit could reach a changed one.
#pragma once

#include <vector>

#include "engine/workspace.h"

namespace benchaudit::engine {

/// For each target, whether it could depend on a change. A check that reads a file which its receipt does not
/// name must stay within the reach that is set here.
std::vector<char> suspects_among(const std::vector<Target>& targets, const Workspace& workspace);

}  // namespace benchaudit::engine
