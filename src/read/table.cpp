#include "read/table.h"

#include <fmt/core.h>

#include <utility>

#include "read/table_column.h"
#include "read/table_rows.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

/// Reads the rows twice: once to learn what each column holds, and once to build the records.
class TableReader {
 public:
  TableReader(Draft& draft, const TableLayout& layout) : draft_(draft), layout_(layout) {
    std::size_t width = layout.names.size();
    while (width > 1 && layout.names[width - 1].empty()) --width;
    columns_.reserve(width);
    for (std::size_t i = 0; i < width; ++i) {
      columns_.emplace_back(layout.names[i].empty() ? fmt::format("column {}", i + 1) : layout.names[i],
                            i < layout.units.size() ? layout.units[i] : "", draft);
    }
  }

  Reading read() && {
    std::string format = layout_.delimiter == '\t' ? "tsv" : "csv";
    if (columns_.empty())
      return draft_.refuse("the table has no header row that names its columns", 0, std::move(format));
    note_layout();
    if (auto fault = survey()) return draft_.refuse(std::move(*fault), std::move(format));
    DocumentBuilder builder;
    build(builder);
    return draft_.finish(builder, std::move(format));
  }

 private:
  void note_layout() {
    if (layout_.delimiter == ';') draft_.repaired("semicolons were read as separators", layout_.header);
    if (!layout_.units.empty()) draft_.repaired("the row below the header was read as units", layout_.header);
    Lines above(std::string_view(draft_.text).substr(0, layout_.header));
    while (const auto line = above.next()) {
      draft_.repaired(
          is_fence(*line) ? k_fence_skipped : "a title or other lines above the header were skipped",
          offset_in(draft_.text, *line));
    }
  }

  bool repeats_header(const Row& row) const {
    return std::equal(row.cells.begin(), row.cells.end(), layout_.names.begin(), layout_.names.end(),
                      [](const Cell& cell, const std::string& name) { return cell.text == name; });
  }

  /// Another header below a blank line, as in the export of a report: a wider one, or one with the same first
  /// name.
  bool starts_another_table(const Row& row) const {
    return row.after_blank && row.extent() > 1 && !repeats_header(row) &&
           (row.extent() > columns_.size() || row.cells[0].text == layout_.names[0]) &&
           std::ranges::none_of(row.cells,
                                [](const Cell& cell) { return parse_number(cell.text).has_value(); });
  }

  bool is_record(const Row& row) const {
    return !repeats_header(row) && (row.cells.size() > 1 || columns_.size() == 1);
  }

  /// A last row such as "Total,,12" sums the table up, and must not be taken for one more measurement.
  bool is_footer(const Row& row, const Row& above) const {
    std::size_t at = 0;
    while (row.cells[at].text.empty()) ++at;
    const Meaning label = draft_.limits.meaning(row.cells[at].text);
    if (!label.is_statistic || label.has_subject || at >= above.cells.size()) return false;
    if (written_number(above.cells[at].text)) return true;
    if (draft_.limits.meaning(above.cells[at].text).is_statistic) return false;
    for (std::size_t i = 0; i < std::min(row.cells.size(), above.cells.size()); ++i) {
      if (row.cells[i].text.empty() && !above.cells[i].text.empty()) return true;
    }
    return false;
  }

  /// An unquoted separator in a last column of prose does no harm. Anywhere else it shifts the cells.
  bool join_overflow(Row& row) const {
    const std::size_t extent = row.extent();
    if (extent <= columns_.size()) return true;
    const auto last = row.cells.begin() + static_cast<std::ptrdiff_t>(columns_.size() - 1);
    const auto is_no_prose = [](const Cell& cell) {
      return cell.text.empty() || is_digit(cell.text[0]) || cell.text[0] == '-';
    };
    if (std::any_of(last, row.cells.begin() + static_cast<std::ptrdiff_t>(extent), is_no_prose)) return false;
    const std::string_view tail = row.cells[extent - 1].text;
    last->text = {last->text.data(), tail.data() + tail.size()};
    return true;
  }

