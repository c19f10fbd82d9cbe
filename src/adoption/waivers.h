// A waiver accepts findings, for a stated reason and perhaps for a limited time.
#pragma once

#include <string>
#include <vector>

#include "benchaudit/report.h"
#include "claims/settings.h"

namespace benchaudit::adoption {

/// As "YYYY-MM-DD", in UTC.
std::string today();

/// The waivers as a report lists them, none of them used yet.
std::vector<WaiverUse> open_waivers(const std::vector<Waiver>& waivers, std::string_view day);

/// Removes from `findings` those that a waiver covers, and counts each for the first such waiver. Returns how
/// many.
std::size_t apply_waivers(std::vector<WaiverUse>& waivers, std::string_view root_path,
                          std::vector<Finding>& findings);

}  // namespace benchaudit::adoption
