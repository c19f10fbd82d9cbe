#pragma once

#include "report/output.h"

namespace benchaudit::report {

/// An SVG of the finding's samples in run order, with the stated and the computed value as lines where they
/// are on the samples' scale. Writes nothing for fewer than two finite samples.
void write_plot(const Finding& finding, Output& out);

}  // namespace benchaudit::report
