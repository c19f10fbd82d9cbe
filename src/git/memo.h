#pragma once

#include <mutex>
#include <unordered_map>

namespace benchaudit::git {

/// Remembers answers, for many threads. Two of them may compute one answer at once; the first is kept.
template <typename Key, typename Answer, typename Hash = std::hash<Key>>
class Memo {
 public:
  /// The reference lives as long as the memo.
  template <typename Compute>
  const Answer& get(const Key& key, const Compute& compute) const {
    {
      const std::lock_guard lock(mutex_);
      if (const auto found = answers_.find(key); found != answers_.end()) return found->second;
    }
    Answer answer = compute();
    const std::lock_guard lock(mutex_);
    return answers_.try_emplace(key, std::move(answer)).first->second;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::unordered_map<Key, Answer, Hash> answers_;
};

}  // namespace benchaudit::git
