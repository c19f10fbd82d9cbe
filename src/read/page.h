// The tables of a Markdown page, as lists of records.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "read/figure.h"

namespace benchaudit::read {

inline constexpr std::string_view k_page_format = "markdown";
/// What an HTML comment starts with, to name the source of a number or a table.
inline constexpr std::string_view k_link_mark = "benchaudit:";

struct PageTable {
  std::size_t block = 0;
  /// By row and column, without the header. A cell of text has none.
  std::vector<std::vector<std::vector<Figure>>> figures;
};

/// A number that is followed by a comment with `k_link_mark`.
struct LinkedFigure {
  Passage::Comment comment;
  std::optional<Figure> figure;
};

struct Page {
  std::vector<Block> blocks;
  std::vector<PageTable> tables;  ///< Those that hold numbers.
  std::vector<LinkedFigure> linked;
  /// `{"tables": [[{"Case": "sort", "Median": 1.31}]], "linked": [820]}`, with each number as it is printed.
  std::unique_ptr<Document> document;
};

/// Nothing if the page has neither a table of numbers nor a linked number.
std::optional<Page> read_page(std::string bytes, const Limits& limits);
/// A page as the record of a run, with one unit for each column. Nothing if it has no table of numbers.
std::optional<Reading> read_page_as_receipt(Draft& draft);

}  // namespace benchaudit::read
