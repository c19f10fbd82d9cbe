// Turns the judge's verdicts into claims and findings, one finding for each cause.
#pragma once

#include <string>
#include <vector>

#include "relations/excuses.h"

namespace benchaudit::relations {

struct Break {
  const Trial* trial;
  Cell cell;
  Severity severity;
  Support support;
  const Excuse* excuse;
};

/// "median(samples_ms)".
std::string formula_text(const Trial& trial);
void report_breaks(Search& search, std::vector<Break> breaks);

}  // namespace benchaudit::relations
