// One writer for each format.
#pragma once

#include "report/output.h"

namespace benchaudit::report {

/// Of the JSON report. Keys may be added without changing it.
inline constexpr int k_schema_version = 1;

void write_text(const Report& report, bool colour, Output& out);
void write_json(const Report& report, Output& out);

}  // namespace benchaudit::report
