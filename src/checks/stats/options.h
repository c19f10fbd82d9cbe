// Tries a candidate's samples against a block: as they stand, and without the rows that harnesses leave out.
#pragma once

#include <cstdint>
#include <vector>

#include "checks/stats/candidates.h"
#include "checks/stats/declared.h"
#include "checks/stats/recompute.h"

namespace benchaudit::stats {

enum class Variation : std::uint8_t {
  plain,                    ///< Without rows marked as warm-ups.
  without_counted_warmups,  ///< The declared counts, or a name such as "warm_p50", show them in the list.
  with_warmups,
  without_failures,
  without_declared_warmups,
  without_placeholders,
  // The receipt gives no sign of the rest, so they take more evidence.
  without_first,
  without_extremes,
  without_outliers,
  rescaled,
};

struct Option {
  Candidate candidate;
  Variation variation = Variation::plain;
  Samples samples;
  std::size_t skipped = 0;
  double factor = 1;           ///< Applied to the samples, beyond the conversion of units.
  std::vector<Match> matches;  ///< One for each claim of the block.
  /// For a variation: it explains several statistics that the plain samples do not, or one to many digits.
  bool explains_much = false;

  std::uint64_t recipe(Variation as) const {
    return combine(candidate.recipe, static_cast<std::uint64_t>(as));
  }
  std::uint64_t recipe() const { return recipe(variation); }
  std::uint64_t row_set() const { return combine(candidate.row_set, static_cast<std::uint64_t>(variation)); }
  /// From the samples to the unit of the claim.
  double scale(const Block& block, const Stated& stated) const;
  float bits() const;
  /// The claims that do not fit, tentative ones apart.
  std::size_t misses(const Block& block) const;
  bool fits(const Block& block) const { return misses(block) == 0 && hits() > 0; }
  std::size_t hits() const;
};

class OptionMaker {
 public:
  OptionMaker(const Receipt& receipt, const Declarations& declarations);

  Option plain(const Block& block, Candidate candidate) const;
  /// Appends the variations that fit some claim.
  void vary(const Block& block, Option& plain, std::vector<Option>& options) const;

 private:
  std::vector<Value> gather(const Candidate& candidate, Variation variation) const;
  std::size_t declared_warmups(const Block& block, std::size_t samples, bool& by_count) const;
  std::vector<double> other_factors(const Block& block, const Option& plain) const;

  const Receipt& receipt_;
  const Declarations& declarations_;
  std::vector<NodeId> failed_rows_;  ///< Sorted.
};

}  // namespace benchaudit::stats
