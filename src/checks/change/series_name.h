// What the paths of the runs of one benchmark have in common.
#pragma once

#include <string>
#include <string_view>

namespace benchaudit::change {

/// The words of a path without its dates, times, hashes, versions and run numbers. It is equal for
/// "runs/2024-05-01/sort.json" and "runs/2024-06-12/sort.json", but not for "sort-1024.json" and
/// "sort-4096.json".
std::string series_name(std::string_view path);

}  // namespace benchaudit::change
