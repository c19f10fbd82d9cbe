// The commits that wrote one file, across renames.
#pragma once

#include <string>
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
  Lineage(const git::Session& session, const git::History& history) : session_(session), history_(history) {}

  /// Oldest first. A rename is followed if it left the content as it was.
  std::vector<Writing> of(std::string path) const;

 private:
  /// Empty if the change made a new file.
  std::string former_path(const git::Change& change) const;

  const git::Session& session_;
  const git::History& history_;
};

}  // namespace benchaudit::history
