// Decides from a file's name and first bytes whether a folder walk should read it.
#include "read/catch2.h"
#include "read/checksum_list.h"
#include "read/encoding.h"
#include "read/file_name.h"
#include "read/go_bench.h"
#include "read/gzip.h"
#include "read/json_search.h"
#include "read/mlperf.h"
#include "read/read.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

/// Whether the text starts as an object with a key, or a list of them.
bool starts_as_json(std::string_view text) {
  const std::size_t brace = text.find_first_not_of("[ \t\r\n");
  return brace != std::string_view::npos && text[brace] == '{' &&
         trim(text.substr(brace + 1)).starts_with('"');
}

/// JSON at the start of some line, behind a line number or not.
bool has_json_line(std::string_view head) {
  Lines lines(head);
  while (const auto line = lines.next()) {
    const std::size_t first = line->find_first_not_of("0123456789 \t|:.\u2502\u2192");
    if (first == std::string_view::npos || ((*line)[first] != '{' && (*line)[first] != '[')) continue;
    const std::string_view rest = line->substr(first);
    // In a glued gutter, the second line's number follows the bracket.
    if (opens_json(rest) || (first > 0 && is_digit(rest[1])))
      return contains(head.substr(offset_in(head, rest)), "\":");
  }
  return false;
}

/// A header and a row with the same number of one separator, at the very top.
bool starts_as_table(std::string_view head) {
  Lines lines(head);
  std::string_view header = lines.next().value_or("");
  while (header.starts_with('#')) header = lines.next().value_or("");
  const std::string_view row = lines.next().value_or("");
  return std::any_of(row.begin(), row.end(), is_digit) && !contains(header, ", ") &&
         std::ranges::any_of(std::string_view(",;\t"), [&](char separator) {
           const auto count = std::count(header.begin(), header.end(), separator);
           return count > 0 && count == std::count(row.begin(), row.end(), separator);
         });
}

/// A page that is little but one code block. The examples in a manual are no receipts.
bool is_fenced_receipt(std::string_view head) {
  constexpr int k_most_lines_around = 4;
  Lines lines(head);
  int fences = 0;
  int around = 0;
  std::size_t content = 0;
  while (const auto line = lines.next()) {
    if (is_fence(*line) && ++fences == 1) content = line_end(head, offset_in(head, *line));
    around += !is_fence(*line) && fences != 1 ? 1 : 0;
    if (fences > 2 || around > k_most_lines_around) return false;
  }
  return fences > 0 && (starts_as_json(head.substr(content)) || starts_as_table(head.substr(content)));
}

bool is_text_worth_reading(std::string_view head, std::string_view path) {
  if (is_checksum_list(head, path)) return true;
  if (head.find('\0') != std::string_view::npos) return false;
  const NameHint hint = hint_in_name(path);
  if (hint == NameHint::markdown) return is_fenced_receipt(head);
  if (starts_as_json(head)) return extension(path) != ".ipynb";
  if (hint != NameHint::text) {
    const bool go_header =
        head.starts_with("goos: ") || head.starts_with("pkg: ") || head.starts_with("Benchmark");
    return (go_header && is_go_bench(head)) || (head.starts_with('<') && is_catch2(head));
  }
  if (head.starts_with("#!")) return false;
  // Packages without benchmarks may fill the start of a Go log.
  return is_go_bench(head) || contains(head, "PASS\nok  \t") || is_catch2(head) ||
         file_name(path) == "accuracy.txt" || mlperf_log_kind(head, path) != MlperfLog::none ||
         has_json_line(head) || starts_as_table(head);
}

}  // namespace

bool worth_reading(std::string_view head, std::string_view path) {
  // The responses of an MLPerf accuracy run can fill gigabytes.
  if (has_receipt_name(path)) return mlperf_log_kind(head.substr(0, 64), path) != MlperfLog::responses;
  if (!is_gzip(head) && !has_byte_order_mark(head)) return is_text_worth_reading(head, path);
  const Limits limits;
  Draft draft(is_gzip(head) ? gunzip_head(head, k_head_bytes) : std::string(head), limits);
  if (has_byte_order_mark(draft.text) && !decode(draft)) return false;
  return is_text_worth_reading(draft.text, without_gz(path));
}

}  // namespace benchaudit::read
