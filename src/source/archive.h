// Archives as sources. Nothing is extracted to disk.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "source/source.h"

namespace benchaudit {

struct ArchiveLimits {
  std::uint64_t members = 0;
  std::uint64_t unpacked_bytes = 0;
};

/// Whether the file name is that of a .tar, .tar.gz, .tar.zst or .zip archive.
bool is_archive_name(std::string_view path);
/// The archive at `path` in `container`. Its root is the audit root of the receipts inside.
Result<SourcePtr> open_archive(const SourcePtr& container, const std::string& path,
                               const ArchiveLimits& limits);

}  // namespace benchaudit
