#include "engine/workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/roots.h"
#include "engine/setup.h"
#include "git/changes.h"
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
    git::Changes changes =
        or_throw(git::changes_since(root, options.changed_since), "--changed " + options.changed_since);
    workspace.merge_base = changes.merge_base;
    workspace.changed = std::move(changes.paths);
    trusted = changes.base;
  }
  configure(workspace, *trusted, root, options, auditors);
  return workspace;
}

/// A pipe can be read only once, and has no folder of its own: it gets the settings of the working directory.
Workspace open_stream(const std::string& path, const Options& options, AuditorCache& auditors) {
  const std::string root = locate(options.root.empty() ? "." : options.root, options.root, true).root;
  Workspace workspace = open_root(root, false, options, auditors);
  const std::string name = path == "-" ? "-" : std::string(file_name(path));
  workspace.source = memory_source({{name, or_throw(read_file(path == "-" ? "/dev/stdin" : path), path)}});
  workspace.paths = {name};
  workspace.merge_base.reset();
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
  return workspaces;
}

}  // namespace benchaudit::engine
