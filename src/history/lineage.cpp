#include "history/lineage.h"

#include <algorithm>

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
  const git::Commit* parent = must_read(session_.repository().commit(change.commit->parents.front()));
  const auto& removed = session_.removed_between(*parent, *change.commit);
  if (!removed) throw Error(removed.error().message);
  const auto found = std::find_if(removed->begin(), removed->end(), [&](const git::RemovedFile& file) {
    return file.content == change.after.id;
  });
  return found != removed->end() ? found->path : std::string();
}

}  // namespace benchaudit::history
