#include "checks/provenance/versions.h"

#include <algorithm>

namespace benchaudit::provenance {
namespace {

std::span<const git::Change> last_changes(const Place& place, const std::string& path, std::size_t limit) {
  const auto changes = readable(place.history.changes(path));
  return changes.last(std::min(limit, changes.size()));
}

}  // namespace

git::Item PinnedPath::item_at(const git::Commit& commit) const {
  const auto item = place_.repository().item(commit, path_);
  return !item && item.error().kind == Failure::Kind::outside ? git::Item() : readable(item);
}

const git::Digests& PinnedPath::digests(const git::Item& file) const {
  const auto& computed = place_.session->contents().digests(file.id, pin_.algorithm);
  if (!computed) throw UnreadableHistory(computed.error().message);
  return *computed;
}

std::optional<Version> PinnedPath::match(const git::Commit& commit, const git::Item& item) const {
  const git::Match how = item.is_file() ? digests(item).match(pin_.stated) : git::Match::none;
  return how != git::Match::none ? std::optional(Version{&commit, item, how}) : std::nullopt;
}

std::optional<Version> PinnedPath::match_at(const git::Commit& commit) const {
  return match(commit, item_at(commit));
}

std::optional<Version> PinnedPath::match_in_history(std::size_t limit) const {
  const auto changes = last_changes(place_, path_, limit);
  for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
    if (const auto version = match(*change->commit, change->after)) return version;
  }
  // The version that the oldest of these changes replaced.
  if (changes.empty() || changes.front().before.empty()) return std::nullopt;
  return match(*readable(place_.repository().commit(changes.front().commit->parents.front())),
               changes.front().before.front());
}

std::vector<std::string> PinnedPath::former_paths(const git::Commit& older, const git::Commit& newer) const {
  if (item_at(older) || !item_at(newer)) return {};
  const auto& removed = place_.session->removed_between(older, newer);
  if (!removed) throw UnreadableHistory(removed.error().message);
  return git::likely_former_paths(path_, *removed);
}

std::optional<FormerVersion> PinnedPath::match_renamed(const git::Commit& older, const git::Commit& newer,
                                                       std::size_t limit) const {
  for (const std::string& path : former_paths(older, newer)) {
    const PinnedPath former(place_, path, pin_);
    auto version = former.match_at(older);
    if (!version) version = former.match_in_history(limit);
    if (version) return FormerVersion{path, *version};
  }
  return std::nullopt;
}

std::optional<FormerVersion> PinnedPath::match_under_former_name(std::size_t limit, int renames) const {
  const git::Commit* added = renames > 0 ? commit_that_added(place_, path_, limit) : nullptr;
  if (added == nullptr || added->parents.empty()) return std::nullopt;
  const git::Commit& parent = *readable(place_.repository().commit(added->parents.front()));
  if (auto found = match_renamed(parent, *added, limit)) return found;
  const std::vector<std::string> paths = former_paths(parent, *added);
  if (paths.empty()) return std::nullopt;
  return PinnedPath(place_, paths.front(), pin_).match_under_former_name(limit, renames - 1);
}

std::span<const git::Change> PinnedPath::changes_since(const Version& version, std::size_t limit) const {
  auto changes = readable(place_.history.changes(path_));
  if (const auto position = place_.history.log().position(version.commit->id))
    changes = git::changes_after(changes, *position);
  for (std::size_t i = 0; i < std::min(limit, changes.size()); ++i) {
    const auto& before = changes[i].before;
    if (std::find(before.begin(), before.end(), version.item) != before.end()) return changes.subspan(i);
  }
  return {};
}

const git::Commit* commit_that_added(const Place& place, const std::string& path, std::size_t limit) {
  const auto changes = last_changes(place, path, limit);
  const auto added = std::find_if(changes.rbegin(), changes.rend(), [](const git::Change& change) {
    return !change.commit->cut_off && std::none_of(change.before.begin(), change.before.end(),
                                                   [](const git::Item& item) { return item.is_file(); });
  });
  return added != changes.rend() ? added->commit : nullptr;
}

}  // namespace benchaudit::provenance
