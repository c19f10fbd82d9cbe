// The two arms of a comparison, by their names.
#pragma once

#include "claims/receipt.h"

namespace benchaudit::suspicious {

/// Whether two keys differ only in that the first names the baseline and the second the candidate, as
/// "before_ms" and "after_ms" do.
bool are_twin_keys(const Receipt& receipt, const Name& baseline, const Name& candidate);
/// The candidate's member beside this member of the baseline; missing if there is none.
Value candidate_twin(const Receipt& receipt, Value baseline);

}  // namespace benchaudit::suspicious
