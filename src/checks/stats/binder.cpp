#include "checks/stats/binder.h"

#include <algorithm>

namespace benchaudit::stats {
namespace {

constexpr float k_most_family_bits = 32;
constexpr float k_miss_penalty = 4;

bool is_guess(Variation variation) {
  return variation >= Variation::without_first;
}

float prior_bits(const Option& option) {
  const Candidate& candidate = option.candidate;
  const float by_name = candidate.confidence == Confidence::certain  ? 24
                        : candidate.confidence == Confidence::likely ? 14
                                                                     : static_cast<float>(candidate.likeness);
  if (option.variation == Variation::without_counted_warmups) return by_name + 1;
  return by_name - (is_guess(option.variation) ? 10.0F : option.variation == Variation::plain ? 0.0F : 1.0F);
}

void count_match(Tally& tally, const Block& block, const Option& option, std::size_t claim) {
  const Match& match = option.matches[claim];
  tally.bits += match.bits;
  if (!match) ++tally.misses;
  if (match && option.samples.can_show(block.claims[claim].statistic)) ++tally.hits;
}

std::uint64_t twin_key(const Block& block, const Option& option, const Stated& stated) {
  return combine(combine(block.family, option.recipe()),
                 combine(static_cast<std::uint64_t>(stated.statistic),
                         static_cast<std::uint64_t>(stated.fraction * 1e6)));
}

std::uint64_t cousin_key(const Option& option, Statistic statistic) {
  return combine(combine(option.row_set(), 1), static_cast<std::uint64_t>(statistic));
}

std::uint64_t samples_key(const Option& option) {
  const std::vector<Value>& values = option.samples.values();
  return values.empty() ? 0 : combine(combine(values.front().id(), values.back().id()), values.size());
}

}  // namespace

Bindings::Bindings(const Receipt& receipt, const std::vector<Block>& blocks, const Declarations& declarations)
    : blocks_(blocks), chosen_(blocks.size()), searcher_(receipt, declarations) {
  std::vector<std::pair<std::size_t, std::vector<Option>>> contested;
  std::vector<Option> options;
  std::unordered_map<std::uint64_t, Tally> families;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    options.clear();
    searcher_.find_options(blocks[b], options);
    ++family_sizes_[blocks[b].family];
    for (const Option& option : options) {
      Tally& tally = families[combine(blocks[b].family, option.recipe())];
      const bool fits = 2 * option.hits() > option.misses(blocks[b]);
      ++(fits ? tally.hits : tally.misses);
      if (fits) tally.bits += option.bits();
    }
    const bool plain =
        options.size() == 1 && options[0].candidate.confidence != Confidence::doubtful &&
        options[0].variation == Variation::plain &&
        (options[0].candidate.summarises == Statistic::none || options[0].candidate.distance == 0);
    if (plain) {
      chosen_[b] = std::make_unique<Option>(std::move(options[0]));
    } else if (!options.empty()) {
      contested.emplace_back(b, std::move(options));
      options = {};
    }
  }
  for (auto& [block, rivals] : contested) choose(block, rivals, families);
  count_support();
}

void Bindings::choose(std::size_t b, std::vector<Option>& options,
                      const std::unordered_map<std::uint64_t, Tally>& families) {
  const Block& block = blocks_[b];
  Option* best = nullptr;
  float best_score = 0;
  for (Option& option : options) {
    const Tally& family = families.at(combine(block.family, option.recipe()));
    const float own = option.bits();
    const bool usual = 2 * family.hits >= family_sizes_.at(block.family);
    const float others =
        family.hits >= family.misses ? std::clamp(family.bits - own, 0.0F, k_most_family_bits) : 0;
    const float evidence = own + others - k_miss_penalty * static_cast<float>(option.misses(block));
    const bool needs_evidence =
        option.candidate.confidence == Confidence::doubtful || is_guess(option.variation);
    const bool related = option.candidate.likeness >= Likeness::contained;
    const float needed =
        option.variation == Variation::rescaled && option.candidate.confidence == Confidence::certain ? 4
        : related ? k_convincing_bits / 2 + 2
                  : k_convincing_bits;
    if (needs_evidence && evidence < needed) continue;
    if (option.variation == Variation::rescaled) {
      // A row does not change its unit while its like rows keep theirs.
      const auto plain = families.find(combine(block.family, option.recipe(Variation::plain)));
      if (plain != families.end() && plain->second.hits >= family.hits) continue;
    }
    const bool drops_samples = is_guess(option.variation) && option.variation != Variation::rescaled;
    if (drops_samples && !option.explains_much && family.hits < 2) continue;
    // One value that fits in a few rows of many is a copy of some sample, or a chance.
    const bool unsure =
        needs_evidence || (option.candidate.summarises != Statistic::none && option.candidate.distance > 0);
    if (unsure && !usual && option.hits() < 2 &&
        (option.candidate.likeness < Likeness::equivalent || is_guess(option.variation) ||
         option.candidate.summarises != Statistic::none))
      continue;
    const float score = prior_bits(option) + evidence;
    if (best == nullptr || score > best_score) {
      best = &option;
      best_score = score;
    }
  }
  if (best != nullptr) chosen_[b] = std::make_unique<Option>(std::move(*best));
  options = {};
}

void Bindings::count_support() {
  const bool all_fit = std::all_of(chosen_.begin(), chosen_.end(), [](const std::unique_ptr<Option>& option) {
    return option == nullptr || option->hits() == option->matches.size();
  });
  if (all_fit) return;
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    if (chosen_[b] == nullptr) continue;
    const Option& option = *chosen_[b];
    if (option.fits(blocks_[b]) && !blocks_[b].first().tentative) takers_.emplace(samples_key(option), b);
    for (std::size_t c = 0; c < option.matches.size(); ++c) {
      const Stated& stated = blocks_[b].claims[c];
      count_match(tallies_[twin_key(blocks_[b], option, stated)], blocks_[b], option, c);
      count_match(tallies_[cousin_key(option, stated.statistic)], blocks_[b], option, c);
      if (!stated.tentative || option.matches[c])
        count_match(tallies_[cousin_key(option, Statistic::none)], blocks_[b], option, c);
    }
  }
}

Support Bindings::support(std::size_t b, std::size_t claim) const {
  const Block& block = blocks_[b];
  const Option& option = *chosen_[b];
  const Stated& stated = block.claims[claim];
  Support support{.twins = tallies_.at(twin_key(block, option, stated)),
                  .cousins = tallies_.at(cousin_key(option, stated.statistic))};
  if (const auto rows = tallies_.find(cousin_key(option, Statistic::none)); rows != tallies_.end())
    support.rows = rows->second;
  --support.twins.misses;
  --support.cousins.misses;
  if (!stated.tentative) --support.rows.misses;
  for (std::size_t c = 0; c < block.claims.size(); ++c) {
    if (c != claim && (option.matches[c] || !block.claims[c].tentative))
      count_match(support.block, block, option, c);
  }
  return support;
}

bool Bindings::is_taken(std::size_t b) const {
  const auto taker = takers_.find(samples_key(*chosen_[b]));
  if (taker == takers_.end() || taker->second == b || chosen_[b]->hits() > 0) return false;
  // A second block of the same quantity, such as `percentiles` beside `median`, has as much right to them.
  return chosen_[taker->second]->candidate.likeness > chosen_[b]->candidate.likeness;
}

}  // namespace benchaudit::stats
