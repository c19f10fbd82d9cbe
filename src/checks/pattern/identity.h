// A relation that nearly every row of a table keeps.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checks/derived/formula.h"
#include "checks/pattern/pool.h"
#include "claims/receipt.h"

namespace benchaudit::pattern {

/// How the rows of another table are matched. A null column stands for the row's own key.
struct Join {
  const Pool* other = nullptr;
  std::vector<std::pair<const Column*, const Column*>> keys;  ///< Of this table, and of the other.
  std::vector<std::pair<const Column*, Value>> filters;  ///< Only the other rows with these values count.
};

struct Identity {
  enum class Shape : std::uint8_t {
    formula,  ///< a = formula(b, c)
    bracket,  ///< b <= a <= c
    list,     ///< a = a statistic of the list b
    join,     ///< a = b of the other table's matching row
    flag,     ///< a = whether one value is less than another
  };
  struct Break {
    std::size_t row = 0;
    Value b, c;
    double computed = 0;
  };

  Shape shape = Shape::formula;
  const Pool* pool = nullptr;
  const Column* a = nullptr;
  const Column* b = nullptr;
  const Column* c = nullptr;

  derived::Formula formula;
  bool exact_factor = true;               ///< The factor is a round number, not just the best fit.
  Statistic statistic = Statistic::none;  ///< Of a list; `none` is its length.
  int lost_degrees = 1;                   ///< Of a list's deviation.
  Join join;
  std::string relation;  ///< Of a flag: the comparison, in words.
  std::string group;     ///< Set if it holds among some rows only: the words that say which.

  std::size_t tested = 0;
  std::vector<std::uint32_t> kept;  ///< The rows in which it holds.
  std::size_t near = 0;             ///< The rows that miss it by no more than a digit that was cut off.
  std::vector<Break> breaks;        ///< Only those that nothing in their row excuses.
};

struct Search {
  const Receipt& receipt;
  std::size_t least_rows;
  /// Whether a value still wants checking. Others serve as operands only.
  FunctionRef<bool(Value)> is_open;
  /// Whether the `derived` rules verified the value.
  FunctionRef<bool(Value)> is_recomputed;
  std::vector<Identity> found;
};

/// The identities point into `pools`.
void find_identities(Search& search, const std::vector<Pool>& pools);

/// The right-hand side, or for a bracket the whole relation, with the given texts for the columns.
std::string spell(const Identity& identity, const std::string& a, const std::string& b, const std::string& c);

}  // namespace benchaudit::pattern
