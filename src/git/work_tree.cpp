#include "git/work_tree.h"

#include <algorithm>

#include "git/libgit2.h"

namespace benchaudit::git {
namespace {

using Paths = std::vector<std::string>;

constexpr std::string_view k_comparing = "cannot compare the work tree with its history";

Result<void> add_paths(const Result<Handle<git_diff>>& diff, Paths& paths) {
  if (!diff) return fail(diff.error().message);
  const std::size_t count = BENCHAUDIT_GIT(diff_num_deltas)(diff->get());
  for (std::size_t i = 0; i < count; ++i) {
    std::string_view path = BENCHAUDIT_GIT(diff_get_delta)(diff->get(), i)->new_file.path;
    if (path.ends_with('/')) path.remove_suffix(1);  // A repository inside this one.
    paths.emplace_back(path);
  }
  return {};
}

Result<Handle<git_tree>> tree_handle(git_repository* handle, const Commit* commit) {
  if (commit == nullptr) return Handle<git_tree>();
  const git_oid oid = to_oid(commit->tree);
  return acquire(k_comparing, BENCHAUDIT_GIT(tree_lookup), handle, &oid);
}

Result<void> add_committed(const Repository& repository, git_repository* handle, git_tree* old_tree,
                           Paths& paths) {
  const auto head = repository.resolve("HEAD");
  if (!head) return tl::unexpected(head.error());
  const auto new_tree = tree_handle(handle, *head);
  if (!new_tree) return tl::unexpected(new_tree.error());
  return add_paths(
      acquire(k_comparing, BENCHAUDIT_GIT(diff_tree_to_tree), handle, old_tree, new_tree->get(), nullptr),
      paths);
}

Result<void> add_checked_out(git_repository* handle, git_tree* old_tree, Paths& paths) {
  git_diff_options options{};
  BENCHAUDIT_GIT(diff_options_init)(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS | GIT_DIFF_INCLUDE_TYPECHANGE |
                  GIT_DIFF_INCLUDE_UNREADABLE;
  auto staged = add_paths(
      acquire(k_comparing, BENCHAUDIT_GIT(diff_tree_to_index), handle, old_tree, nullptr, &options), paths);
  if (!staged) return staged;
  return add_paths(acquire(k_comparing, BENCHAUDIT_GIT(diff_index_to_workdir), handle, nullptr, &options),
                   paths);
}

}  // namespace

Result<Paths> paths_changed_since(const Repository& repository, const Commit* commit) {
  const auto handle = repository.lease();
  if (!handle) return tl::unexpected(handle.error());
  const auto old_tree = tree_handle(handle->get(), commit);
  if (!old_tree) return tl::unexpected(old_tree.error());
  Paths paths;
  const auto added = repository.is_bare() ? add_committed(repository, handle->get(), old_tree->get(), paths)
                                          : add_checked_out(handle->get(), old_tree->get(), paths);
  if (!added) return tl::unexpected(added.error());
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

}  // namespace benchaudit::git