  std::optional<Remark> check_shape(Row& row) {
    const auto fault = [&](std::string message) {
      return remark_at(Remark::Kind::unreadable, std::move(message), row.offset);
    };
    const auto against_header = [&] {
      return fmt::format("{} where the header has {}", counted(row.cells.size(), "cell"), columns_.size());
    };
    if (row.open_quote) return fault("the file is cut off, or a quote in this row is never closed");
    if (!join_overflow(row))
      return fault(
          fmt::format("this row has {}: a separator or a decimal comma may need quotes", against_header()));
    if (row.extent() > columns_.size())
      draft_.repaired("separators in the text of the last column were kept as text", row.offset);
    if (row.cells.size() >= columns_.size()) return std::nullopt;
    if (!row.ends_line && !short_rows_)
      return fault(fmt::format("the file is cut off: its last row has {}", against_header()));
    if (row.cells.size() > 1 && !std::exchange(short_rows_, true))
      draft_.ambiguous(fmt::format("this row has {}, so it may be cut off or shifted", against_header()),
                       row.offset);
    return std::nullopt;
  }

  std::optional<Remark> survey() {
    RowReader reader(draft_.text, layout_.delimiter, layout_.body);
    std::optional<std::size_t> stray;
    Row row, last, above;
    while (reader.next(row)) {
      if (starts_another_table(row)) {
        draft_.repaired("another table starts here; only the first is checked", end_ = row.offset);
        break;
      }
      if (auto fault = check_shape(row)) return fault;
      if (repeats_header(row)) {
        draft_.repaired("a repeated header row was skipped", row.offset);
      } else if (!is_record(row)) {
        stray = stray.value_or(row.offset);
      } else {
        if (stray)
          draft_.ambiguous("a line among the rows has no separator, and was skipped",
                           *std::exchange(stray, std::nullopt));
        survey_cells(last);
        std::swap(above, last);
        std::swap(last, row);
      }
    }
    if (!above.cells.empty() && is_footer(last, above)) {
      draft_.repaired("a totals row below the data was skipped, and is not checked", last.offset);
      end_ = last.offset;
    } else {
      survey_cells(last);
    }
    if (stray) draft_.repaired("text below the table was skipped", *stray);
    if (reader.first_blank) draft_.repaired("blank rows were skipped", *reader.first_blank);
    if (reader.first_comment)
      draft_.repaired("lines that start with `#` were skipped", *reader.first_comment);
    return std::nullopt;
  }

  void survey_cells(const Row& row) {
    const std::size_t count = std::min(row.cells.size(), columns_.size());
    for (std::size_t i = 0; i < count; ++i) columns_[i].survey(row.cells[i]);
    nodes_ += count + 1;
  }

  void build(DocumentBuilder& builder) {
    MarksSeen marks;
    for (const TableColumn& column : columns_) {
      marks.point |= column.marks().point;
      marks.comma |= column.marks().comma;
    }
    builder.reserve(nodes_);
    builder.begin_array(layout_.header);
    for (TableColumn& column : columns_) column.settle(marks, layout_.delimiter, builder);
    RowReader reader(draft_.text, layout_.delimiter, layout_.body);
    for (Row row; reader.next(row) && row.offset < end_;) {
      if (!is_record(row)) continue;
      join_overflow(row);
      builder.key(k_no_key);
      builder.begin_object(row.offset);
      for (std::size_t i = 0; i < std::min(row.cells.size(), columns_.size()); ++i)
        columns_[i].add(row.cells[i], builder);
      builder.end();
    }
  }

  Draft& draft_;
  const TableLayout& layout_;
  std::vector<TableColumn> columns_;
  std::size_t end_ = std::string_view::npos;  ///< Where the records stop.
  std::size_t nodes_ = 1;
  bool short_rows_ = false;
};

}  // namespace

Reading read_table(Draft& draft, const TableLayout& layout) {
  if (layout.names.size() > k_most_columns) {
    return draft.refuse(
        remark_at(Remark::Kind::over_limit, fmt::format("the table has more than {} columns", k_most_columns),
                  layout.header),
        "csv");
  }
  return TableReader(draft, layout).read();
}

}  // namespace benchaudit::read
