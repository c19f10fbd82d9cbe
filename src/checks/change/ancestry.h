// Which file of the base a new file stands for.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "claims/settings.h"
#include "document/document.h"
#include "source/source.h"

namespace benchaudit::change {

/// Null for a file that is absent or holds no data, such as source code.
std::unique_ptr<const Document> read_data(const Source& source, const std::string& path,
                                          const Settings& settings);

/// Pairs of a deleted path and the added path that takes its place. Unlike git, it goes by keys and labels,
/// so a new run under a new name replaces the old one though none of its numbers is the same.
std::vector<std::pair<std::string, std::string>> find_renames(const Source& merge_base,
                                                              const std::vector<std::string>& deleted,
                                                              const Source& source,
                                                              const std::vector<std::string>& added,
                                                              const Settings& settings);

}  // namespace benchaudit::change
