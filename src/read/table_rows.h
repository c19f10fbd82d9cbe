// Splits delimited text into rows of cells, as in RFC 4180.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace benchaudit::read {

/// A row keeps one cell more than this, which is enough to refuse it.
inline constexpr std::size_t k_most_columns = 20'000;

struct Cell {
  std::string_view text;  ///< A view into the file, without quotes and padding.
  bool escaped = false;   ///< It holds doubled quotes.

  std::string content() const;
};

struct Row {
  std::size_t offset = 0;
  std::vector<Cell> cells;
  bool after_blank = false;  ///< A row with no content came before it.
  bool ends_line = true;     ///< False at the end of a file with no final line break.
  bool open_quote = false;   ///< A quoted cell runs to the end of the file.

  /// The number of cells up to the last one with content.
  std::size_t extent() const;
};

/// Passes over rows with no content, `#` lines and Markdown fences.
class RowReader {
 public:
  RowReader(std::string_view text, char delimiter, std::size_t from = 0)
      : text_(text), delimiter_(delimiter), at_(from) {}

  /// False at the end.
  bool next(Row& row);
  /// Reads the row that starts here, even a `#` line.
  void read(Row& row);
  std::size_t position() const { return at_; }

  std::optional<std::size_t> first_comment, last_comment, first_fence, first_blank;

 private:
  bool skip_markup();
  Cell quoted_cell(Row& row);
  Cell plain_cell();

  std::string_view text_;
  char delimiter_;
  std::size_t at_;
};

}  // namespace benchaudit::read
