// The one notion of support, and the judge's table.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "claims/settings.h"
#include "relations/relation.h"

namespace benchaudit::relations {

/// More agreement than this shows nothing new. It is then the names that tell two readings apart.
inline constexpr float k_bits_that_settle_it = 64;

/// How a relation fares for values other than the one that is judged.
struct Support {
  int holds = 0;
  int breaks = 0;
  float bits = 0;  ///< Of agreement, summed over the different values that it holds for.

  /// What the values are. Counts of `rows` have far fewer readings than others.
  enum class Of : std::uint8_t { measurements, flags, counts, rows } of = Of::measurements;
  bool has_kin = false;  ///< Some of the values are of other fields.

  /// One stray is a fault. Two or more that are over a fifth show that the relation is not the one meant.
  bool breaks_often() const { return breaks >= 2 && 4 * breaks > holds; }

  Support operator+(const Support& other) const {
    return {holds + other.holds, breaks + other.breaks, bits + other.bits};
  }
  /// Without that many of the values that hold.
  Support less(int used) const {
    return holds <= used ? Support{0, breaks, 0}
                         : Support{holds - used, breaks,
                                   bits * static_cast<float>(holds - used) / static_cast<float>(holds)};
  }
  Support operator-(const Support& other) const {
    return {holds - other.holds, breaks - other.breaks, bits - other.bits};
  }
};

/// The values whose support counts for a row. Only the first takes kin.
enum class Admits : std::uint8_t { any, like_values, counts_of_rows };

/// A row of the judge's table: with names that fit so well, and so much support, a relation binds.
struct Standing {
  std::string_view name;
  Fit fit;
  int least_holds;
  float least_bits;
  int holds_for_a_break;  ///< Of other values. 0 if breaks do not count against it.
  Severity of_a_break;
  float least_bits_each = 0;
  Admits admits = Admits::any;
};

/// The first row that applies; null if the relation does not bind.
const Standing* standing_of(Fit fit, const Support& support, const Settings& settings);
/// The bits with which a reading of that fit explains one value well enough to clear it of another reading.
float bits_to_explain(Fit fit);

}  // namespace benchaudit::relations
