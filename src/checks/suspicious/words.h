// The lists of rules/vocabulary/suspicious.toml.
#pragma once

#include "claims/vocabulary.h"

namespace benchaudit::suspicious::words {

inline const WordList k_not_timing("suspicious.not_timing");
inline const WordList k_distribution("suspicious.distribution");
inline const WordList k_effort("suspicious.effort");
inline const WordList k_solved_rate("suspicious.solved_rate");
inline const WordList k_profiled("suspicious.profiled");
inline const WordList k_per_item("suspicious.per_item");
inline const WordList k_incidental("suspicious.incidental");
inline const WordList k_shared("suspicious.shared");
inline const WordList k_repetitions("suspicious.repetitions");
inline const WordList k_inner_count("suspicious.inner_count");
inline const WordList k_trimming("suspicious.trimming");
inline const WordList k_baseline("suspicious.baseline");
inline const WordList k_candidate("suspicious.candidate");
inline const WordList k_control("suspicious.control");
inline const WordList k_ratio("suspicious.ratio");
inline const WordList k_precision("suspicious.precision");
inline const WordList k_arm_setting("suspicious.arm_setting");
inline const WordList k_environment("suspicious.environment");
inline const WordList k_machine("suspicious.machine");
inline const WordList k_commit("suspicious.commit");
inline const WordList k_date("suspicious.date");
inline const WordList k_build("suspicious.build");
inline const WordList k_scaling("suspicious.scaling");
inline const WordList k_load("suspicious.load");
inline const WordList k_cores("suspicious.cores");
inline const WordList k_loss("suspicious.loss");
inline const WordList k_not_training("suspicious.not_training");
inline const WordList k_workload("suspicious.workload");
inline const WordList k_error("suspicious.error");
inline const WordList k_tolerance("suspicious.tolerance");
inline const WordList k_output("suspicious.output");
inline const WordList k_shape("suspicious.shape");
inline const WordList k_problem_size("suspicious.problem_size");
inline const WordList k_bytes_moved("suspicious.bytes_moved");
inline const WordList k_flop_count("suspicious.flop_count");
inline const WordList k_task_id("suspicious.task_id");
inline const WordList k_pass_rate("suspicious.pass_rate");

}  // namespace benchaudit::suspicious::words
