#include "source/repository.h"

#include <sys/stat.h>

#include "util/path.h"

namespace benchaudit {

std::string enclosing_repository(const std::string& folder) {
  struct stat status{};
  std::string at = folder;
  const auto has = [&](const char* name) { return lstat(join_path(at, name).c_str(), &status) == 0; };
  while (true) {
    if (has(".git") || (has("HEAD") && has("objects/") && has("refs/"))) return at;
    if (at.size() <= 1) return {};
    at.resize(parent_path(at).size());
    if (at.empty()) at = "/";
  }
}

}  // namespace benchaudit
