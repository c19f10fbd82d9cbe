#include "engine/workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/change.h"
#include "engine/changed_paths.h"
#include "engine/roots.h"
#include "engine/setup.h"
#include "git/revision_source.h"
#include "git/session.h"
#include "source/folder_source.h"
#include "source/repository.h"
#include "util/file.h"
#include "util/path.h"

namespace benchaudit::engine {
namespace {

template <typename T>
T or_throw(Result<T> result, std::string_view context) {
  if (!result) throw Error(fmt::format("{}: {}", context, result.error().message));
  return std::move(*result);
}

void require_repository(const std::string& root, std::string_view flag) {
  if (enclosing_repository(root) != root) {
    throw Error(
        fmt::format("{} needs the audit root to be the top of a git repository, and {} is not", flag, root));
  }
}

void require_work_tree(const std::string& root) {
  if (enclosing_repository(root) != root) return;
  if (const auto folder = open_folder(root); folder && !(*folder)->stat(".git"))
    throw Error(fmt::format("{} is a bare repository, which has no files; audit it with --rev HEAD", root));
}

/// Neither runs a reference program: the settings of the change are not trusted with that.
std::vector<Workspace> full_audits_around(const Workspace& change, const Source& base,
                                          const std::string& root, Options options) {
  options.allow_exec = false;
  std::vector<Workspace> audits(2);
  audits.front().reached = change.reached;
  AuditorCache unshared;
  configure(audits.front(), base, root, options, unshared);
  options.changed_since.clear();
  configure(audits.back(), *change.source, root, options, unshared = nullptr);
  return audits;
}

Workspace open_root(const std::string& root, bool typed_in_full, const Options& options,
                    AuditorCache& auditors) {
  Workspace workspace;
  workspace.source = or_throw(typed_in_full ? open_absolute_folder(root) : open_folder(root), root);
  SourcePtr trusted = workspace.source;
  if (!options.revision.empty()) {
    require_repository(root, "--rev");
    workspace.source = or_throw(git::open_revision(root, options.revision), "--rev " + options.revision);
    trusted = workspace.source;
  }
  if (!options.changed_since.empty()) {
    require_repository(root, "--changed");
    trusted = open_change(workspace, root, options.changed_since);
  }
  const bool is_change_to_setup = configure(workspace, *trusted, root, options, auditors);
  if (is_change_to_setup)
    workspace.around_new_settings = full_audits_around(workspace, *trusted, root, options);
  return workspace;
}

/// Gives them their files, once the workspace has its own.
void complete_full_audits(Workspace& workspace) {
  if (workspace.around_new_settings.empty()) return;
  for (Workspace& full : workspace.around_new_settings) full.paths = workspace.paths;
  workspace.around_new_settings.front().source =
      with_paths_from(workspace.source, workspace.merge_base, workspace.reached);
  workspace.around_new_settings.back().source = workspace.source;
}

/// A pipe can be read only once, and has no folder of its own: it gets the settings of the working directory.
Workspace open_stream(const std::string& path, const Options& options, AuditorCache& auditors) {
  const std::string root = locate(options.root.empty() ? "." : options.root, options.root, true).root;
  Workspace workspace = open_root(root, false, options, auditors);
  const std::string name = path == "-" ? "-" : std::string(file_name(path));
  workspace.source = memory_source({{name, or_throw(read_file(path == "-" ? "/dev/stdin" : path), path)}});
  workspace.paths = {name};
  workspace.merge_base.reset();
  workspace.around_new_settings.clear();
  return workspace;
}

}  // namespace

std::vector<Workspace> open_workspaces(const std::vector<std::string>& paths, const Options& options) {
  if (!options.revision.empty() && !options.changed_since.empty())
    throw Error("--rev and --changed cannot be combined");
  git::forget_sessions();
  std::vector<Workspace> workspaces;
  std::map<std::string, std::size_t> by_root;
  AuditorCache auditors;
  const bool from_work_tree = options.revision.empty();
  for (const std::string& path : paths.empty() ? std::vector<std::string>{"."} : paths) {
    if (path == "-" || path == "/dev/stdin" || path.starts_with("/dev/fd/")) {
      workspaces.push_back(open_stream(path, options, auditors));
      continue;
    }
    const Located located = locate(path, options.root, from_work_tree);
    if (from_work_tree && located.path.empty()) require_work_tree(located.root);
    const auto [entry, added] = by_root.emplace(located.root, workspaces.size());
    if (added) workspaces.push_back(open_root(located.root, path.starts_with('/'), options, auditors));
    Workspace& workspace = workspaces[entry->second];
    if (!from_work_tree)
      or_throw(workspace.source->stat(located.path), fmt::format("{} at {}", path, options.revision));
    workspace.paths.push_back(located.path);
  }
  for (Workspace& workspace : workspaces) {
    if (workspace.merge_base && options.changed_since == k_pre_commit_base) take_hook_files(workspace);
    complete_full_audits(workspace);
  }
  return workspaces;
}

}  // namespace benchaudit::engine
