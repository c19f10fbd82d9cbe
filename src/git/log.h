// Which commits changed a path.
#pragma once

#include <limits>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "git/walk.h"

namespace benchaudit::git {

/// A commit that holds at some path what none of its parents does.
struct Change {
  const Commit* commit = nullptr;
  std::size_t position = 0;  ///< The commit's place in the log, from the oldest.
  Item after;
  std::vector<Item> before;  ///< One for each parent.
};

/// The changes of every path in the history of one commit. A folder's changes are divided among its entries
/// when the first of them is asked for, so that all the files of a folder cost one pass. Thread-safe.
class Log {
 public:
  Log(const Repository& repository, const Commit& tip, std::size_t limit)
      : repository_(repository), limit_(limit), ancestors_(repository, tip) {}

  /// Oldest first. They live as long as the log.
  Result<std::span<const Change>> changes(std::string_view path) const;
  Result<std::optional<bool>> contains(const Commit& commit) const;
  /// Nothing for a commit outside the log.
  std::optional<std::size_t> position(const ObjectId& commit) const;
  /// Whether the log reaches back to the first commit: it is neither shallow nor at its limit.
  bool is_complete() const;

 private:
  struct Path {
    std::vector<Change> changes;
    std::optional<Result<void>> divided;
    std::map<std::string, Path, std::less<>> entries;
  };
  const Result<void>& start() const;
  Result<void> read_commits() const;
  Result<void> divide(Path& folder) const;

  const Repository& repository_;
  std::size_t limit_;
  mutable std::mutex mutex_;
  mutable Ancestors ancestors_;
  mutable std::optional<Result<void>> started_;
  mutable std::unordered_map<ObjectId, std::size_t, ObjectId::Hash> positions_;
  mutable Path root_;
  mutable bool complete_ = true;
};

/// A log as far as one of its commits.
class History {
 public:
  /// Without `last`, the tip is the log's own.
  History(const Log& log, const Commit& tip, std::optional<std::size_t> last = std::nullopt)
      : log_(&log), tip_(&tip), last_(last) {}

  const Log& log() const { return *log_; }
  const Commit& tip() const { return *tip_; }
  /// Oldest first.
  Result<std::span<const Change>> changes(std::string_view path) const;
  /// Whether `commit` is the tip or an ancestor; nothing if that cannot be told.
  Result<std::optional<bool>> contains(const Commit& commit) const;

 private:
  const Log* log_;
  const Commit* tip_;
  std::optional<std::size_t> last_;
};

/// The part of `changes` after that place in the log.
std::span<const Change> changes_after(std::span<const Change> changes, std::size_t position);

}  // namespace benchaudit::git
