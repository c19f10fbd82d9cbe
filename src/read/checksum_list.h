// sha256sum lists and sidecars, and the tag files of a BagIt bag.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "read/read.h"

namespace benchaudit::read {

/// `head` is the start of the file, decoded to UTF-8.
bool is_checksum_list(std::string_view head, std::string_view path);
/// `text` is UTF-8, and `is_checksum_list` holds for it.
Reading read_checksum_list(std::string text, std::string_view path);

}  // namespace benchaudit::read
