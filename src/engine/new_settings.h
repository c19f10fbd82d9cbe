// Under `--changed`: what a change to the settings, packs, baseline or key brings to light.
#pragma once

#include <vector>

#include "benchaudit/report.h"

namespace benchaudit::engine {

/// Adds to `report` the errors and warnings that the full audit has `after` the change and lacks `before` it.
/// `owner` is the index of the workspace that they are about.
void add_new_findings(Report& report, const Report& before, Report after, std::size_t owner);

}  // namespace benchaudit::engine
