// Chooses the samples of each block: names and structure first, then the agreement of values as support.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "checks/stats/search.h"

namespace benchaudit::stats {

/// How often a way of binding fitted and failed.
struct Tally {
  std::size_t hits = 0;  ///< Only on samples that vary, where a fit tells one statistic from another.
  std::size_t misses = 0;
  float bits = 0;
};

struct Support {
  Tally block;    ///< The other statistics of the block.
  Tally twins;    ///< The same statistic of like blocks, bound in the same way.
  Tally cousins;  ///< The same statistic of other columns of the same rows.
  Tally rows;     ///< Any statistic of other columns of the same rows.
};

class Bindings {
 public:
  Bindings(const Receipt& receipt, const std::vector<Block>& blocks, const Declarations& declarations);

  /// Null if nothing within reach is believably the block's samples.
  Option* chosen(std::size_t block) { return chosen_[block].get(); }
  /// Frees the block's option, after which only `chosen` may be asked of it.
  void release(std::size_t block) { chosen_[block].reset(); }
  /// For a claim that does not fit its block's chosen samples.
  Support support(std::size_t block, std::size_t claim) const;
  /// Whether another quantity's statistics all fit the same samples, which are then not this block's.
  bool is_taken(std::size_t block) const;

 private:
  void choose(std::size_t block, std::vector<Option>& options,
              const std::unordered_map<std::uint64_t, Tally>& families);
  void count_support();

  const std::vector<Block>& blocks_;
  std::vector<std::unique_ptr<Option>> chosen_;
  Searcher searcher_;  ///< Owns the indexes that the options point into.
  std::unordered_map<std::uint64_t, Tally> tallies_;
  std::unordered_map<std::uint64_t, std::size_t> takers_;
  std::unordered_map<std::uint64_t, std::size_t> family_sizes_;
};

}  // namespace benchaudit::stats
