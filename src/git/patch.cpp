#include "git/patch.h"

#include <git2/sys/mempack.h>
#include <git2/sys/odb_backend.h>

#include "git/libgit2.h"

namespace benchaudit::git {
namespace {

constexpr std::string_view k_applying = "cannot apply the patch";

/// libgit2 stores what a patch produces, so it is given a repository that exists only in memory.
Result<Handle<git_repository>> scratch_repository() {
  const auto database = acquire(k_applying, BENCHAUDIT_GIT(odb_new));
  if (!database) return tl::unexpected(database.error());
  git_odb_backend* memory = nullptr;
  if (const int code = BENCHAUDIT_GIT(mempack_new)(&memory); code < 0) return fail_with_git(code, k_applying);
  if (const int code = BENCHAUDIT_GIT(odb_add_backend)(database->get(), memory, 1); code < 0) {
    memory->free(memory);
    return fail_with_git(code, k_applying);
  }
  return acquire(k_applying, BENCHAUDIT_GIT(repository_wrap_odb), database->get());
}

/// A tree that holds `content` at `path`, or nothing at all.
Result<Handle<git_tree>> tree_with(git_repository* scratch, const char* path,
                                   const std::optional<std::string>& content) {
  const auto index = acquire(k_applying, BENCHAUDIT_GIT(index_new));
  if (!index) return tl::unexpected(index.error());
  git_index_entry entry{.mode = GIT_FILEMODE_BLOB, .path = path};
  git_oid tree{};
  int code = 0;
  if (content)
    code = BENCHAUDIT_GIT(blob_create_from_buffer)(&entry.id, scratch, content->data(), content->size());
  if (content && code >= 0) code = BENCHAUDIT_GIT(index_add)(index->get(), &entry);
  if (code >= 0) code = BENCHAUDIT_GIT(index_write_tree_to)(&tree, index->get(), scratch);
  if (code < 0) return fail_with_git(code, k_applying);
  return acquire(k_applying, BENCHAUDIT_GIT(tree_lookup), scratch, &tree);
}

Result<std::string> apply_delta(git_diff* diff, const git_diff_delta* delta,
                                const std::optional<std::string>& before) {
  const auto scratch = scratch_repository();
  if (!scratch) return tl::unexpected(scratch.error());
  const auto tree = tree_with(scratch->get(), delta->old_file.path, before);
  if (!tree) return tl::unexpected(tree.error());
  const auto applied =
      acquire(k_applying, BENCHAUDIT_GIT(apply_to_tree), scratch->get(), tree->get(), diff, nullptr);
  if (!applied) return fail(applied.error().message, Failure::Kind::missing);
  const git_index_entry* entry = BENCHAUDIT_GIT(index_get_bypath)(applied->get(), delta->new_file.path, 0);
  if (entry == nullptr) return fail("the patch leaves no such file", Failure::Kind::missing);
  const auto blob = acquire(k_applying, BENCHAUDIT_GIT(blob_lookup), scratch->get(), &entry->id);
  if (!blob) return tl::unexpected(blob.error());
  return std::string(content_of(blob->get()));
}

/// Hunks can fit a file that they were not made from. The patch's `index` line tells the two apart.
bool was_made_from(const git_diff_delta& delta, const Item& item) {
  if (delta.status == GIT_DELTA_ADDED) return !item;
  const std::size_t digits = std::min<std::size_t>(delta.old_file.id_abbrev, GIT_OID_HEXSZ);
  return item.is_file() && item.id.hex().starts_with(from_oid(&delta.old_file.id).hex().substr(0, digits));
}

}  // namespace

Result<Patch> Patch::parse(std::string_view text) {
  constexpr std::string_view k_header = "\ndiff --git ";
  Patch patch;
  while (!text.empty()) {
    const std::size_t first = text.starts_with(k_header.substr(1)) ? 0 : text.find(k_header);
    if (first == std::string_view::npos) return fail("it is not the output of `git diff`");
    const std::size_t length = std::min(text.find(k_header, first + 1), text.size() - 1) + 1;
    auto diff = acquire("it is damaged", BENCHAUDIT_GIT(diff_from_buffer), text.data(), length);
    if (!diff) return fail(diff.error().message);
    text.remove_prefix(length);
    const git_diff_delta* delta = BENCHAUDIT_GIT(diff_get_delta)(diff->get(), 0);
    if (delta == nullptr || delta->status == GIT_DELTA_DELETED || delta->new_file.path == nullptr) continue;
    if (!patch.diffs_.emplace(delta->new_file.path, std::move(*diff)).second)
      return fail("it is a series of patches to one file");
  }
  return patch;
}

Result<std::string> Patch::apply(const Repository& repository, const Commit& base,
                                 const std::string& path) const {
  git_diff* const diff = diffs_.at(path).get();
  const git_diff_delta* delta = BENCHAUDIT_GIT(diff_get_delta)(diff, 0);
  const auto item = repository.item(base, delta->old_file.path != nullptr ? delta->old_file.path : path);
  if (!item) return tl::unexpected(item.error());
  if (!was_made_from(*delta, *item))
    return fail("it was made from another version of the file", Failure::Kind::missing);
  std::optional<std::string> before;
  if (*item) {
    const auto read = repository.read_blob(item->id, [&](std::string_view bytes) { before = bytes; });
    if (!read) return tl::unexpected(read.error());
  }
  return apply_delta(diff, delta, before);
}

}  // namespace benchaudit::git
