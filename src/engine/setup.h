// Gathers a root's settings, rule packs and baseline.
#pragma once

#include <memory>
#include <string>

#include "engine/workspace.h"

namespace benchaudit::engine {

/// Roots without a settings file can share one auditor, and so load the packs once.
using AuditorCache = std::shared_ptr<const Auditor>;

/// Sets the workspace's auditor and baseline. Files inside the root are read from `trusted`, which under
/// `--changed` is the base revision, so that a change cannot approve itself. Returns whether the change
/// edits one of those files. Throws `Error`.
bool configure(Workspace& workspace, const Source& trusted, const std::string& root, const Options& options,
               AuditorCache& cache);

/// An auditor from the options alone.
std::shared_ptr<const Auditor> auditor_without_root(const Options& options);

}  // namespace benchaudit::engine
