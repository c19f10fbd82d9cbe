// Finds rows of different tables that are about the same thing, by the values that they share.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "checks/pattern/grid.h"

namespace benchaudit::pattern {

/// Some rows of one grid, and for each the one row of another that has the same value in some column.
struct Link {
  std::size_t from = 0;  ///< Into the grids.
  std::size_t to = 0;
  std::vector<std::pair<std::size_t, std::size_t>> rows;
  bool operator==(const Link&) const = default;
};

/// Links from later tables come first, since a summary follows what it repeats. It reads each cell once.
std::vector<Link> find_links(const std::vector<Grid>& grids);

/// A string cell, or for a null column the row's own key. Empty otherwise.
std::string_view label_at(const Table& table, const Column* column, std::size_t row);

}  // namespace benchaudit::pattern
