// Like rows, gathered from one table or from many sibling tables.
#pragma once

#include <cstddef>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit::pattern {

struct Pool {
  Table table;
  std::vector<std::size_t> starts;  ///< The first row of each table that was pooled.
};

/// The pools of at least `least_rows` rows, inner ones first. `cases[*].runs[*]` is one pool.
std::vector<Pool> find_pools(const Receipt& receipt, std::size_t least_rows);

/// Up to `most` positions below `count`, in rising order: spread evenly, but in no step that a table's own
/// period could match.
std::vector<std::size_t> spread(std::size_t count, std::size_t most);

}  // namespace benchaudit::pattern
