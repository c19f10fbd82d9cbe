// The word lists that the model and the proposers read. Each is explained in rules/vocabulary/.
#pragma once

#include "claims/vocabulary.h"

namespace benchaudit::words {

inline const WordList k_limit("role.limit");
inline const WordList k_limit_ending("role.limit_endings");
inline const WordList k_settings("role.settings");
inline const WordList k_run("role.run");
inline const WordList k_capped("role.capped");
inline const WordList k_index("role.index");
inline const WordList k_clock("role.clock");
inline const WordList k_repetition("role.repetition");
inline const WordList k_name("role.name");
inline const WordList k_aggregate("role.aggregate");
inline const WordList k_warmup("role.warmup");
inline const WordList k_after_warmup("role.after_warmup");
inline const WordList k_method("role.method");
inline const WordList k_first_run("role.first_run");
inline const WordList k_shortened("role.shortened");
inline const WordList k_excerpt("role.excerpt");
inline const WordList k_steps("role.steps");
inline const WordList k_seeds("role.seeds");
inline const WordList k_left_out("role.left_out");
inline const WordList k_retry("role.retry");
inline const WordList k_repeated_runs("role.repeated_runs");
inline const WordList k_negation("role.negation");
inline const WordList k_samples("role.samples");
inline const WordList k_any_list("role.any_list");
inline const WordList k_not_samples("role.not_samples");
inline const WordList k_absolute("derived.absolute");
inline const WordList k_score("derived.score");
inline const WordList k_percentile_map("role.percentile_map");
inline const WordList k_unit("role.unit");
inline const WordList k_repetitions("role.repetitions");
inline const WordList k_inner_loop("role.inner_loop");
inline const WordList k_counting("role.counting");
inline const WordList k_workers("role.workers");
inline const WordList k_baseline("role.baseline");
inline const WordList k_candidate("role.candidate");
inline const WordList k_interval("role.interval");
inline const WordList k_low_end("role.low_end");
inline const WordList k_high_end("role.high_end");

inline const WordList k_raw_files("wording.raw_files");

inline const WordList k_speedup("derived.speedup");
inline const WordList k_ratio("derived.ratio");
inline const WordList k_ratio_hint("derived.ratio_hint");
inline const WordList k_change("derived.change");
inline const WordList k_change_hint("derived.change_hint");
inline const WordList k_difference("derived.difference");
inline const WordList k_share("derived.share");
inline const WordList k_throughput("derived.throughput");
inline const WordList k_time_of_one_item("derived.time_of_one_item");
inline const WordList k_per("derived.per");
inline const WordList k_thousandths("derived.thousandths");
inline const WordList k_first_part("derived.first_part");
inline const WordList k_second_part("derived.second_part");
inline const WordList k_correct("derived.correct");
inline const WordList k_first("derived.first");
inline const WordList k_last("derived.last");
inline const WordList k_least("derived.least");
inline const WordList k_greatest("derived.greatest");

inline const WordList k_failed("failure.failed");
inline const WordList k_errored("failure.errored");
inline const WordList k_timed_out("failure.timed_out");
inline const WordList k_skipped("failure.skipped");
inline const WordList k_succeeded("failure.succeeded");
inline const WordList k_passed("failure.passed");
inline const WordList k_finished("failure.finished");
inline const WordList k_bad_status("failure.bad_status");
inline const WordList k_status("failure.status");
inline const WordList k_exit_code("failure.exit_code");
inline const WordList k_case("failure.case");

}  // namespace benchaudit::words
