#pragma once

#include <vector>

#include "checks/provenance/recorded_commits.h"

namespace benchaudit::provenance {

/// Reports the rows of one table that were measured at another commit than the rest.
void report_mixed_commits(Receipt& receipt, const std::vector<RecordedCommit>& commits);

}  // namespace benchaudit::provenance
