#include "read/page.h"

#include <algorithm>

#include "read/encoding.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

/// A cell with more numbers is prose.
constexpr std::size_t k_most_figures_in_a_cell = 4;

using Figures = std::vector<Figure>;

/// One page may have "0.07" in one table and "30,60" in the next.
DecimalMark mark_in(const PageTable& table, std::size_t first_column, std::size_t end_column) {
  int commas = 0;
  for (const auto& row : table.figures) {
    for (std::size_t column = first_column; column < end_column; ++column) {
      for (const Figure& figure : row[column])
        commas += figure.mark == DecimalMark::comma ? 1 : figure.mark == DecimalMark::point ? -1 : 0;
    }
  }
  return commas > 0 ? DecimalMark::comma : commas < 0 ? DecimalMark::point : DecimalMark::unknown;
}

std::optional<PageTable> table_of_numbers(const Block& block, std::size_t index, const Limits& limits) {
  if (block.rows.size() < 2) return std::nullopt;
  const std::size_t width = block.rows.front().size();
  PageTable table{index, {block.rows.size() - 1, std::vector<Figures>(width)}};
  bool has_numbers = false;
  const auto read_column = [&](std::size_t column, DecimalMark mark) {
    for (std::size_t row = 1; row < block.rows.size(); ++row) {
      const Passage& cell = block.rows[row][column];
      Figures figures = starts_with_number(cell.text) ? figures_in(cell, mark, limits) : Figures();
      if (figures.size() > k_most_figures_in_a_cell) figures.clear();
      has_numbers = has_numbers || (column > 0 && !figures.empty());
      table.figures[row - 1][column] = std::move(figures);
    }
  };
  for (std::size_t column = 0; column < width; ++column) read_column(column, DecimalMark::point);
  const DecimalMark usual = mark_in(table, 0, width);
  for (std::size_t column = 0; column < width; ++column) {
    const DecimalMark own = mark_in(table, column, column + 1);
    if ((own == DecimalMark::unknown ? usual : own) == DecimalMark::comma)
      read_column(column, DecimalMark::comma);
  }
  return has_numbers ? std::optional(std::move(table)) : std::nullopt;
}

void find_linked(const Passage& passage, const Limits& limits, std::vector<LinkedFigure>& linked) {
  std::optional<Figures> figures;
  std::size_t from = 0;
  for (const Passage::Comment& comment : passage.comments) {
    if (!comment.text.starts_with(k_link_mark) || comment.after == 0) continue;
    if (!figures) figures = figures_in(passage, DecimalMark::point, limits);
    const auto next = std::partition_point(figures->begin(), figures->end(), [&](const Figure& figure) {
      return figure.position < comment.after;
    });
    linked.push_back({comment});
    if (next != figures->begin() && next[-1].position >= from) linked.back().figure = next[-1];
    from = comment.after;
  }
}

Page parse_page(std::string_view text, const Limits& limits) {
  Page page{.blocks = parse_markdown(text)};
  for (std::size_t i = 0; i < page.blocks.size(); ++i) {
    const Block& block = page.blocks[i];
    if (auto table = table_of_numbers(block, i, limits)) page.tables.push_back(std::move(*table));
    find_linked(block.passage, limits, page.linked);
    for (const auto& row : block.rows) {
      for (const Passage& cell : row) find_linked(cell, limits, page.linked);
    }
  }
  return page;
}

class TableWriter {
 public:
  /// With `limits`, each number is converted to the first unit of its column.
  TableWriter(const Block& block, const PageTable& table, DocumentBuilder& builder, const Limits* limits)
      : block_(block), table_(table), builder_(builder), limits_(limits), units_(block.rows.front().size()) {
    for (const Passage& header : block.rows.front()) {
      std::string key(trim(header.text));
      if (key.empty() || std::find(keys_.begin(), keys_.end(), key) != keys_.end())
        key += (key.empty() ? "column " : " ") + std::to_string(keys_.size() + 1);
      keys_.push_back(std::move(key));
    }
  }

