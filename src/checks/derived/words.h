// The lists of rules/vocabulary/derived.toml.
#pragma once

#include "claims/vocabulary.h"

namespace benchaudit::derived {

inline const WordList k_speedup_words("derived.speedup");
inline const WordList k_ratio_words("derived.ratio");
inline const WordList k_change_words("derived.change");
inline const WordList k_share_words("derived.share");
inline const WordList k_throughput_words("derived.throughput");
inline const WordList k_per_words("derived.per");
inline const WordList k_versus_words("derived.versus");
inline const WordList k_ratio_hints("derived.ratio_hint");
inline const WordList k_idle_words("derived.filler");
inline const WordList k_not_a_result("derived.not_a_result");
inline const WordList k_paired_words("derived.paired");
inline const WordList k_baseline_words("derived.baseline");
inline const WordList k_candidate_words("derived.candidate");
inline const WordList k_memory_words("derived.memory");
inline const WordList k_good_words("derived.good");
inline const WordList k_bad_words("derived.bad");
inline const WordList k_hit_words("derived.hit");
inline const WordList k_miss_words("derived.miss");
inline const WordList k_token_words("derived.tokens");
inline const WordList k_request_words("derived.requests");
inline const WordList k_frame_words("derived.frames");
inline const WordList k_whole_words("derived.whole");
inline const WordList k_elapsed_words("derived.elapsed");
inline const WordList k_aggregate_words("derived.aggregate");
inline const WordList k_vague_words("derived.vague");
inline const WordList k_count_words("derived.count");
inline const WordList k_efficiency_words("derived.efficiency");
inline const WordList k_worker_words("derived.workers");
inline const WordList k_warm_up_words("stats.warmup");
inline const WordList k_time_words("unit.duration");

}  // namespace benchaudit::derived
