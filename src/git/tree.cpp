#include "git/tree.h"

#include "git/libgit2.h"

namespace benchaudit::git {
namespace {

Item item_of(const git_tree_entry* entry) {
  if (entry == nullptr) return {};
  const ObjectId id = from_oid(BENCHAUDIT_GIT(tree_entry_id)(entry));
  switch (BENCHAUDIT_GIT(tree_entry_filemode)(entry)) {
    case GIT_FILEMODE_TREE:
      return {Item::Type::folder, id};
    case GIT_FILEMODE_LINK:
      return {Item::Type::link, id};
    case GIT_FILEMODE_COMMIT:
      return {Item::Type::submodule, id};
    default:
      return {Item::Type::file, id};
  }
}

/// Null past the end.
const git_tree_entry* entry_at(const git_tree* tree, std::size_t index) {
  return tree != nullptr ? BENCHAUDIT_GIT(tree_entry_byindex)(tree, index) : nullptr;
}

}  // namespace

std::size_t Tree::size() const {
  return tree_ ? BENCHAUDIT_GIT(tree_entrycount)(tree_.get()) : 0;
}

Item Tree::find(std::string_view name) const {
  return tree_ ? item_of(BENCHAUDIT_GIT(tree_entry_byname)(tree_.get(), std::string(name).c_str())) : Item();
}

void Tree::for_each(FunctionRef<void(std::string_view, const Item&)> visit) const {
  for (std::size_t i = 0; const git_tree_entry* entry = entry_at(tree_.get(), i); ++i)
    visit(BENCHAUDIT_GIT(tree_entry_name)(entry), item_of(entry));
}

void Tree::for_each_difference(const Tree& other, FunctionRef<void(std::string_view)> visit) const {
  // Both are in git's order, so one pass pairs their entries.
  for (std::size_t i = 0, j = 0;;) {
    const git_tree_entry* ours = entry_at(tree_.get(), i);
    const git_tree_entry* theirs = entry_at(other.tree_.get(), j);
    if (ours == nullptr && theirs == nullptr) return;
    const int order = ours == nullptr     ? 1
                      : theirs == nullptr ? -1
                                          : BENCHAUDIT_GIT(tree_entry_cmp)(ours, theirs);
    if (order != 0 || item_of(ours) != item_of(theirs))
      visit(BENCHAUDIT_GIT(tree_entry_name)(order > 0 ? theirs : ours));
    if (order <= 0) ++i;
    if (order >= 0) ++j;
  }
}

}  // namespace benchaudit::git
