// Decides from all of a column's cells what they are, and then converts each.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "read/draft.h"
#include "read/number.h"
#include "read/table_rows.h"

namespace benchaudit::read {

/// The decimal marks that some cells prove.
struct MarksSeen {
  bool point = false;
  bool comma = false;
};

class TableColumn {
 public:
  /// `unit` comes from a row of units, and may be empty.
  TableColumn(std::string name, const std::string& unit, Draft& draft);

  /// First show every cell to `survey`, then call `settle` once, then `add` every cell.
  void survey(const Cell& cell);
  MarksSeen marks() const { return is_numeric() ? marks_ : MarksSeen{}; }
  void settle(MarksSeen in_table, char delimiter, DocumentBuilder& builder);
  void add(const Cell& cell, DocumentBuilder& builder);

 private:
  bool is_numeric() const { return !is_text_ && numbers_ > 0 && (numbers_ >= texts_ || is_measure()); }
  bool is_measure() const { return !meaning_.is_label && (meaning_.dimension != 0 || meaning_.is_statistic); }
  /// The cell as a number whose suffix, if it has one, is a unit that fits the column.
  std::optional<WrittenNumber> number_in(std::string_view text);
  const std::optional<Meaning>& unit_of(std::string_view suffix);
  bool add_number(std::string_view text, std::size_t offset, DocumentBuilder& builder);
  void note_marks(const WrittenNumber& number, std::size_t offset);
  /// Whether the column has not yet been remarked on for that reason.
  bool is_first(unsigned reason);

  std::string name_;
  Draft& draft_;
  Meaning meaning_;
  std::string unit_;  ///< That of the values, if the name has none.
  std::map<std::string_view, std::optional<Meaning>> suffixes_;
  KeyId key_ = k_no_key;
  std::size_t numbers_ = 0;
  std::size_t texts_ = 0;
  bool is_text_ = false;
  bool unit_from_cells_ = false;
  MarksSeen marks_;
  DecimalMark assumed_ = DecimalMark::point;
  bool point_is_sure_ = true;  ///< Whether "1.234" has only one reading here.
  bool comma_is_sure_ = true;  ///< The same for "1,234".
  unsigned remarked_ = 0;
};

}  // namespace benchaudit::read
