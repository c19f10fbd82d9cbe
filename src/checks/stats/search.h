// Finds each block's options, within a budget of work that grows with the receipt.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "checks/stats/options.h"

namespace benchaudit::stats {

/// Evidence is counted in bits: a match of 16 bits comes by chance once in 65,000 tries.
inline constexpr float k_convincing_bits = 16;

class Searcher {
 public:
  Searcher(const Receipt& receipt, const Declarations& declarations);

  /// Fills the empty `options`.
  void find_options(const Block& block, std::vector<Option>& options);

 private:
  struct Experience {
    std::optional<Candidate> list;  ///< The list or column beside a like block that fitted it.
    std::size_t fruitful = 0;
    std::size_t fruitless = 0;
  };

  bool try_as_before(const Block& block, const Experience& past, std::vector<Option>& options);
  bool try_beside(const Block& block, Experience& past, std::vector<Option>& options) const;
  bool try_candidate(const Block& block, Candidate candidate, std::vector<Option>& options);

  CandidateFinder finder_;
  OptionMaker maker_;
  std::unordered_map<std::uint64_t, Experience> experience_;
  std::size_t budget_;
  std::size_t spent_ = 0;
};

}  // namespace benchaudit::stats
