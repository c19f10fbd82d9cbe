// What the receipts of one audit share about a repository, so that each question is put to libgit2 once.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "git/content.h"
#include "git/log.h"
#include "git/renames.h"
#include "git/repository.h"
#include "git/work_tree.h"

namespace benchaudit::git {

/// Thread-safe.
class Session {
 public:
  explicit Session(RepositoryPtr repository) : repository_(std::move(repository)), contents_(*repository_) {}

  const Repository& repository() const { return *repository_; }
  const Contents& contents() const { return contents_; }

  const LeftOut& left_out() const {
    return left_out_.get(true, [&] { return LeftOut(*repository_); });
  }

  /// The files that `older` has and `newer` lacks.
  const Result<std::vector<RemovedFile>>& removed_between(const Commit& older, const Commit& newer) const {
    return removed_.get(older.id.hex() + newer.id.hex(),
                        [&] { return files_removed(*repository_, root_of(older), root_of(newer)); });
  }
  /// Whether a branch, a remote's branch or a tag leads to the commit, so that git keeps it.
  bool is_on_a_ref(const Commit& commit) const;

  /// The history of `tip`, in which the changes of at most `limit` commits are searched.
  History history(const Commit& tip, std::size_t limit) const;
  /// All the history of `tip`. From now on `history` answers for its ancestors from this one walk, which
  /// keeps an audit of every commit linear.
  Result<History> share_history(const Commit& tip) const;

 private:
  RepositoryPtr repository_;
  Contents contents_;
  Memo<std::string, std::unique_ptr<Log>> logs_;
  Memo<bool, LeftOut> left_out_;
  Memo<std::string, Result<std::vector<RemovedFile>>> removed_;
  mutable std::mutex refs_mutex_;
  mutable std::optional<Ancestors> of_refs_;
  mutable std::mutex mutex_;
  mutable const Log* shared_ = nullptr;
};

using SessionPtr = std::shared_ptr<const Session>;

/// The session of the repository at `path`, which is opened on the first call.
Result<SessionPtr> open_session(const std::string& path);
/// Repositories change between audits, so each audit starts with this. It does not load libgit2.
void forget_sessions();

}  // namespace benchaudit::git
