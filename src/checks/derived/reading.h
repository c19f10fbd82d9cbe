// The ways in which a claim could have been computed, found from names and structure alone.
#pragma once

#include <cstdint>
#include <vector>

#include "checks/derived/formula.h"
#include "checks/derived/scope.h"

namespace benchaudit::derived {

/// How sure the names make a binding, before any value is looked at.
enum class Strength : std::uint8_t { doubtful, likely, certain };

/// The object from which an operand's route starts.
enum class Anchor : std::uint8_t {
  owner,
  first_baseline,     ///< The first baseline row of the owner's table.
  matching_baseline,  ///< The baseline row that shares most settings with the owner.
  latest_baseline,    ///< The last baseline row up to the owner.
};

struct Operand {
  Route route;
  Anchor anchor = Anchor::owner;
  double scale = 1;  ///< Into the unit of the other operand.
};

/// One formula over a pair of operands.
struct Variant {
  Formula formula;
  bool swapped = false;
  /// For operands that are samples: the statistic taken of each, or with `paired` of the formula's results.
  Statistic statistic = Statistic::none;
  bool paired = false;
};

inline constexpr int k_distance_of_unexplained_word = 16;

/// Two operands, and the honest ways to combine them. The most usual comes first.
struct Reading {
  Operand b, c;  ///< In a comparison `b` is the baseline, where the names tell.
  std::vector<Variant> variants;
  Strength strength = Strength::doubtful;
  int distance = 0;  ///< Orders readings of one strength: the smaller, the closer the names.
  bool compares = false;
  bool of_summaries = false;  ///< The operands are statistics of samples.
  bool of_lists = false;
  bool is_sole = false;    ///< Of a rate or a share: no other value beside it could be an operand instead.
  bool has_sense = false;  ///< The keys tell whether more is better, so like rows must agree in direction.
};

/// Speedups, ratios, changes and differences.
void add_comparisons(const Scope& scope, std::vector<Reading>& readings);
/// The same, against another row of the owner's table.
void add_row_comparisons(const Scope& scope, bool labelled, std::vector<Reading>& readings);
/// Rates and times per item.
void add_rates(const Scope& scope, std::vector<Reading>& readings);
void add_shares(const Scope& scope, std::vector<Reading>& readings);

/// The unit's scale, and that of the binary unit which receipts write the same way. They may be equal.
std::array<double, 2> size_scales(double scale);

}  // namespace benchaudit::derived
