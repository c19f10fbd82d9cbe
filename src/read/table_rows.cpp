#include "read/table_rows.h"

#include "read/draft.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

std::string_view without_padding(std::string_view cell) {
  constexpr std::string_view k_no_break_space = "\u00A0";
  const auto is_visible = [](char c) { return c > ' ' && c < '\x7f'; };
  if (cell.empty() || (is_visible(cell.front()) && is_visible(cell.back()))) return cell;
  for (std::size_t size = 0; size != cell.size();) {
    size = cell.size();
    cell = trim(cell);
    if (cell.starts_with(k_no_break_space)) cell.remove_prefix(k_no_break_space.size());
    if (cell.ends_with(k_no_break_space)) cell.remove_suffix(k_no_break_space.size());
    if (cell.ends_with('\0')) cell.remove_suffix(1);
  }
  return cell;
}

}  // namespace

std::string Cell::content() const {
  std::string content;
  for (std::size_t i = 0; i < text.size(); ++i) {
    content += text[i];
    if (escaped && text[i] == '"') ++i;
  }
  return content;
}

std::size_t Row::extent() const {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].text.empty()) --count;
  return count;
}

bool RowReader::next(Row& row) {
  std::optional<std::size_t> blank;
  while (at_ < text_.size()) {
    if (skip_markup()) continue;
    read(row);
    if (row.extent() == 0 && !row.open_quote) {
      blank = blank.value_or(row.offset);
      continue;
    }
    row.after_blank = blank.has_value();
    if (!first_blank) first_blank = blank;
    return true;
  }
  return false;
}

bool RowReader::skip_markup() {
  const std::string_view rest = text_.substr(at_);
  // "#" alone, "#3" and "#N/A" are cells.
  const bool comment = rest.starts_with('#') && !rest.starts_with("#N/A") &&
                       (rest.size() == 1 || (rest[1] != delimiter_ && !is_digit(rest[1])));
  if (!comment && !is_fence(rest)) return false;
  std::optional<std::size_t>& first = comment ? first_comment : first_fence;
  first = first.value_or(at_);
  if (comment) last_comment = at_;
  at_ = std::min(line_end(text_, at_) + 1, text_.size());
  return true;
}

void RowReader::read(Row& row) {
  row.offset = at_;
  row.cells.clear();
  row.open_quote = false;
  do {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    const Cell cell = at_ < text_.size() && text_[at_] == '"' ? quoted_cell(row) : plain_cell();
    if (row.cells.size() <= k_most_columns) row.cells.push_back(cell);
    row.ends_line = at_ < text_.size();
  } while (row.ends_line && text_[at_++] == delimiter_);
}

Cell RowReader::plain_cell() {
  const std::size_t first = at_;
  while (at_ < text_.size() && text_[at_] != delimiter_ && text_[at_] != '\n') ++at_;
  return {without_padding(text_.substr(first, at_ - first))};
}

Cell RowReader::quoted_cell(Row& row) {
  const std::size_t first = ++at_;
  bool escaped = false;
  while ((at_ = std::min(text_.find('"', at_), text_.size())) + 1 < text_.size() && text_[at_ + 1] == '"') {
    at_ += 2;
    escaped = true;
  }
  const Cell cell{without_padding(text_.substr(first, at_ - first)), escaped};
  if (at_ == text_.size()) {
    row.open_quote = true;
    return cell;
  }
  ++at_;
  if (plain_cell().text.empty()) return cell;
  // Text after the closing quote: the quotes were part of the content, as in `"fast" mode`.
  return {without_padding(text_.substr(first - 1, at_ - first + 1))};
}

}  // namespace benchaudit::read