  void write() {
    builder_.begin_array(block_.extent.begin);
    for (std::size_t row = 0; row < table_.figures.size(); ++row) {
      const std::vector<Passage>& cells = block_.rows[row + 1];
      std::size_t offset =
          cells.front().offsets.empty() ? block_.extent.begin : cells.front().offsets.front();
      builder_.begin_object(offset);
      for (std::size_t column = 0; column < cells.size(); ++column) {
        if (!cells[column].offsets.empty()) offset = cells[column].offsets.front();
        write_cell(trim(cells[column].text), table_.figures[row][column], column, offset);
      }
      builder_.end();
    }
    builder_.end();
  }

 private:
  void write_cell(std::string_view text, const Figures& figures, std::size_t column, std::size_t offset) {
    const KeyId key = builder_.key(keys_[column]);
    const bool is_spread =
        figures.size() == 2 && figures[1].joint == '+' && figures[0].unit == figures[1].unit;
    // In a receipt, a list of numbers would be taken for samples.
    const bool is_text =
        figures.empty() || (limits_ != nullptr && ((figures.size() > 1 && !is_spread) ||
                                                   is_kept_as_text(limits_->meaning(keys_[column]), text)));
    if (is_text) {
      std::none_of(text.begin(), text.end(), [](char c) { return is_letter(c) || is_digit(c); })
          ? builder_.null(offset)
          : builder_.string(text, offset);
      return;
    }
    if (figures.size() > 1) is_spread ? builder_.begin_object(offset) : builder_.begin_array(offset);
    for (const Figure& figure : figures) {
      if (is_spread) builder_.key(figure.joint == '+' ? "stddev" : "mean");
      builder_.number(limits_ != nullptr ? converted(figure, key, column) : figure.number, figure.offset,
                      figure.token.size());
    }
    if (figures.size() > 1) builder_.end();
  }

  Printed converted(const Figure& figure, KeyId key, std::size_t column) {
    const auto unit = unit_named(figure.unit, *limits_);
    std::optional<Meaning>& first = units_[column];
    if (unit && !first) {
      const Meaning of_header = limits_->meaning(keys_[column]);
      first = of_header.dimension == unit->dimension ? of_header : *unit;
      if (of_header.dimension == 0) builder_.set_unit(key, figure.unit);
    }
    const bool converts = unit && unit->dimension == first->dimension;
    return rescaled(figure.number, figure.magnitude * (converts ? unit->scale / first->scale : 1));
  }

  const Block& block_;
  const PageTable& table_;
  DocumentBuilder& builder_;
  const Limits* limits_;
  std::vector<std::string> keys_;
  std::vector<std::optional<Meaning>> units_;
};

void write_tables(const Page& page, DocumentBuilder& builder, const Limits* limits) {
  builder.begin_object(0);
  builder.key("tables");
  builder.begin_array(0);
  for (const PageTable& table : page.tables)
    TableWriter(page.blocks[table.block], table, builder, limits).write();
  builder.end();
}

}  // namespace

std::optional<Page> read_page(std::string bytes, const Limits& limits) {
  Draft draft(std::move(bytes), limits);
  if (!decode(draft)) return std::nullopt;
  end_lines_with_line_feeds(draft);
  if (!may_have_table(draft.text) && !contains(draft.text, k_link_mark)) return std::nullopt;
  Page page = parse_page(draft.text, limits);
  if (page.tables.empty() && !contains(draft.text, k_link_mark)) return std::nullopt;
  DocumentBuilder builder;
  write_tables(page, builder, nullptr);
  builder.key("linked");
  builder.begin_array(0);
  for (const auto& [comment, figure] : page.linked)
    figure ? builder.number(figure->number, figure->offset, figure->token.size())
           : builder.null(comment.offset);
  page.document = builder.finish(std::move(draft.text), std::string(k_page_format));
  return page;
}

std::optional<Reading> read_page_as_receipt(Draft& draft) {
  if (!may_have_table(draft.text)) return std::nullopt;
  const Page page = parse_page(draft.text, draft.limits);
  if (page.tables.empty()) return std::nullopt;
  DocumentBuilder builder;
  write_tables(page, builder, &draft.limits);
  return draft.finish(builder, "markdown-table");
}

}  // namespace benchaudit::read
