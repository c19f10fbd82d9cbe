// A source that was changed after the run that pins it.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::provenance {

void report_stale(Receipt& receipt, const Pin& pin, Detail detail);
/// Under `--changed`, where a stale receipt is about to be merged and can still be measured again.
void warn_of_stale_sources(Receipt& receipt, const Source& merge_base);

}  // namespace benchaudit::provenance
