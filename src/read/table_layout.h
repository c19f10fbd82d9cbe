// Finds a table's delimiter, header and units among the lines that people put above it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/draft.h"

namespace benchaudit::read {

struct TableLayout {
  char delimiter = ',';
  std::vector<std::string> names;  ///< Empty if the rows have no header.
  std::vector<std::string> units;  ///< From a row of units below the header, if there is one.
  std::size_t header = 0;          ///< Where the header starts.
  std::size_t body = 0;            ///< Where the data start.
  bool is_regular = false;         ///< Nearly all of the first rows have the header's two or more cells.
};

/// Nothing if the text has no row.
std::optional<TableLayout> find_table_layout(std::string_view text, const Limits& limits);

}  // namespace benchaudit::read
