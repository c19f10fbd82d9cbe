// A page's table as lines of like numbers, each number about one subject.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "claims/sample.h"
#include "model/wording.h"
#include "read/page.h"

namespace benchaudit::published {

using model::Hash;
using model::Wording;
using model::WordMask;

struct Number {
  Value value;
  const read::Figure* figure = nullptr;
  Unit unit;  ///< Its own, or else that of its header.
  std::size_t row = 0;
  std::size_t column = 0;
};

/// What a row is about; in a table that is read across, what a column is about.
struct Subject {
  std::string text;
  Wording wording;
  WordMask own = 0;                ///< The words that set it apart from the other subjects.
  WordMask remarks = 0;            ///< The words from a bracket on: "Sort (in place)".
  std::vector<std::string> files;  ///< The data files that its row links.
};

/// Numbers that measure one thing: a column, or the second halves of its cells, or a row.
struct Line {
  std::string text;
  Wording name;
  Estimator estimator;                              ///< The statistic that the name asks for.
  std::vector<std::optional<std::size_t>> numbers;  ///< By subject; positions in `Table::numbers`.
};

struct Layout {
  std::vector<Subject> subjects;
  std::vector<Line> lines;
};

struct Table {
  std::size_t block = 0;
  std::vector<Number> numbers;        ///< Without those that label a row.
  std::array<Layout, 2> layouts;      ///< Read down the columns, and across the rows.
  std::vector<std::size_t> headings;  ///< The blocks of those that it stands under, the nearest first.
  Wording context;                    ///< Their words.
};

Unit unit_of(const read::Figure& figure, const Names& names);
/// `index` is a position in `page.tables`.
Table table_of(const read::Page& page, std::size_t index, const Names& names);

}  // namespace benchaudit::published
