#include "git/aliases.h"

#include <set>

#include "util/path.h"

namespace benchaudit::git {
namespace {

/// A link to a folder above itself gives paths without end.
constexpr int k_longest_chain = 8;

struct Link {
  std::string path;
  std::string target;  ///< From the top of the repository.
};

Result<std::vector<Link>> links_in(const Repository& repository, const Commit& commit) {
  std::vector<Link> links;
  std::vector<std::pair<std::string, Item>> pending{{"", root_of(commit)}};
  const std::string top = repository.path() + '/';
  while (!pending.empty()) {
    const auto [path, item] = std::move(pending.back());
    pending.pop_back();
    if (item.type == Item::Type::link) {
      std::string text;
      // A link that a partial clone has not fetched is not checked out either.
      if (!repository.read_blob(item.id, [&](std::string_view bytes) { text = bytes; })) continue;
      const auto target = text.starts_with(top) ? resolve_path("", text.substr(top.size()))
                                                : resolve_path(parent_path(path), text);
      if (target) links.push_back({path, *target});
      continue;
    }
    const auto tree = repository.tree(item);
    if (!tree) return tl::unexpected(tree.error());
    const std::string& folder = path;
    tree->for_each([&](std::string_view name, const Item& child) {
      if (child.type == Item::Type::folder || child.type == Item::Type::link)
        pending.emplace_back(join_path(folder, name), child);
    });
  }
  return links;
}

}  // namespace

Result<std::vector<std::string>> aliases_of(const std::vector<std::string>& paths,
                                            const Repository& repository, const Commit& commit) {
  const auto links = paths.empty() ? std::vector<Link>() : links_in(repository, commit);
  if (!links) return tl::unexpected(links.error());
  std::set<std::string> aliases;
  std::vector<std::string> newest = paths;
  for (int round = 0; round < k_longest_chain && !newest.empty(); ++round) {
    std::vector<std::string> found;
    for (const Link& link : *links) {
      // Going twice through a link to a folder above it shows no file under a new name.
      const bool leads_up = is_within(link.path, link.target);
      for (const std::string& path : newest) {
        const bool is_below = is_within(path, link.target) && !(leads_up && round > 0);
        if (!is_below && !is_within(link.target, path)) continue;
        std::string alias =
            is_below ? resolve_path(link.path, "./" + path.substr(link.target.size())).value_or(link.path)
                     : link.path;
        if (aliases.insert(alias).second) found.push_back(std::move(alias));
      }
    }
    newest = std::move(found);
  }
  return std::vector<std::string>(aliases.begin(), aliases.end());
}

}  // namespace benchaudit::git
