// The table of results before and after, as text, Markdown and HTML.
#include <algorithm>
#include <limits>
#include <span>

#include "report/changes.h"
#include "report/escape.h"
#include "report/text_writer.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

/// What fits one screen. A page folds the rest away.
constexpr std::size_t k_rows_in_view = 12;
constexpr std::size_t k_remarks_in_view = 5;
/// A job summary must stay below 1 MiB, even if every character of every cell is escaped.
constexpr std::size_t k_most_markdown_rows = 100;
constexpr std::size_t k_longest_markdown_cell = 120;
constexpr std::size_t k_longest_markdown_remark = 600;
constexpr std::size_t k_most_html_rows = 5000;

using Rows = std::span<const ChangeTable::Row>;

Rows rows_in_view(const ChangeTable& table) {
  return Rows(table.rows).first(std::min(table.rows.size(), k_rows_in_view));
}

bool is_alarming(Trend trend) {
  return trend <= Trend::removed;
}

void write_markdown_rows(const ChangeTable& table, Rows rows, Output& out) {
  for (const auto& column : table.columns) out << "| " << column.title << " ";
  out << "|\n";
  for (const auto& column : table.columns) out << (column.is_number ? "|--:" : "|---");
  out << "|\n";
  for (const auto& [trend, cells] : rows) {
    out.print("| {1}{0}{1} ", cells.front(), is_alarming(trend) ? "**" : "");
    for (const std::string& cell : std::span(cells).subspan(1))
      out << "| " << markdown_text(clip(valid_utf8(cell), k_longest_markdown_cell)) << " ";
    out << "|\n";
  }
}

void write_html_rows(const ChangeTable& table, Rows rows, Output& out) {
  const auto write_cell = [&](std::string_view tag, std::size_t column, std::string_view text) {
    out.print("<{0}{1}>{2}</{0}>", tag, table.columns[column].is_number ? R"( class="number")" : "",
              markup_text(text));
  };
  out << "<table><tr>";
  for (std::size_t i = 0; i < table.columns.size(); ++i) write_cell("th", i, table.columns[i].title);
  for (const auto& [trend, cells] : rows) {
    out.print("</tr>\n<tr class=\"{}\">", word_for(trend));
    for (std::size_t i = 0; i < cells.size(); ++i) write_cell("td", i, cells[i]);
  }
  out << "</tr></table>";
}

}  // namespace

void write_text_changes(TextWriter& text, bool full) {
  ChangeTable table =
      change_table(text.report, full ? std::numeric_limits<std::size_t>::max() : k_rows_in_view);
  if (table.rows.empty()) return;
  text.out << text.paint(ansi::k_bold, table.headline) << "\n";
  table.rows.insert(table.rows.begin(), {Trend::same, {}});
  for (const auto& column : table.columns) table.rows.front().cells.emplace_back(column.title);
  std::vector<std::size_t> widths(table.columns.size());
  for (auto& [trend, cells] : table.rows) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      widths[i] = std::max(widths[i], display_width(cells[i] = printable(cells[i])));
  }
  for (const auto& [trend, cells] : table.rows) {
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string gap(widths[i] - display_width(cells[i]), ' ');
      line += "  " + (table.columns[i].is_number ? gap + cells[i] : cells[i] + gap);
    }
    line.resize(line.find_last_not_of(' ') + 1);
    text.out << (is_alarming(trend) ? text.paint(ansi::of(Severity::warning), line) : line) << "\n";
  }
  if (table.left_out > 0) text.out.print("  and {} more; --full lists them\n", table.left_out);
  if (!full) table.remarks.resize(std::min(table.remarks.size(), k_remarks_in_view));
  for (const std::string& remark : table.remarks) text.out << printable_at_line_start(remark) << "\n";
  text.out << "\n";
}

void write_markdown_changes(const Report& report, Output& out) {
  const ChangeTable table = change_table(report, k_most_markdown_rows);
  if (table.rows.empty()) return;
  const auto write_remarks = [&](std::span<const std::string> remarks) {
    if (!remarks.empty()) out << "\n";
    for (const std::string& remark : remarks)
      out << "- " << markdown_text(clip(valid_utf8(remark), k_longest_markdown_remark)) << "\n";
  };
  const Rows shown = rows_in_view(table);
  const std::size_t remarks_shown = std::min(table.remarks.size(), k_remarks_in_view);
  out.print("\n{}.\n\n", table.headline);
  write_markdown_rows(table, shown, out);
  write_remarks(std::span(table.remarks).first(remarks_shown));
  if (shown.size() == table.rows.size())
    return write_remarks(std::span(table.remarks).subspan(remarks_shown));
  out.print("\n<details><summary>{}</summary>\n\n",
            counted(table.rows.size() - shown.size() + table.left_out, "more result"));
  write_markdown_rows(table, Rows(table.rows).subspan(shown.size()), out);
  write_remarks(std::span(table.remarks).subspan(remarks_shown));
  if (table.left_out > 0) out.print("\nAnd {} more; the JSON report lists all.\n", table.left_out);
  out << "\n</details>\n";
}

void write_html_changes(const Report& report, Output& out) {
  const ChangeTable table = change_table(report, k_most_html_rows);
  if (table.rows.empty()) return;
  const Rows shown = rows_in_view(table);
  out.print(R"(<section id="changes" aria-label="Before and after"><h2>{}</h2>)", table.headline);
  write_html_rows(table, shown, out);
  if (shown.size() < table.rows.size()) {
    out.print("<details><summary>{}</summary>",
              counted(table.rows.size() - shown.size() + table.left_out, "more result"));
    write_html_rows(table, Rows(table.rows).subspan(shown.size()), out);
    if (table.left_out > 0) out.print("<p>And {} more; the JSON report lists all.</p>", table.left_out);
    out << "</details>";
  }
  for (const std::string& remark : table.remarks) out.print("<p>{}</p>", markup_text(remark));
  out << "</section>\n";
}

}  // namespace benchaudit::report
