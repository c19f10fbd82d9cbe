// Turns the paths that a user gives into an audit root, its settings and the files to audit.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/auditor.h"

namespace benchaudit::engine {

/// The part of an audit that shares one root.
struct Workspace {
  SourcePtr source;                ///< The root.
  std::vector<std::string> paths;  ///< What the user named, relative to the root.
  std::shared_ptr<const Auditor> auditor;
  std::optional<std::string> baseline;  ///< The text of the baseline in force.
  std::string baseline_name;
  SourcePtr merge_base;              ///< Under `--changed`.
  std::vector<std::string> changed;  ///< Under `--changed`; sorted.
};

/// One workspace for each distinct root, in the order of `paths`. Throws `Error`.
std::vector<Workspace> open_workspaces(const std::vector<std::string>& paths, const Options& options);

struct Discovery {
  std::vector<Target> targets;            ///< Archives are opened and walked.
  std::vector<ReceiptReport> unreadable;  ///< Folders and archives that could not be opened.
};

Discovery discover(const Workspace& workspace);

}  // namespace benchaudit::engine
