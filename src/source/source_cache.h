// What is worked out once for a source, by the first thread that asks for it.
#pragma once

#include <array>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <typeindex>
#include <unordered_map>

#include "source/digest.h"

namespace benchaudit {

/// Values by key. A thread that asks for a value that is being computed waits for it.
template <typename T>
class Memo {
 public:
  /// The reference lives as long as the memo.
  const T& get(const std::string& key, FunctionRef<T()> compute) {
    Shard& shard = shards_[std::hash<std::string>()(key) >> k_shard_shift];
    std::unique_lock table(shard.mutex);
    Slot& slot = shard.slots[key];
    table.unlock();
    const std::lock_guard lock(slot.mutex);
    if (!slot.value) slot.value.emplace(compute());
    return *slot.value;
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<T> value;
  };

  /// With one lock, threads that hash small files would mostly wait for each other.
  struct Shard {
    std::mutex mutex;
    std::unordered_map<std::string, Slot> slots;
  };
  static constexpr int k_shard_bits = 5;
  static constexpr int k_shard_shift = std::numeric_limits<std::size_t>::digits - k_shard_bits;

  std::array<Shard, std::size_t{1} << k_shard_bits> shards_;
};

class SourceCache {
 public:
  Memo<Result<FileDigest>>& digests(Algorithm algorithm) {
    return digests_[static_cast<std::size_t>(algorithm)];
  }

  /// The memo for values of a type that the caller defines.
  template <typename T>
  Memo<T>& memo() {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<void>& memo = memos_[typeid(T)];
    if (!memo) memo = std::make_shared<Memo<T>>();
    return *static_cast<Memo<T>*>(memo.get());
  }

 private:
  std::array<Memo<Result<FileDigest>>, k_algorithms.size()> digests_;
  std::mutex mutex_;
  std::unordered_map<std::type_index, std::shared_ptr<void>> memos_;
};

}  // namespace benchaudit
