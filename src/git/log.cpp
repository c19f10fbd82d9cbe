#include "git/log.h"

#include <algorithm>

namespace benchaudit::git {
namespace {

bool differs_from_parents(const Change& change) {
  return std::find(change.before.begin(), change.before.end(), change.after) == change.before.end();
}

}  // namespace

const Result<void>& Log::start() const {
  if (!started_) started_ = read_commits();
  return *started_;
}

Result<void> Log::read_commits() const {
  const auto order = ancestors_.oldest_first(limit_);
  if (!order) return tl::unexpected(order.error());
  for (const Commit* commit : *order) {
    Change change{commit, positions_.size(), root_of(*commit)};
    complete_ = complete_ && !commit->cut_off;
    for (const ObjectId& id : commit->parents) {
      const auto parent = repository_.commit(id);
      if (!parent) return tl::unexpected(parent.error());
      change.before.push_back(root_of(**parent));
      complete_ = complete_ && positions_.contains(id);
    }
    positions_.emplace(commit->id, change.position);
    if (differs_from_parents(change)) root_.changes.push_back(std::move(change));
  }
  return {};
}

Result<void> Log::divide(Path& folder) const {
  for (const Change& change : folder.changes) {
    const auto after = repository_.tree(change.after);
    if (!after) return tl::unexpected(after.error());
    std::vector<Tree> before;
    for (const Item& item : change.before) {
      auto tree = repository_.tree(item);
      if (!tree) return tl::unexpected(tree.error());
      before.push_back(std::move(*tree));
    }
    after->for_each_difference(before.empty() ? Tree() : before.front(), [&](std::string_view name) {
      Change own{change.commit, change.position, after->find(name)};
      own.before.reserve(before.size());
      for (const Tree& tree : before) own.before.push_back(tree.find(name));
      if (!differs_from_parents(own)) return;
      std::vector<Change>& known = folder.entries[std::string(name)].changes;
      if (known.empty() || known.back().commit != own.commit) known.push_back(std::move(own));
    });
  }
  return {};
}

Result<std::span<const Change>> Log::changes(std::string_view path) const {
  const std::lock_guard lock(mutex_);
  if (const auto& started = start(); !started) return tl::unexpected(started.error());
  Path* at = &root_;
  for (const std::string_view name : split(path, '/')) {
    if (name.empty()) continue;
    if (!at->divided) at->divided = divide(*at);
    if (!*at->divided) return tl::unexpected(at->divided->error());
    const auto entry = at->entries.find(name);
    if (entry == at->entries.end()) return std::span<const Change>();
    at = &entry->second;
  }
  return std::span<const Change>(at->changes);
}

Result<std::optional<bool>> Log::contains(const Commit& commit) const {
  const std::lock_guard lock(mutex_);
  return ancestors_.contains(commit);
}

std::optional<std::size_t> Log::position(const ObjectId& commit) const {
  const std::lock_guard lock(mutex_);
  if (!start()) return std::nullopt;
  const auto found = positions_.find(commit);
  return found != positions_.end() ? std::optional(found->second) : std::nullopt;
}

bool Log::is_complete() const {
  const std::lock_guard lock(mutex_);
  return start() && complete_;
}

Result<std::span<const Change>> History::changes(std::string_view path) const {
  auto all = log_->changes(path);
  if (!all || !last_) return all;
  return all->first(all->size() - changes_after(*all, *last_).size());
}

Result<std::optional<bool>> History::contains(const Commit& commit) const {
  const auto position = last_ ? log_->position(commit.id) : std::nullopt;
  if (position) return *position <= *last_;
  return log_->contains(commit);
}

std::span<const Change> changes_after(std::span<const Change> changes, std::size_t position) {
  const auto is_earlier = [&](const Change& change) { return change.position <= position; };
  return {std::partition_point(changes.begin(), changes.end(), is_earlier), changes.end()};
}

}  // namespace benchaudit::git
