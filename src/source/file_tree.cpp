#include "source/file_tree.h"

#include <fmt/core.h>

#include <deque>

#include "source/source_cache.h"
#include "util/path.h"

namespace benchaudit {

const Result<std::vector<Entry>>& remembered_list(const Source& source, const std::string& folder) {
  return source.cache().memo<Result<std::vector<Entry>>>().get(folder, [&] { return source.list(folder); });
}

Result<std::vector<std::string>> files_below(const Source& source, const std::string& folder,
                                             std::size_t most) {
  std::vector<std::string> files;
  std::size_t seen = 0;
  for (std::deque<std::string> waiting{folder}; !waiting.empty(); waiting.pop_front()) {
    const std::string& at = waiting.front();
    const auto& entries = remembered_list(source, at);
    if (!entries)
      return fail(fmt::format("{}: {}", source.display(at), entries.error().message), entries.error().kind);
    seen += entries->size();
    if (seen > most) return fail("it holds too many files", Failure::Kind::over_limit);
    for (const Entry& entry : *entries) {
      if (entry.name == ".git") continue;
      if (entry.type == Entry::Type::folder) {
        waiting.push_back(join_path(at, entry.name));
      } else {
        files.push_back(join_path(at, entry.name));
      }
    }
  }
  return files;
}

}  // namespace benchaudit
