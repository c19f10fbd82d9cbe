// The parts of the `stats` rules.
#pragma once

#include <vector>

#include "relations/candidates.h"

namespace benchaudit::stats {

using model::Cell;
using model::Place;
using relations::Search;

/// The statistics that one object states of one quantity, such as `load_min_ms` and `load_median_ms`.
using Block = std::vector<const Place*>;

/// Equal for the places of one block.
model::Hash block_id(const Place& statistic);
std::vector<Block> find_blocks(const Search& search);
/// Whether the value is a statistic for sure. A lone `max_tokens` or `total_ms` may be a cap or a wall time.
bool is_surely_a_statistic(const Place& claim, const Block& block);

const Rule& rule_of(Statistic statistic);
const Rule& interval_rule();

void propose_statistics(Search& search, const Block& block);
void propose_ends_of_lists(Search& search, const Place& claim);
void propose_intervals(Search& search);

void check_order(Search& search, const Block& block);
void check_empty_samples(Search& search, const Block& block);
void check_times(Search& search);
void note_conventions(Search& search);
void record_facts(Search& search, const std::vector<Block>& blocks);

constexpr bool is_extreme(Statistic statistic) {
  return statistic == Statistic::minimum || statistic == Statistic::maximum;
}

}  // namespace benchaudit::stats
