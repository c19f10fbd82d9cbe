#include "history/history.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <map>

#include "engine/roots.h"
#include "engine/workspace.h"
#include "history/biography.h"
#include "source/repository.h"

namespace benchaudit::history {
namespace {

/// The files that the user named, which may be gone, and those in the folders named.
std::vector<engine::Target> targets_in(engine::Workspace workspace, const std::vector<std::string>& paths) {
  std::vector<engine::Target> targets;
  workspace.paths.clear();
  for (const std::string& path : paths) {
    if (const auto entry = workspace.source->stat(path); entry && entry->type == Entry::Type::folder) {
      workspace.paths.push_back(path);
    } else {
      targets.push_back({workspace.source, path, true});
    }
  }
  const engine::Discovery found = engine::discover(workspace);
  if (!found.unreadable.empty())
    throw Error(fmt::format("{}: {}", found.unreadable.front().path,
                            found.unreadable.front().findings.front().message));
  targets.insert(targets.end(), found.targets.begin(), found.targets.end());
  return targets;
}

void trace_repository(const std::string& root, const std::vector<std::string>& paths, const Options& options,
                      std::vector<ReceiptHistory>& all) {
  const engine::Workspace workspace = std::move(engine::open_workspaces({root}, options).front());
  const git::SessionPtr session = must_read(git::open_session(root));
  const git::History history =
      must_read(session->share_history(*must_read(session->repository().resolve(options.revision))));
  const Lineage lineage(*session, history);
  const SourceVersions sources(*session, history);
  const std::vector<engine::Target> targets = targets_in(workspace, paths);
  std::vector<ReceiptHistory> traced(targets.size());
  tbb::parallel_for(std::size_t{0}, targets.size(), [&](std::size_t i) {
    tbb::this_task_arena::isolate([&] {
      const engine::Target& target = targets[i];
      if (!target.named && !workspace.auditor->audit(target).report) return;
      traced[i] = {target.source->display(target.path),
                   steps_of({session, history, *workspace.auditor, sources}, lineage.of(target.path))};
    });
  });
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i].named && traced[i].steps.empty())
      throw Error(fmt::format("{}: no commit of {} has this file", traced[i].path, options.revision));
    if (!traced[i].steps.empty()) all.push_back(std::move(traced[i]));
  }
}

}  // namespace

std::vector<ReceiptHistory> trace(const std::vector<std::string>& paths, Options options) {
  if (options.revision.empty()) options.revision = "HEAD";
  options.use_baseline = false;
  std::map<std::string, std::vector<std::string>> by_root;
  for (const std::string& path : paths) {
    engine::Located located = engine::locate(path, "", false);
    if (enclosing_repository(located.root) != located.root)
      throw Error(fmt::format("{} is in no git repository", path));
    by_root[located.root].push_back(std::move(located.path));
  }
  std::vector<ReceiptHistory> all;
  for (const auto& [root, inside] : by_root) trace_repository(root, inside, options, all);
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.path < b.path; });
  all.erase(
      std::unique(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.path == b.path; }),
      all.end());
  return all;
}

}  // namespace benchaudit::history
