// What a key says about how its value was computed.
#pragma once

#include <cstdint>

#include "claims/receipt.h"

namespace benchaudit::derived {

enum class Role : std::uint8_t {
  none,
  speedup,
  ratio,         ///< Of two arms, or of a part to its whole.
  ratio_hint,    ///< Possibly a ratio.
  change,        ///< Relative, as a fraction or in percent.
  difference,    ///< Absolute, in the unit of its operands.
  share,         ///< Of a part in its whole.
  rate,          ///< Things per unit of time.
  time_per_item  ///< The inverse of a rate.
};

Role role_of(const Name& name);

/// Whether the role sets one arm against another.
constexpr bool compares(Role role) {
  return role >= Role::speedup && role <= Role::difference;
}

/// A number whose key, or whose object's key, says that it is derived.
struct Claim {
  Value value;
  Value named;  ///< The value itself, or the object or list around it, as in `"speedup": {"decode": 1.2}`.
  Role role = Role::none;

  Value owner() const { return named.parent(); }
  /// For an item of a list, the same item of a parallel list. Anything else stands for itself.
  Value counterpart(Value operand) const {
    if (!named.is_array() || !operand.is_array()) return operand;
    return operand.size() == named.size() ? operand.at(value.index()) : Value();
  }
};

/// Like claims: those with one key, in objects of one shape. Each group is in source order.
std::vector<std::vector<Claim>> find_claims(const Receipt& receipt);

/// Whether the key, or one above it, makes the value a target, a limit or a setting.
bool is_wish(const Receipt& receipt, Value value);
/// Whether the statistic says how far values scatter, and so cannot stand for them.
bool is_scatter(Statistic statistic);

/// Folds one more part into a hash.
constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t part) {
  hash = (hash + part + 1) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29U);
}

}  // namespace benchaudit::derived
