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
