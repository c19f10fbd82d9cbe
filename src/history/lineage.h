// The commits that wrote one file, across renames.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "benchaudit/status.h"
#include "git/session.h"

namespace benchaudit::history {

template <typename T>
T must_read(Result<T> result) {
  if (!result) throw Error(result.error().message);
  return std::move(*result);
}

struct Writing {
  const git::Change* change = nullptr;
  std::string path;
  bool renamed = false;
};

/// Thread-safe. Every method throws `Error` if the repository cannot be read.
class Lineage {
 public:
  Lineage(const git::Repository& repository, const git::History& history)
      : repository_(repository), history_(history) {}

  /// Oldest first. A rename is followed if it left the content as it was.
  std::vector<Writing> of(std::string path) const;

 private:
  using Removed = std::unordered_map<git::ObjectId, std::string, git::ObjectId::Hash>;
  /// Empty if the change made a new file.
  std::string former_path(const git::Change& change) const;
  Removed removed_by(const git::Commit& commit) const;

  const git::Repository& repository_;
  const git::History& history_;
  git::Memo<git::ObjectId, Removed, git::ObjectId::Hash> removed_;
};

}  // namespace benchaudit::history
