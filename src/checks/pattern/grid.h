// The numeric columns of some rows of a pool, with a few rows read out to try candidates on.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "checks/pattern/identity.h"

namespace benchaudit::pattern {

inline constexpr std::size_t k_screened_rows = 10;
inline constexpr std::size_t k_no_row = static_cast<std::size_t>(-1);

struct Field {
  const Column* column = nullptr;
  const Name* name = nullptr;
  std::array<Interval, k_screened_rows> screen{};  ///< NaN where the row lacks a number.
  bool whole = true;                               ///< Only integers, as far as the screen shows.
  bool counted = false;                            ///< Its integers are counts, not rounded measurements.
  bool varies = false;
  bool irregular = false;   ///< Its values are not the small or round numbers that settings are.
  bool is_outcome = false;  ///< A count that equals another only while nothing goes wrong.
  bool recomputed = false;  ///< The `derived` rules have a formula for it.
  bool open = false;        ///< Some value still wants checking.
  bool explained = false;   ///< It is the left side of an identity.
  bool repeats = false;     ///< It equals another field, which stands for it from then on.
  bool rescales = false;    ///< It is a multiple or the inverse of another field.
};

class Grid {
 public:
  /// `rows` index the pool. `group` says which they are, if not all.
  Grid(Search& search, const Pool& pool, std::vector<std::uint32_t> rows, std::string group = {});

  Search& search;
  const Pool& pool;
  const std::vector<std::uint32_t> rows;
  const std::string group;
  std::vector<std::uint32_t> screened;  ///< The rows of `Field::screen`.
  std::vector<Field> fields;
  /// For each row, the row with the same key in a table that it repeats values of.
  struct Partners {
    const Grid* other;
    std::vector<std::size_t> rows;
  };
  std::vector<Partners> partners;

  Value cell(const Field& field, std::size_t row) const { return pool.table.cell(*field.column, row); }
  Identity start(Identity::Shape shape, const Field& a) const {
    return {.shape = shape, .pool = &pool, .a = a.column, .group = group};
  }
  bool has_work() const;
  /// Counts one pass over the rows. A few for each field are allowed, which bounds the cost of any table.
  bool may_attempt() { return ++attempts_ <= 32 + 4 * fields.size(); }

 private:
  std::size_t attempts_ = 0;
};

/// What a cell stands for. NaN unless it is a finite number.
Interval read_cell(const Field& field, Value cell);
/// Whether a number has too many significant digits to be a setting, or to recur by chance.
bool is_irregular(Value number);

// Each adds to `Search::found`.
void find_formulas(Grid& grid);
void find_list_statistics(Grid& grid);
void find_brackets(Grid& grid);
void find_joins(std::vector<Grid>& grids);
void find_flags(Grid& grid);

}  // namespace benchaudit::pattern
