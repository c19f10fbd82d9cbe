// Compressed receipts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "util/result.h"

namespace benchaudit::read {

inline bool is_gzip(std::string_view bytes) {
  return bytes.starts_with("\x1f\x8b");
}

/// The content of all members. Content longer than `limit` is refused without being held in memory.
Result<std::string> gunzip(std::string_view bytes, std::uint64_t limit);
/// At most `size` bytes from the start of the content, as far as `head` gives them.
std::string gunzip_head(std::string_view head, std::size_t size);

}  // namespace benchaudit::read
