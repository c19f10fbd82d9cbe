// Reads a repository's objects. Nothing here writes to it or uses the network.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "git/memo.h"
#include "git/object.h"
#include "git/tree.h"
#include "util/function_ref.h"
#include "util/result.h"

struct git_repository;

namespace benchaudit::git {

/// Every method is thread-safe. Answers are remembered, so it shows the repository as it was when first
/// asked.
class Repository {
 public:
  /// `path` is the top of a work tree, or a bare repository.
  static Result<std::shared_ptr<const Repository>> open(const std::string& path);

  /// A libgit2 handle for one thread, which returns to the pool when it is dropped.
  struct GiveBack {
    const Repository* owner;
    void operator()(git_repository* handle) const;
  };
  using Lease = std::unique_ptr<git_repository, GiveBack>;
  Result<Lease> lease() const;

  ~Repository();
  const std::string& path() const { return path_; }
  bool is_shallow() const { return !shallow_.empty(); }

  /// The commit that a branch, tag, id or other revision expression names.
  Result<const Commit*> resolve(const std::string& revision) const;
  /// The commit whose id starts with `hex`; null if that is the id of a tree or a file. `missing` if no
  /// object, or more than one, has such an id.
  Result<const Commit*> find_commit(const std::string& hex) const;
  /// The commits of all branches, remotes' branches and tags that can be read.
  std::vector<const Commit*> ref_tips() const;
  /// It lives as long as the repository.
  Result<const Commit*> commit(const ObjectId& id) const;
  /// The entries of `folder`; none if it is anything else.
  Result<Tree> tree(const Item& folder) const;
  /// What the commit holds at `path`, after following links. A path in a submodule gives that submodule.
  Result<Item> item(const Commit& commit, std::string_view path) const;

  Result<std::uint64_t> blob_size(const ObjectId& id) const;
  Result<void> read_blob(const ObjectId& id, FunctionRef<void(std::string_view)> use) const;

 private:
  explicit Repository(std::string path) : path_(std::move(path)) {}
  Result<Commit> load_commit(const ObjectId& id) const;
  Result<const Commit*> peel(const std::string& revision) const;
  Result<const Commit*> look_up(const std::string& hex) const;

  std::string path_;
  std::unordered_set<ObjectId, ObjectId::Hash> shallow_;
  Memo<ObjectId, Result<Commit>, ObjectId::Hash> commits_;
  Memo<std::string, Result<const Commit*>> revisions_;
  Memo<std::string, Result<const Commit*>> prefixes_;
  mutable std::mutex mutex_;
  mutable std::vector<git_repository*> idle_;
  /// libgit2 keeps only small trees, and would unpack a large folder again for each of its files.
  mutable std::unordered_map<ObjectId, Tree, ObjectId::Hash> trees_;
  mutable std::size_t tree_entries_ = 0;
};

using RepositoryPtr = std::shared_ptr<const Repository>;

inline Item root_of(const Commit& commit) {
  return {Item::Type::folder, commit.tree};
}

}  // namespace benchaudit::git
