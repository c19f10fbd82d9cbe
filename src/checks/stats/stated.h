// Finds the statistics that a receipt states, and gathers those of one quantity into a block.
#pragma once

#include <cstdint>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit::stats {

struct Stated {
  Value value;
  Value named;  ///< The member whose key names the statistic: the value itself, or an object above it.
  Statistic statistic = Statistic::none;
  /// The word often means something else ("total_time", a lone "max_tokens"), so it is a claim only if it
  /// fits.
  bool tentative = false;
  bool adds_counts = false;  ///< A sum of whole things, which no rounding has touched.
  double fraction = 0;
  Unit unit;
};

struct Block {
  Value owner;  ///< The object that holds the statistics' keys.
  std::vector<Stated> claims;
  Unit unit;
  std::uint64_t quantity = 0;  ///< Equal for blocks that name the same thing within their owners.
  std::uint64_t family = 0;    ///< Equal for like blocks in like objects: the same code wrote them.
  bool is_limit = false;       ///< Named as, or found among, targets and settings.
  bool is_warm = false;        ///< Named as being of the runs after the first.

  const Stated& first() const { return claims.front(); }
  const Stated* find(Statistic statistic) const;
};

/// In source order of their owners.
std::vector<Block> find_blocks(const Receipt& receipt);

}  // namespace benchaudit::stats
