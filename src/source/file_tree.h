// The files below a folder of a source.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "source/source.h"

namespace benchaudit {

/// The paths of all below `folder` that is no folder, nearest first. Links are listed and not followed, and
/// `.git` is left out. The walk stops once it has seen more than `most` entries, with `over_limit`.
Result<std::vector<std::string>> files_below(const Source& source, const std::string& folder,
                                             std::size_t most = std::numeric_limits<std::size_t>::max());

/// `Source::list`, asked once.
const Result<std::vector<Entry>>& remembered_list(const Source& source, const std::string& folder);

}  // namespace benchaudit
