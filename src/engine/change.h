// Under `--changed`: what the change is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/workspace.h"

namespace benchaudit::engine {

/// The base that stands for the change which pre-commit is checking. No revision has such a name.
inline constexpr std::string_view k_pre_commit_base = ":pre-commit";

/// Fills in the workspace's part on the change, and returns the tree to read the settings from. Throws
/// `Error`.
SourcePtr open_change(Workspace& workspace, const std::string& root, const std::string& base);

/// Under pre-commit, once the workspace has its paths: the files among them are no receipts that the user
/// named, but what the hook was asked to check. They count as changed, and untracked files as absent.
void take_hook_files(Workspace& workspace);

}  // namespace benchaudit::engine
