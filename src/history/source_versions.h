// When a file came to have a digest, and ceased to.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "git/session.h"

namespace benchaudit::history {

/// Reads the versions of a file once, however many receipts pin it. Thread-safe.
class SourceVersions {
 public:
  SourceVersions(const git::Session& session, const git::History& history)
      : session_(session), history_(history) {}

  /// Adds the changes to or from the digest, and those that add or delete the file. Throws `Error`.
  void add_turns(const std::string& path, Algorithm algorithm, const std::string& digest,
                 std::vector<const git::Change*>& turns) const;

 private:
  /// By digest. Under "" are the changes to or from no file, or one that cannot be read.
  using Turns = std::unordered_map<std::string, std::vector<const git::Change*>>;
  Turns turns_of(const std::string& path, Algorithm algorithm) const;

  const git::Session& session_;
  const git::History& history_;
  git::Memo<std::string, Turns> turns_;
};

}  // namespace benchaudit::history
