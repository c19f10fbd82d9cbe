// Proposes samples for a block of statistics, by names and structure alone.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "checks/stats/pools.h"
#include "checks/stats/stated.h"
#include "checks/stats/words.h"

namespace benchaudit::stats {

enum class Confidence : std::uint8_t { doubtful, likely, certain };

struct Candidate {
  Value container;
  std::string_view file;  ///< Empty for the receipt itself.
  RowIndex* index = nullptr;
  const Column* column = nullptr;
  Selection selection;
  Unit unit;
  Likeness likeness = Likeness::unrelated;
  std::size_t shared_words = 0;
  Confidence confidence = Confidence::doubtful;
  /// The values are themselves medians or means of groups, and a pooled statistic need not follow from them.
  Statistic summarises = Statistic::none;
  int distance = 0;           ///< Steps through the tree from the block.
  std::uint64_t recipe = 0;   ///< Equal where like blocks take their samples in the same way.
  std::uint64_t row_set = 0;  ///< The recipe without its column.
};

class CandidateFinder {
 public:
  explicit CandidateFinder(const Receipt& receipt)
      : receipt_(receipt), has_numbered_keys_(has_numbered_keys(receipt)) {}

  /// The lists of numbers in the block's own object. They need no index, and nearly always suffice.
  std::vector<Candidate> beside(const Block& block) const;
  /// What `like`, a list or a whole column in another block's own object, would be in this block's.
  std::optional<Candidate> in_same_place(const Block& block, const Candidate& like);
  /// Those beside it, and every other list and column within reach; the best named first.
  std::vector<Candidate> all(const Block& block);

 private:
  const Receipt& receipt_;
  bool has_numbered_keys_;
  std::optional<Pools> pools_;
};

}  // namespace benchaudit::stats
