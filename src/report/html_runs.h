// The body of the HTML report: a tree of folders, runs, receipts and findings.
#pragma once

#include <string>
#include <vector>

#include "report/output.h"

namespace benchaudit::report {

/// Escaped, with what stands between backticks set as code.
std::string html_prose(std::string_view text);
void write_claims_bar(const ClaimCounts& claims, Output& out);
/// `runs` are those of `runs_of`. A folder stands where its worst run would.
void write_html_runs(const Report& report, const std::vector<RunReport>& runs, Output& out);

}  // namespace benchaudit::report
