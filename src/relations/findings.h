// Turns the judge's verdicts into claims and findings, one finding for each cause.
#pragma once

#include <optional>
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

/// `median(runs[].ms where arm is "fast")` for one value, and `where arm is its own` for all.
std::string formula_text(Search& search, const Trial& trial, std::optional<Cell> cell = {});
void report_breaks(Search& search, std::vector<Break> breaks);

}  // namespace benchaudit::relations
