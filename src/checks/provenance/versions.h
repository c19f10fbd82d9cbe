// Searches a repository for the version of a file that has a pinned digest.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "checks/provenance/place.h"

namespace benchaudit::provenance {

struct Version {
  const git::Commit* commit = nullptr;
  git::Item item;
  git::Match match = git::Match::none;
};

struct FormerVersion {
  std::string path;
  Version version;
};

/// One path of one repository, and the digest that a pin states for it. Every method may throw
/// `UnreadableHistory`.
class PinnedPath {
 public:
  PinnedPath(const Place& place, std::string path, const Pin& pin)
      : place_(place), path_(std::move(path)), pin_(pin) {}

  const Place& place() const { return place_; }
  const std::string& path() const { return path_; }
  /// What the commit holds there; nothing for a link that leads nowhere.
  git::Item item_at(const git::Commit& commit) const;
  const git::Digests& digests(const git::Item& file) const;
  /// The file at that commit, if it has the digest.
  std::optional<Version> match_at(const git::Commit& commit) const;
  /// The newest of the last `limit` versions that has the digest.
  std::optional<Version> match_in_history(std::size_t limit) const;
  /// The same under the paths that the file may have been renamed from between two commits.
  std::optional<FormerVersion> match_renamed(const git::Commit& older, const git::Commit& newer,
                                             std::size_t limit) const;
  /// The same for the commit that added the file, and for at most `renames` such commits before it.
  std::optional<FormerVersion> match_under_former_name(std::size_t limit, int renames = 3) const;
  /// The commits that changed the file since `version`, oldest first; empty if they are not in the history.
  std::span<const git::Change> changes_since(const Version& version, std::size_t limit) const;

 private:
  std::optional<Version> match(const git::Commit& commit, const git::Item& item) const;

  std::vector<std::string> former_paths(const git::Commit& older, const git::Commit& newer) const;

  const Place& place_;
  std::string path_;
  const Pin& pin_;
};

/// The commit that added the file at `path` of the repository; null if there is none within `limit` changes.
const git::Commit* commit_that_added(const Place& place, const std::string& path, std::size_t limit);

}  // namespace benchaudit::provenance
