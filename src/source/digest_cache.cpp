#include "source/digest_cache.h"

namespace benchaudit {

Result<FileDigest> DigestCache::get(const std::string& path, Algorithm algorithm,
                                    FunctionRef<Result<FileDigest>()> compute) {
  std::unique_lock table(mutex_);
  Slot& slot = slots_[static_cast<std::size_t>(algorithm)][path];
  table.unlock();
  const std::lock_guard lock(slot.mutex);
  if (!slot.filled) {
    slot.digest = compute();
    slot.filled = true;
  }
  return slot.digest;
}

}  // namespace benchaudit
