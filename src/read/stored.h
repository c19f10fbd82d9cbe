// Reads a file with the help of those around it.
#pragma once

#include <string>

#include "read/read.h"
#include "source/source.h"

namespace benchaudit::read {

/// `read_document` for the bytes of `path` in `source`. A bag's tag files are decoded as its bagit.txt
/// declares, and a line of a checksum list that has two readings takes the one whose file exists.
Reading read_stored(const Source& source, std::string bytes, std::string_view path, const Limits& limits);

}  // namespace benchaudit::read
