// Findings about a file that could not be audited at all.
#pragma once

#include <exception>
#include <string>

#include "benchaudit/report.h"
#include "claims/receipt.h"

namespace benchaudit::engine {

/// The report of a file, folder or archive that could not be opened.
ReceiptReport unopened(const Source& source, const std::string& path, const Failure& failure,
                       const Settings& settings);

/// Enters that the checks of `stage` threw.
void report_crash(Receipt& receipt, std::string_view stage, const std::exception& cause);

}  // namespace benchaudit::engine
