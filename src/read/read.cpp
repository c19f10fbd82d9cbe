// Tries the formats, from the commonest and most certain to the loosest.
#include "read/read.h"

#include "read/catch2.h"
#include "read/checksum_list.h"
#include "read/encoding.h"
#include "read/file_name.h"
#include "read/go_bench.h"
#include "read/go_events.h"
#include "read/gutter.h"
#include "read/gzip.h"
#include "read/json_document.h"
#include "read/mlperf.h"
#include "read/page.h"
#include "read/stored.h"
#include "read/table.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

std::string_view head_of(const Draft& draft) {
  return std::string_view(draft.text).substr(0, k_head_bytes);
}

bool starts_with_bracket(std::string_view text) {
  return trim(text).starts_with('{') || trim(text).starts_with('[');
}

/// A file that holds no content at all: nothing, the zeros that a crash leaves, or a Git LFS pointer.
std::optional<Reading> refuse_hollow(Draft& draft) {
  if (draft.text.starts_with("version https://git-lfs.github.com/spec/")) {
    return draft.refuse(remark_at(Remark::Kind::not_fetched,
                                  "the file is a Git LFS pointer, and its content was not fetched", 0),
                        "lfs-pointer");
  }
  if (draft.text.find_first_not_of(std::string_view(" \t\r\n\0", 5)) != std::string::npos)
    return std::nullopt;
  return draft.refuse(trim(draft.text).empty() ? "the file is empty" : "the file is empty but for zero bytes",
                      0, "empty");
}

void remove_gutter(Draft& draft, NameHint hint) {
  const std::vector<Extent> gutter = find_gutter(draft.text);
  if (gutter.empty()) return;
  // Numbers that start below a table's header are its first column.
  if (hint == NameHint::table && !trim(Extent{0, gutter.front().begin}.in(draft.text)).empty()) return;
  for (const Extent number : gutter) draft.blank(number);
  draft.repaired("the line numbers of a code viewer were skipped", gutter.front().begin);
}

std::optional<Reading> read_harness_text(Draft& draft, std::string_view path) {
  // A model's evaluation may print much before the digest.
  const bool read_far = path.ends_with("accuracy.txt");
  if (const MlperfLog log = mlperf_log_kind(read_far ? draft.text : head_of(draft), path);
      log != MlperfLog::none)
    return read_mlperf(draft, log, path);
  if (is_catch2(head_of(draft))) return read_catch2(draft);
  if (is_go_bench(draft.text)) return read_go_bench(draft, draft.text);
  return std::nullopt;
}

Reading read_loose_text(Draft& draft, NameHint hint) {
  const bool as_lines = hint == NameHint::json_lines;
  const bool bracket = starts_with_bracket(draft.text);
  if (hint != NameHint::table || bracket) {
    if (auto json = read_repaired_json(draft, JsonStart::line_start, as_lines)) return std::move(*json);
  }
  const bool binary = contains(head_of(draft), std::string_view("\0\0", 2));
  const auto layout = binary ? std::nullopt : find_table_layout(draft.text, draft.limits);
  const bool has_json = contains(head_of(draft), "{\"") && !contains(head_of(draft), "\"{\"");
  if (layout && (hint == NameHint::table || (layout->is_regular && !bracket && !has_json)))
    return read_table(draft, *layout);
  if (auto json = read_repaired_json(draft, JsonStart::after_label, as_lines)) return std::move(*json);
  if (bracket) return read_json_from_start(draft);
  return draft.refuse(binary ? "the file is binary, and in no format that benchaudit reads"
                             : "the file holds no JSON object or list, no table with a header, no checksum "
                               "list and no known harness's output",
                      0, "unknown");
}

/// Most lists of records stay as they are. One of Go's test events is read as the text that it carries.
Reading unwrap_events(Reading json, const Limits& limits) {
  const std::string text = text_of_go_events(*json.document);
  if (!is_go_bench(text)) return json;
  Draft draft(std::string(json.document->text()), limits);
  Reading reading = read_go_bench(draft, text);
  reading.remarks.insert(reading.remarks.end(), json.remarks.begin(), json.remarks.end());
  return reading;
}

Reading refuse_bytes(Draft& draft, const Failure& why, std::string format) {
  draft.text.clear();
  const bool over_limit = why.kind == Failure::Kind::over_limit;
  return draft.refuse(
      remark_at(over_limit ? Remark::Kind::over_limit : Remark::Kind::unreadable, why.message, 0),
      std::move(format));
}

Reading read_any_format(Draft& draft, std::string_view path, const Source* source) {
  if (is_gzip(draft.text)) {
    auto content = gunzip(draft.text, draft.limits.unpacked_bytes);
    if (!content) return refuse_bytes(draft, content.error(), "gzip");
    draft.text = std::move(*content);
    draft.repaired("the file was decompressed with gzip", 0);
    path = without_gz(path);
  }
  const std::string declared = source != nullptr ? declared_encoding(*source, path) : "";
  // The names in a checksum list are bytes, as on the disk: decoding could make two of them one.
  const bool holds_names =
      declared.empty() && !has_byte_order_mark(draft.text) && is_checksum_list(head_of(draft), path);
  if (const auto decoded = holds_names ? Result<void>() : decode(draft, declared); !decoded)
    return refuse_bytes(draft, decoded.error(), "undecoded");
  end_lines_with_line_feeds(draft);
  const NameHint hint = hint_in_name(path);
  if (mlperf_log_kind(head_of(draft).substr(0, 64), path) == MlperfLog::responses)
    return read_mlperf(draft, MlperfLog::responses, path);
  if (auto json = holds_names ? std::nullopt : read_clean_json(draft, hint == NameHint::json_lines))
    return std::move(*json);
  if (holds_names || is_checksum_list(head_of(draft), path))
    return draft.adopt(read_checksum_list(std::move(draft.text), path, source));
  if (auto refusal = refuse_hollow(draft)) return std::move(*refusal);
  if (auto tables = hint == NameHint::markdown ? read_page_as_receipt(draft) : std::nullopt)
    return std::move(*tables);
  remove_colours(draft);
  remove_gutter(draft, hint);
  if (auto harness = read_harness_text(draft, path)) return std::move(*harness);
  return read_loose_text(draft, hint);
}

}  // namespace

Reading read_document(std::string bytes, std::string_view path, const Limits& limits) {
  Draft draft(std::move(bytes), limits);
  return unwrap_events(read_any_format(draft, path, nullptr), limits);
}

Reading read_stored(const Source& source, std::string bytes, std::string_view path, const Limits& limits) {
  Draft draft(std::move(bytes), limits);
  return unwrap_events(read_any_format(draft, path, &source), limits);
}

}  // namespace benchaudit::read
