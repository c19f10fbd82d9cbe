// Tells a verdict from a failed run. A wrong answer or a missed target is a measurement: the case ran, and
// was judged. Only a case that gave no result has been lost.
#pragma once

#include "checks/failure/outcomes.h"

namespace benchaudit::failure {

bool is_verdict(const Receipt& receipt, const Outcome& outcome);
/// As `failed_constraints` is.
bool lists_verdicts(const Receipt& receipt, const FailureList& list);
/// As `failed` is beside `passed`.
bool counts_verdicts(const Receipt& receipt, Value counter);

/// Whether the record holds a question, or the answer to one.
bool is_task(const Receipt& receipt, Value record);
/// Whether the record is one answer of an evaluation, whose score counts the wrong ones.
bool is_scored(const Receipt& receipt, Value record);
/// Whether the value's record, or one around it, says `passed: false`.
bool is_judged_failed(const Receipt& receipt, Value value);
/// What the record says of why it failed; empty if nothing.
std::string_view reason_of(const Receipt& receipt, Value record);

/// Whether a reason shows a crash, or a fault of the harness or the machine, and so says nothing of the case.
bool is_accident(std::string_view reason);
/// A statistic, rate, score or time of the row or of a block in it; missing if there is none.
Value result_of(const Receipt& receipt, Value row, bool with_single_times = true);

}  // namespace benchaudit::failure
