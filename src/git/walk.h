// Walks over commits. They honour `.git/shallow`, which libgit2 1.5's own walks do not.
#pragma once

#include <optional>
#include <queue>
#include <unordered_set>
#include <vector>

#include "git/repository.h"

namespace benchaudit::git {

struct OlderCommit {
  bool operator()(const Commit* a, const Commit* b) const { return a->committed < b->committed; }
};

/// A commit and its ancestors, newest first, read only as far as they are asked for.
class Ancestors {
 public:
  Ancestors(const Repository& repository, const Commit& tip) : Ancestors(repository, std::vector{&tip}) {}
  Ancestors(const Repository& repository, const std::vector<const Commit*>& tips);

  /// Nothing if the walk ended early: at the edge of a shallow clone, or far past the commit's date.
  Result<std::optional<bool>> contains(const Commit& commit);
  /// The newest `limit` commits, each after its parents. A commit on the tip's line of first parents is
  /// preceded by its ancestors and by nothing else.
  Result<std::vector<const Commit*>> oldest_first(std::size_t limit);

 private:
  Result<void> step();

  const Repository& repository_;
  std::priority_queue<const Commit*, std::vector<const Commit*>, OlderCommit> frontier_;
  std::unordered_set<ObjectId, ObjectId::Hash> seen_;
  std::vector<const Commit*> walked_;
  bool cut_off_ = false;
};

/// The best common ancestor; null if this clone holds none.
Result<const Commit*> merge_base(const Repository& repository, const Commit& ours, const Commit& theirs);

}  // namespace benchaudit::git
