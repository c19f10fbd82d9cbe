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
  bool packs_read_files = false;  ///< A pack of the user's does, so any receipt may depend on any file.

  // Under `--changed`.
  SourcePtr merge_base;
  std::vector<std::string> changed;    ///< Sorted.
  std::vector<std::string> reached;    ///< Those, and the paths that lead to them through links; sorted.
  std::vector<std::string> untracked;  ///< Those that git does not track.
  /// If the change edits the settings, a pack, the baseline or the key: the full audit before it, and after
  /// it.
  std::vector<Workspace> around_new_settings;
};

/// One workspace for each distinct root, in the order of `paths`. Throws `Error`.
std::vector<Workspace> open_workspaces(const std::vector<std::string>& paths, const Options& options);

struct Discovery {
  std::vector<Target> targets;            ///< Archives are opened and walked.
  std::vector<ReceiptReport> unreadable;  ///< Folders and archives that could not be opened.
};

Discovery discover(const Workspace& workspace);

}  // namespace benchaudit::engine
