// The lists of rules/vocabulary/failure.toml.
#pragma once

#include "claims/vocabulary.h"

namespace benchaudit::failure::words {

inline const WordList k_failed("failure.failed");
inline const WordList k_errored("failure.errored");
inline const WordList k_timed_out("failure.timed_out");
inline const WordList k_skipped("failure.skipped");
inline const WordList k_succeeded("failure.succeeded");
inline const WordList k_passed("failure.passed");
inline const WordList k_finished("failure.finished");
inline const WordList k_bad_status("failure.bad_status");
inline const WordList k_wrong_answer("failure.wrong_answer");
inline const WordList k_correctness("failure.correctness");
inline const WordList k_answer("failure.answer");
inline const WordList k_grade("failure.grade");
inline const WordList k_meant_to_fail("failure.meant_to_fail");
inline const WordList k_status("failure.status");
inline const WordList k_exit_code("failure.exit_code");
inline const WordList k_error_text("failure.error_text");
inline const WordList k_not_outcome("failure.not_outcome");
inline const WordList k_expectation("failure.expectation");
inline const WordList k_setting("failure.setting");
inline const WordList k_service("failure.service");
inline const WordList k_gate("failure.gate");
inline const WordList k_counting("failure.counting");
inline const WordList k_case("failure.case");
inline const WordList k_repetition("failure.repetition");
inline const WordList k_summary("failure.summary");
inline const WordList k_plan("failure.plan");
inline const WordList k_selection("failure.selection");
inline const WordList k_results("failure.results");
inline const WordList k_score("failure.score");
inline const WordList k_overhead("failure.overhead");

}  // namespace benchaudit::failure::words
