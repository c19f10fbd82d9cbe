#include "read/json_document.h"

#include <fmt/core.h>

#include "read/json.h"
#include "read/json_scanner.h"
#include "util/result.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

Extent trimmed_extent(std::string_view text) {
  const std::string_view content = trim(text);
  return content.empty() ? Extent{}
                         : Extent{offset_in(text, content), offset_in(text, content) + content.size()};
}

/// Every line, if each is shaped like one object.
std::vector<Extent> record_lines(std::string_view text) {
  std::vector<Extent> records;
  Lines lines(text);
  while (const auto line = lines.next()) {
    if (!line->starts_with('{') || !line->ends_with('}')) return {};
    records.push_back({offset_in(text, *line), offset_in(text, *line) + line->size()});
  }
  return records;
}

bool is_record_list(std::string_view text, const std::vector<Extent>& values, bool as_lines) {
  if (values.size() > 1) return true;
  return as_lines && text[values[0].begin] == '{' && !contains(values[0].in(text), "\n");
}

tl::expected<Reading, Remark> build_json(Draft& draft, const std::vector<Extent>& values, bool as_lines) {
  const bool listed = is_record_list(draft.text, values, as_lines);
  DocumentBuilder builder;
  if (listed) builder.begin_array(values[0].begin);
  if (auto fault = parse_json(draft, values, builder)) return tl::unexpected(std::move(*fault));
  return draft.finish(builder, listed ? "jsonl" : "json");
}

Reading build_or_refuse(Draft& draft, const std::vector<Extent>& values, bool as_lines) {
  auto reading = build_json(draft, values, as_lines);
  return reading ? std::move(*reading) : draft.refuse(reading.error(), "json");
}

}  // namespace

std::optional<Reading> read_clean_json(Draft& draft, bool as_lines) {
  const Extent whole = trimmed_extent(draft.text);
  const std::string_view content = whole.in(draft.text);
  const bool object = content.starts_with('{') && content.ends_with('}');
  if (!object && !(content.starts_with('[') && content.ends_with(']'))) return std::nullopt;
  std::vector<Extent> values = record_lines(draft.text);
  if (values.empty()) values = {whole};
  auto reading = build_json(draft, values, as_lines);
  if (reading) return std::move(*reading);
  return std::nullopt;
}

std::optional<Reading> read_repaired_json(Draft& draft, JsonStart start, bool as_lines) {
  const FoundJson found = find_json(draft, start);
  if (found.empty()) return std::nullopt;
  if (found.fault) return draft.refuse(*found.fault, as_lines ? "jsonl" : "json");
  if (found.values.size() > 1 && contains(found.values[0].in(draft.text), "\n")) {
    draft.repaired(
        fmt::format("{} JSON documents, one after another, were read as a list", found.values.size()),
        found.values[1].begin);
  }
  return build_or_refuse(draft, found.values, as_lines);
}

Reading read_json_from_start(Draft& draft) {
  const std::size_t begin = trimmed_extent(draft.text).begin;
  const Scan scan = scan_json(draft.text, begin, draft.limits);
  if (scan.fault) return draft.refuse(*scan.fault, "json");
  apply_repairs(draft, scan);
  const std::string_view rest = trim(std::string_view(draft.text).substr(scan.end));
  if (!rest.empty()) draft.ambiguous("the JSON ends here, and the text after it was not read", scan.end);
  return build_or_refuse(draft, {{begin, scan.end}}, false);
}

}  // namespace benchaudit::read
