// A file that can be read out of order, as a .zip archive must be.
#pragma once

#include <cstdint>
#include <span>

#include "util/result.h"

namespace benchaudit {

class SeekableFile {
 public:
  virtual ~SeekableFile() = default;

  virtual std::uint64_t size() const = 0;
  /// Fills `into`, which must end within `size`.
  virtual Result<void> read_at(std::uint64_t offset, std::span<char> into) const = 0;
  /// Fails if the file has been written to since it was opened.
  virtual Result<void> confirm_unchanged() const { return {}; }
};

}  // namespace benchaudit
