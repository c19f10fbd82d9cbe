// Finds the files that hold the raw rows of a summary.
#pragma once

#include <string>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit::stats {

/// Paths from the receipt's folder: files that it names as its raw data, or that are named after it.
std::vector<std::string> raw_files_beside(const Receipt& receipt);

}  // namespace benchaudit::stats
