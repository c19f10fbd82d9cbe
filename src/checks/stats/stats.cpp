#include "checks/stats/stats.h"

#include <algorithm>
#include <unordered_map>

#include "checks/stats/parts.h"
#include "model/words.h"

namespace benchaudit::stats {

model::Hash block_id(const Place& statistic) {
  model::Hash terms = 0;
  for (const Place* key = &statistic; key != statistic.statistic_at->parent; key = key->parent) {
    for (const Term& term : key->name->terms) terms += term.stem;
    if (key != statistic.statistic_at) terms += key->name->statistic_term.stem;
  }
  // Percentiles may have an object of their own.
  const Place* owner = statistic.statistic_at->parent;
  if (owner->name->is(words::k_percentile_map)) return model::mixed(owner->parent->id, 0);
  return model::mixed(owner->id, terms);
}

std::vector<Block> find_blocks(const Search& search) {
  std::vector<Block> blocks;
  std::unordered_map<model::Hash, std::size_t> by_id;
  for (const Place* claim : search.claims()) {
    if (claim->statistic == Statistic::none || claim->role != model::Role::result ||
        claim->titled->parent == nullptr)
      continue;
    const auto [entry, added] = by_id.try_emplace(block_id(*claim), blocks.size());
    if (added) blocks.emplace_back();
    blocks[entry->second].push_back(claim);
  }
  return blocks;
}

bool is_surely_a_statistic(const Place& claim, const Block& block) {
  const auto is_vague = [](const Place* place) {
    return place->statistic == Statistic::sum || place->statistic == Statistic::range;
  };
  // "q1" to "q4" may be four questions, and "var" or "sd" the name of anything.
  if (is_vague(&claim) ||
      (claim.title().words.size() == 1 && claim.key.size() == 2 && claim.key[0] == 'q' && block.size() < 3))
    return false;
  if (!is_extreme(claim.statistic)) return true;
  return std::ranges::any_of(block,
                             [&](const Place* other) { return other != &claim && !is_vague(other); }) &&
         !claim.title().ends_with(words::k_capped);
}

void propose(Search& search) {
  if (search.receipt.covered("stats")) return;
  for (const Block& block : find_blocks(search)) propose_statistics(search, block);
  for (const Place* claim : search.claims()) propose_ends_of_lists(search, *claim);
  propose_intervals(search);
}

void review(Search& search) {
  if (search.receipt.covered("stats")) return;
  const std::vector<Block> blocks = find_blocks(search);
  for (const Block& block : blocks) {
    check_order(search, block);
    check_empty_samples(search, block);
  }
  note_conventions(search);
  record_facts(search, blocks);
  check_times(search);
}

}  // namespace benchaudit::stats
