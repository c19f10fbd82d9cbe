#include "engine/change.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "engine/changed_paths.h"
#include "git/changes.h"

namespace benchaudit::engine {
namespace {

void add_sorted(std::vector<std::string>& paths, const std::vector<std::string>& more) {
  paths.insert(paths.end(), more.begin(), more.end());
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
}

}  // namespace

SourcePtr open_change(Workspace& workspace, const std::string& root, const std::string& base) {
  const bool is_hook = base == k_pre_commit_base;
  const char* from = secure_getenv("PRE_COMMIT_FROM_REF");
  const std::string revision = !is_hook ? base : from != nullptr ? from : "HEAD";
  auto first = is_hook ? git::changes_before_first_commit(root) : std::nullopt;
  auto changes = first ? std::move(*first) : git::changes_since(root, revision);
  if (!changes) throw Error(fmt::format("--changed {}: {}", revision, changes.error().message));
  workspace.merge_base = changes->merge_base;
  workspace.reached = workspace.changed = std::move(changes->paths);
  workspace.untracked = std::move(changes->untracked);
  add_sorted(workspace.reached, changes->aliases);
  return changes->base ? changes->base : workspace.source;
}

void take_hook_files(Workspace& workspace) {
  std::vector<std::string> files;
  std::erase_if(workspace.paths, [&](const std::string& path) {
    const bool is_file = workspace.source->stat(path).value_or(Entry()).type != Entry::Type::folder;
    if (is_file) files.push_back(path);
    return is_file;
  });
  if (workspace.paths.empty()) workspace.paths = {""};
  const ChangedPaths given(files);
  std::erase_if(workspace.untracked, [&](const std::string& path) { return given.includes(path); });
  workspace.source = with_paths_from(workspace.source, memory_source({}), workspace.untracked);
  // A file that was taken out of the index is untracked too, and the commit deletes it.
  std::erase_if(workspace.untracked,
                [&](const std::string& path) { return workspace.merge_base->stat(path).has_value(); });
  const ChangedPaths untracked(workspace.untracked);
  for (std::vector<std::string>* paths : {&workspace.changed, &workspace.reached}) {
    std::erase_if(*paths, [&](const std::string& path) { return untracked.includes(path); });
    add_sorted(*paths, files);
  }
}

}  // namespace benchaudit::engine
