#include "git/renames.h"

#include <algorithm>

#include "util/path.h"

namespace benchaudit::git {
namespace {

constexpr std::size_t k_most_former_paths = 4;

/// How much the two share at their starts and at their ends.
std::ptrdiff_t likeness(const std::string& a, const std::string& b) {
  return (std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin()) +
         (std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
}

}  // namespace

Result<std::vector<RemovedFile>> files_removed(const Repository& repository, const Item& older,
                                               const Item& newer) {
  struct Folder {
    std::string path;
    Item before, after;
  };
  std::vector<RemovedFile> removed;
  std::vector<Folder> pending{{"", older, newer}};
  while (!pending.empty()) {
    const Folder folder = std::move(pending.back());
    pending.pop_back();
    const auto before = repository.tree(folder.before);
    const auto after = repository.tree(folder.after);
    if (!before || !after) return tl::unexpected((before ? after : before).error());
    before->for_each_difference(*after, [&](std::string_view name) {
      const Item was = before->find(name);
      const Item is = after->find(name);
      if (was.type == Item::Type::folder) pending.push_back({join_path(folder.path, name), was, is});
      if (was.is_file() && !is) removed.push_back({join_path(folder.path, name), was.id});
    });
  }
  return removed;
}

std::vector<std::string> likely_former_paths(const std::string& path,
                                             const std::vector<RemovedFile>& removed) {
  std::vector<std::pair<std::ptrdiff_t, std::string>> ranked;
  const std::string ending = extension(path);
  for (const RemovedFile& file : removed) {
    if (extension(file.path) == ending) ranked.emplace_back(-likeness(path, file.path), file.path);
  }
  std::sort(ranked.begin(), ranked.end());
  ranked.resize(std::min(ranked.size(), k_most_former_paths));
  std::vector<std::string> paths;
  paths.reserve(ranked.size());
  for (auto& [rank, former] : ranked) paths.push_back(std::move(former));
  return paths;
}

}  // namespace benchaudit::git
