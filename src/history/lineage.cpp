#include "history/lineage.h"

#include <algorithm>

#include "util/path.h"

namespace benchaudit::history {

std::vector<Writing> Lineage::of(std::string path) const {
  std::vector<Writing> writings;
  auto changes = must_read(history_.changes(path));
  while (!changes.empty()) {
    for (auto change = changes.rbegin(); change != changes.rend(); ++change)
      writings.push_back({&*change, path});
    path = former_path(changes.front());
    if (path.empty()) break;
    writings.back().renamed = true;
    const std::size_t moved_at = changes.front().position;
    changes = must_read(history_.changes(path));
    changes = changes.first(changes.size() - git::changes_after(changes, moved_at - 1).size());
  }
  std::reverse(writings.begin(), writings.end());
  return writings;
}

std::string Lineage::former_path(const git::Change& change) const {
  if (change.before.empty() || change.before.front()) return {};
  const Removed& removed = removed_.get(change.commit->id, [&] { return removed_by(*change.commit); });
  const auto found = removed.find(change.after.id);
  return found != removed.end() ? found->second : std::string();
}

Lineage::Removed Lineage::removed_by(const git::Commit& commit) const {
  struct Folder {
    std::string path;
    git::Item before, after;
  };
  Removed removed;
  std::vector<Folder> pending{
      {"", git::root_of(*must_read(repository_.commit(commit.parents.front()))), git::root_of(commit)}};
  while (!pending.empty()) {
    const Folder folder = std::move(pending.back());
    pending.pop_back();
    const git::Tree before = must_read(repository_.tree(folder.before));
    const git::Tree after = must_read(repository_.tree(folder.after));
    before.for_each_difference(after, [&](std::string_view name) {
      const git::Item was = before.find(name);
      const git::Item is = after.find(name);
      if (was.type == git::Item::Type::folder) pending.push_back({join_path(folder.path, name), was, is});
      if (was.is_file() && !is) removed.emplace(was.id, join_path(folder.path, name));
    });
  }
  return removed;
}

}  // namespace benchaudit::history
