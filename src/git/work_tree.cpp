#include "git/work_tree.h"

#include <git2/sys/repository.h>
#include <unistd.h>

#include <algorithm>

#include "git/opening.h"
#include "util/path.h"

namespace benchaudit::git {
namespace {

constexpr std::string_view k_comparing = "cannot compare the work tree with its history";

Result<Handle<git_index>> stored_index(git_repository* handle) {
  const std::string path = join_path(BENCHAUDIT_GIT(repository_path)(handle), "index");
  return acquire(k_comparing, BENCHAUDIT_GIT(index_open), path.c_str());
}

Result<Handle<git_tree>> tree_of(git_repository* handle, const Commit* commit) {
  if (commit == nullptr) return nullptr;
  const git_oid oid = to_oid(commit->tree);
  return acquire(k_comparing, BENCHAUDIT_GIT(tree_lookup), handle, &oid);
}

/// libgit2 cannot read a split index, a sparse one, or one without a checksum. The index is only a cache of
/// the files' digests, so one made from HEAD gives the same answers at the cost of hashing every file.
Result<Handle<git_index>> usable_index(const Repository& repository, git_repository* handle) {
  if (auto stored = stored_index(handle)) return stored;
  auto made = acquire(k_comparing, BENCHAUDIT_GIT(index_new));
  if (!made) return made;
  const auto tree = tree_of(handle, repository.resolve("HEAD").value_or(nullptr));
  if (!tree) return tl::unexpected(tree.error());
  if (!*tree) return made;
  if (const int code = BENCHAUDIT_GIT(index_read_tree)(made->get(), tree->get()); code < 0)
    return fail_with_git(code, k_comparing);
  return made;
}

Result<void> for_each_delta(const Result<Handle<git_diff>>& diff,
                            FunctionRef<void(git_delta_t, std::string)> visit) {
  if (!diff) return fail(diff.error().message);
  const std::size_t count = BENCHAUDIT_GIT(diff_num_deltas)(diff->get());
  for (std::size_t i = 0; i < count; ++i) {
    const git_diff_delta& delta = *BENCHAUDIT_GIT(diff_get_delta)(diff->get(), i);
    std::string path = delta.new_file.path;
    if (path.ends_with('/')) path.pop_back();  // A repository inside this one.
    visit(delta.status, std::move(path));
  }
  return {};
}

}  // namespace

LeftOut::LeftOut(const Repository& repository) : top_(repository.path()) {
  const auto handle = repository.lease();
  if (!handle) return;
  const std::string patterns =
      join_path(BENCHAUDIT_GIT(repository_path)(handle->get()), "info/sparse-checkout");
  is_sparse_ = access(patterns.c_str(), F_OK) == 0;
  const auto index = stored_index(handle->get());
  if (!index) return;
  marked_.emplace();
  for (std::size_t i = 0; const git_index_entry* entry = BENCHAUDIT_GIT(index_get_byindex)(index->get(), i);
       ++i) {
    if ((entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0) marked_->emplace(entry->path);
  }
}

bool LeftOut::includes(const std::string& path) const {
  if (marked_) return marked_->contains(path);
  // A sparse index leaves out whole folders.
  return is_sparse_ && access(join_path(top_, parent_path(path)).c_str(), F_OK) != 0;
}

Result<Differences> differences_from(const Repository& repository, const Commit* commit) {
  // The handles of the pool have no index, and must not get this one.
  const auto handle = open_handle(repository.path());
  if (!handle) return tl::unexpected(handle.error());
  const auto old_tree = tree_of(handle->get(), commit);
  if (!old_tree) return tl::unexpected(old_tree.error());
  const auto index = usable_index(repository, handle->get());
  if (!index) return fail(index.error().message);
  BENCHAUDIT_GIT(repository_set_index)(handle->get(), index->get());
  BENCHAUDIT_GIT(index_set_caps)(index->get(), GIT_INDEX_CAPABILITY_FROM_OWNER);
  git_diff_options options{};
  BENCHAUDIT_GIT(diff_options_init)(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS | GIT_DIFF_INCLUDE_TYPECHANGE |
                  GIT_DIFF_INCLUDE_UNREADABLE;

  Differences found;
  std::optional<LeftOut> left_out;
  const auto add = [&](git_delta_t status, std::string path) {
    // libgit2 takes a file that a sparse checkout leaves out for a deleted one.
    if (status == GIT_DELTA_DELETED && !left_out) left_out.emplace(repository);
    if (status == GIT_DELTA_DELETED && left_out->includes(path)) return;
    if (status == GIT_DELTA_UNTRACKED) found.untracked.push_back(path);
    found.paths.push_back(std::move(path));
  };
  const auto staged =
      for_each_delta(acquire(k_comparing, BENCHAUDIT_GIT(diff_tree_to_index), handle->get(), old_tree->get(),
                             index->get(), &options),
                     [&](git_delta_t, std::string path) { found.paths.push_back(std::move(path)); });
  if (!staged) return tl::unexpected(staged.error());
  const auto unstaged = for_each_delta(
      acquire(k_comparing, BENCHAUDIT_GIT(diff_index_to_workdir), handle->get(), index->get(), &options),
      add);
  if (!unstaged) return tl::unexpected(unstaged.error());
  std::sort(found.paths.begin(), found.paths.end());
  found.paths.erase(std::unique(found.paths.begin(), found.paths.end()), found.paths.end());
  return found;
}

}  // namespace benchaudit::git
