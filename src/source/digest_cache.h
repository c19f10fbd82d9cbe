// The digests of a source's files, each computed by the first thread that asks for it.
#pragma once

#include <array>
#include <mutex>
#include <string>
#include <unordered_map>

#include "source/digest.h"

namespace benchaudit {

class DigestCache {
 public:
  Result<FileDigest> get(const std::string& path, Algorithm algorithm,
                         FunctionRef<Result<FileDigest>()> compute);

 private:
  struct Slot {
    std::mutex mutex;
    bool filled = false;
    Result<FileDigest> digest;
  };

  std::mutex mutex_;
  std::array<std::unordered_map<std::string, Slot>, k_algorithms.size()> slots_;
};

}  // namespace benchaudit
