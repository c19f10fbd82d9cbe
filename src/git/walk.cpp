#include "git/walk.h"

#include <algorithm>
#include <unordered_map>

namespace benchaudit::git {
namespace {

/// A walk gives up on a commit once it is this long and has reached commits older by this much.
constexpr std::size_t k_long_walk = 100000;
constexpr std::int64_t k_clock_skew_seconds = std::int64_t{30} * 86400;

/// Which side of a merge reaches a commit. `superseded` marks what lies behind a common ancestor.
enum Reach : unsigned { from_ours = 1, from_theirs = 2, from_both = 3, superseded = 4 };

/// Walks back from both sides at once, and stops when only superseded commits are left.
Result<std::vector<const Commit*>> common_ancestors(const Repository& repository, const Commit& ours,
                                                    const Commit& theirs) {
  std::unordered_map<const Commit*, unsigned> reach;
  std::priority_queue<const Commit*, std::vector<const Commit*>, OlderCommit> frontier;
  std::unordered_set<const Commit*> open;
  const auto mark = [&](const Commit* commit, unsigned flags) {
    unsigned& known = reach[commit];
    if ((known | flags) == known) return;
    known |= flags;
    frontier.push(commit);
    if ((known & superseded) != 0) {
      open.erase(commit);
    } else {
      open.insert(commit);
    }
  };
  mark(&ours, from_ours);
  mark(&theirs, from_theirs);
  std::vector<const Commit*> found;
  while (!open.empty()) {
    const Commit* commit = frontier.top();
    frontier.pop();
    unsigned flags = reach[commit];
    if (open.erase(commit) != 0 && flags == from_both) found.push_back(commit);
    if (flags == from_both) flags |= superseded;
    for (const ObjectId& id : commit->parents) {
      const auto parent = repository.commit(id);
      if (!parent) return tl::unexpected(parent.error());
      mark(*parent, flags);
    }
  }
  std::erase_if(found, [&](const Commit* commit) { return (reach[commit] & superseded) != 0; });
  return found;
}

}  // namespace

Ancestors::Ancestors(const Repository& repository, const std::vector<const Commit*>& tips)
    : repository_(repository) {
  for (const Commit* tip : tips) {
    if (seen_.insert(tip->id).second) frontier_.push(tip);
  }
}

Result<void> Ancestors::step() {
  const Commit* commit = frontier_.top();
  std::vector<const Commit*> parents;
  for (const ObjectId& id : commit->parents) {
    const auto parent = repository_.commit(id);
    if (!parent) return tl::unexpected(parent.error());
    parents.push_back(*parent);
  }
  frontier_.pop();
  walked_.push_back(commit);
  cut_off_ = cut_off_ || commit->cut_off;
  for (const Commit* parent : parents) {
    if (seen_.insert(parent->id).second) frontier_.push(parent);
  }
  return {};
}

Result<std::optional<bool>> Ancestors::contains(const Commit& commit) {
  while (!seen_.contains(commit.id)) {
    if (frontier_.empty()) return cut_off_ ? std::nullopt : std::optional(false);
    if (walked_.size() >= k_long_walk && frontier_.top()->committed + k_clock_skew_seconds < commit.committed)
      return std::nullopt;
    if (const auto stepped = step(); !stepped) return tl::unexpected(stepped.error());
  }
  return true;
}

Result<std::vector<const Commit*>> Ancestors::oldest_first(std::size_t limit) {
  while (!frontier_.empty() && walked_.size() < std::max<std::size_t>(limit, 1)) {
    if (const auto stepped = step(); !stepped) return tl::unexpected(stepped.error());
  }
  std::unordered_map<ObjectId, const Commit*, ObjectId::Hash> waiting;
  for (std::size_t i = 1; i < std::min(limit, walked_.size()); ++i)
    waiting.emplace(walked_[i]->id, walked_[i]);
  std::vector<const Commit*> order;
  std::vector<std::pair<const Commit*, std::size_t>> stack{{walked_.front(), 0}};
  while (!stack.empty()) {
    auto& [commit, next_parent] = stack.back();
    if (next_parent == commit->parents.size()) {
      order.push_back(commit);
      stack.pop_back();
    } else if (auto parent = waiting.extract(commit->parents[next_parent++])) {
      stack.emplace_back(parent.mapped(), 0);
    }
  }
  return order;
}

Result<const Commit*> merge_base(const Repository& repository, const Commit& ours, const Commit& theirs) {
  const auto found = common_ancestors(repository, ours, theirs);
  if (!found) return tl::unexpected(found.error());
  // Equal or wrong dates can bring up an ancestor of the best one first.
  const Commit* best = nullptr;
  for (const Commit* candidate : *found) {
    if (best == nullptr || Ancestors(repository, *candidate).contains(*best).value_or(false).value_or(false))
      best = candidate;
  }
  return best;
}

}  // namespace benchaudit::git
