#include "checks/provenance/place.h"

#include <algorithm>

#include "util/path.h"

namespace benchaudit::provenance {
namespace {

const Threshold k_commit_limit("max_history_commits", 10000,
                               "Most commits searched for the versions of a pinned file");

}  // namespace

std::optional<std::string> Place::tracked_path(const std::string& path) const {
  if (top.empty()) return join_path(prefix, path);
  if (path == top || !is_within(path, top)) return std::nullopt;
  return path.substr(top.size() + 1);
}

std::optional<Place> place_of(const Receipt& receipt, std::string_view folder) {
  const GitLocation location = receipt.source.git_location();
  if (location.repository.empty()) return std::nullopt;
  const bool is_work_tree = location.commit.empty();
  std::string_view top = is_work_tree ? folder : std::string_view();
  while (!top.empty() && !receipt.source.stat(join_path(top, ".git"))) top = parent_path(top);
  const git::SessionPtr session = readable(git::open_session(
      top.empty() ? location.repository : join_path(location.repository, join_path(location.prefix, top))));
  const auto tip = session->repository().resolve(is_work_tree ? "HEAD" : location.commit);
  if (!tip && tip.error().kind == Failure::Kind::missing) return std::nullopt;
  const auto limit = static_cast<std::size_t>(std::clamp(receipt.settings[k_commit_limit], 1.0, 1e9));
  return Place{session, session->history(*readable(tip), limit), std::string(top), location.prefix,
               is_work_tree};
}

}  // namespace benchaudit::provenance
