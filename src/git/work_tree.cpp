#include "git/work_tree.h"

#include <algorithm>

#include "git/libgit2.h"

namespace benchaudit::git {
namespace {

using Paths = std::vector<std::string>;

constexpr std::string_view k_comparing = "cannot compare the work tree with its history";

/// libgit2 takes a file that a sparse checkout leaves out for a deleted one.
bool is_left_out(git_index* index, const git_diff_delta& delta) {
  if (delta.status != GIT_DELTA_DELETED) return false;
  const git_index_entry* entry = BENCHAUDIT_GIT(index_get_bypath)(index, delta.old_file.path, 0);
  return entry != nullptr && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0;
}

Result<void> add_paths(const Result<Handle<git_diff>>& diff, git_index* index, Paths& paths) {
  if (!diff) return fail(diff.error().message);
  const std::size_t count = BENCHAUDIT_GIT(diff_num_deltas)(diff->get());
  for (std::size_t i = 0; i < count; ++i) {
    const git_diff_delta& delta = *BENCHAUDIT_GIT(diff_get_delta)(diff->get(), i);
    if (is_left_out(index, delta)) continue;
    std::string_view path = delta.new_file.path;
    if (path.ends_with('/')) path.remove_suffix(1);  // A repository inside this one.
    paths.emplace_back(path);
  }
  return {};
}

Result<void> add_checked_out(git_repository* handle, git_tree* old_tree, Paths& paths) {
  git_diff_options options{};
  BENCHAUDIT_GIT(diff_options_init)(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS | GIT_DIFF_INCLUDE_TYPECHANGE |
                  GIT_DIFF_INCLUDE_UNREADABLE;
  const auto index = acquire(k_comparing, BENCHAUDIT_GIT(repository_index), handle);
  if (!index) return fail(index.error().message);
  auto staged = add_paths(
      acquire(k_comparing, BENCHAUDIT_GIT(diff_tree_to_index), handle, old_tree, index->get(), &options),
      index->get(), paths);
  if (!staged) return staged;
  return add_paths(
      acquire(k_comparing, BENCHAUDIT_GIT(diff_index_to_workdir), handle, index->get(), &options),
      index->get(), paths);
}

}  // namespace

Result<Paths> paths_changed_since(const Repository& repository, const Commit& commit) {
  const auto handle = repository.lease();
  if (!handle) return tl::unexpected(handle.error());
  const git_oid oid = to_oid(commit.tree);
  const auto old_tree = acquire(k_comparing, BENCHAUDIT_GIT(tree_lookup), handle->get(), &oid);
  if (!old_tree) return tl::unexpected(old_tree.error());
  Paths paths;
  const auto added = add_checked_out(handle->get(), old_tree->get(), paths);
  if (!added) return tl::unexpected(added.error());
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

}  // namespace benchaudit::git
