// The table of results before and after a change, in each format that has it.
#pragma once

#include <string>
#include <vector>

#include "benchaudit/report.h"

namespace benchaudit::report {

class JsonObject;
class JsonWriter;
class Output;
struct TextWriter;

/// No text here is escaped.
struct ChangeTable {
  struct Row {
    Trend trend;
    std::vector<std::string> cells;  ///< One for each column.
  };
  struct Column {
    std::string_view title;
    bool is_number = false;
  };

  /// "6 results: 1 regressed, 5 the same". Empty if there is nothing to show.
  std::string headline;
  /// For each receipt that needs it: what it is compared with, and how the conditions differ.
  std::vector<std::string> remarks;
  std::vector<Column> columns;
  std::vector<Row> rows;  ///< Worst first.
  std::size_t left_out = 0;
};

/// With at most `most` rows, and as many remarks.
ChangeTable change_table(const Report& report, std::size_t most);
std::string_view word_for(Trend trend);

void write_text_changes(TextWriter& text, bool full);
void write_markdown_changes(const Report& report, Output& out);
void write_html_changes(const Report& report, Output& out);
void write_json_change(JsonWriter& json, const ReceiptChange& change);
ReceiptChange read_json_change(const JsonObject& json);

}  // namespace benchaudit::report
