// The limits on untrusted input.
#pragma once

#include "claims/settings.h"
#include "read/read.h"
#include "source/archive.h"

namespace benchaudit {

read::Limits reading_limits(const Settings& settings);
ArchiveLimits archive_limits(const Settings& settings);
/// The whole file, within the limit on a receipt's size.
Result<std::string> read_within_limit(const Source& source, const std::string& path,
                                      const Settings& settings);

}  // namespace benchaudit
