// One writer for each format.
#pragma once

#include "report/output.h"

namespace benchaudit::report {

/// Of the JSON report. Keys may be added without changing it.
inline constexpr int k_schema_version = 1;

void write_text(const Report& report, const RenderOptions& options, Output& out);
void write_json(const Report& report, Output& out);
void write_sarif(const Report& report, Output& out);
void write_github(const Report& report, Output& out);
void write_junit(const Report& report, Severity fail_on, Output& out);
void write_markdown(const Report& report, Output& out);
void write_html(const Report& report, Output& out);

}  // namespace benchaudit::report
