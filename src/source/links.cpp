#include "source/links.h"

#include <algorithm>

#include "util/path.h"

namespace benchaudit {

Result<std::string> follow_links(std::string_view path, std::string_view absolute_root,
                                 LinkReader read_link) {
  constexpr int k_most_links = 40;  // As in Linux.
  constexpr std::size_t k_longest_path = 8192;
  const auto outside = [] { return fail("it leads outside the audit root", Failure::Kind::outside); };
  if (path.starts_with('/')) return outside();
  std::string resolved;
  std::string rest(path);
  int links = 0;
  for (std::size_t at = 0; at < rest.size();) {
    if (rest.size() > k_longest_path) return fail("File name too long");
    const std::size_t end = std::min(rest.find('/', at), rest.size());
    const std::string name = rest.substr(at, end - at);
    at = end + 1;
    if (name.empty() || name == ".") continue;
    if (name == "..") {
      if (resolved.empty()) return outside();
      resolved.resize(parent_path(resolved).size());
      continue;
    }
    std::string next = join_path(resolved, name);
    auto link = read_link(next);
    if (!link) return tl::unexpected(link.error());
    std::optional<std::string>& target = *link;
    if (!target) {
      resolved = std::move(next);
      continue;
    }
    if (++links > k_most_links) return fail("its symbolic links form a loop");
    if (target->starts_with('/')) {
      if (absolute_root.empty() || (absolute_root != "/" && !is_within(*target, absolute_root)))
        return outside();
      target->erase(0, absolute_root.size());
      resolved.clear();
    }
    rest.replace(0, end, *target);
    at = 0;
  }
  return resolved;
}

}  // namespace benchaudit
