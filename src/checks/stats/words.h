// The vocabulary of the stats rules, and sets of words that say what is measured.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit::stats {

inline const WordList k_sample_words("stats.samples");
inline const WordList k_not_sample_words("stats.not_samples");
inline const WordList k_warmup_words("stats.warmup");
inline const WordList k_after_warmup_words("stats.after_warmup");
inline const WordList k_limit_words("stats.limits");
inline const WordList k_capped_words("stats.capped");
inline const WordList k_ratio_words("stats.ratios");
inline const WordList k_interval_words("stats.interval");
inline const WordList k_interval_low_words("stats.interval_low");
inline const WordList k_interval_high_words("stats.interval_high");

/// Sorted and without repeats. The text belongs to the receipt's names.
using Words = std::vector<std::string_view>;

void insert_word(Words& words, std::string_view word);
/// Adds what `name` says of the quantity. A key that is not read as a statistic keeps its "max" or "total".
void add_words(const Receipt& receipt, const Name& name, bool is_statistic, Words& words);

/// How closely two names agree, from least to most.
enum class Likeness : std::uint8_t { unrelated, overlapping, contained, equivalent, same };

Likeness compare_words(const Receipt& receipt, const Words& claim, const Words& samples);

constexpr bool is_separator(char c) {
  return c == '-' || c == '_' || c == ' ';
}

/// Equal for a key and a cell that spell one label, whatever the case and separators.
std::uint64_t label_hash(std::string_view text);
/// 0 for a value that cannot be a label.
std::uint64_t label_hash(Value value);

constexpr std::uint64_t combine(std::uint64_t hash, std::uint64_t part) {
  return ((hash ^ (hash >> 31U)) + part + 1) * 0x9E3779B97F4A7C15;
}

/// The nearest keys above a value, for messages: "latency.samples".
std::string path_label(Value value);

}  // namespace benchaudit::stats
