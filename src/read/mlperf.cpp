#include "read/mlperf.h"

#include <map>
#include <set>

#include "read/json.h"
#include "read/number.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

constexpr std::string_view k_summary_banner = "MLPerf Results Summary";
constexpr std::string_view k_record_mark = ":::MLLOG";
constexpr std::string_view k_digest_mark = "hash=";

bool has_line_starting(std::string_view text, std::string_view start) {
  Lines lines(text);
  while (const auto line = lines.next()) {
    if (line->starts_with(start)) return true;
  }
  return false;
}

/// "No errors encountered during test." or "2 ERRORS encountered. See detailed log."; `noun` is in lower
/// case.
bool is_tally(std::string_view line, std::string_view noun) {
  const std::string lower = to_lower(line.substr(0, 40));
  const std::size_t space = lower.find(' ');
  return (lower.starts_with("no ") || is_digit(lower[0])) && space != std::string::npos &&
         lower.compare(space + 1, noun.size(), noun) == 0 && contains(lower, " encountered");
}

/// "90.0th percentile latency (ns) " gives "90.0th_percentile_latency_ns".
std::string key_for_label(std::string_view label) {
  std::string key;
  for (const char c : label) {
    if (is_letter(c) || is_digit(c) || c == '.') key += to_lower(c);
    if ((c == ' ' || c == '_') && !key.empty() && key.back() != '_') key += '_';
  }
  if (key.ends_with('_')) key.pop_back();
  return key;
}

/// LoadGen gives the two logs of a run the same prefix and suffix.
void add_detail_log_name(std::string_view path, DocumentBuilder& builder) {
  constexpr std::string_view k_summary = "summary";
  std::string name(file_name(path));
  const std::size_t at = name.rfind(k_summary);
  if (at == std::string::npos) return;
  builder.key("detail_log");
  builder.string(name.replace(at, k_summary.size(), "detail"), 0);
}

Reading read_summary(Draft& draft, std::string_view path) {
  const std::string_view text = draft.text;
  DocumentBuilder builder;
  builder.begin_object(0);
  add_detail_log_name(path, builder);
  builder.key("loadgen_summary");
  builder.begin_object(0);
  std::set<std::string> keys;
  const auto add = [&](const std::string& key, std::string_view value) {
    // Old versions repeat labels in blocks about other quantities; the first block is about latency.
    if (key.empty() || value.empty() || !keys.insert(key).second) return;
    const std::size_t offset = offset_in(text, value);
    builder.key(key);
    if (const auto number = value == "No" ? Printed{.integer = true} : plain_number(value)) {
      builder.number(*number, offset, value == "No" ? 0 : value.size());
    } else {
      builder.string_in_text(offset, value.size(), offset);
    }
  };
  Lines lines(text);
  while (const auto line = lines.next()) {
    if (is_tally(*line, "warning") || is_tally(*line, "error")) {
      add(is_tally(*line, "error") ? "errors" : "warnings", line->substr(0, line->find(' ')));
    } else if (line->starts_with("WARNING: sample_concatenate_permutation")) {
      add("concatenates_permutations", *line);
    } else if (const std::size_t colon = line->find(':');
               colon != std::string_view::npos && !line->starts_with('*') && !line->starts_with("WARNING")) {
      add(key_for_label(line->substr(0, colon)), trim(line->substr(colon + 1)));
    }
  }
  if (!keys.contains("errors"))
    return draft.refuse("the file is cut off: the summary lacks its closing count of errors",
                        trim(text).size(), "mlperf-summary");
  return draft.finish(builder, "mlperf-summary");
}

void copy_scalar(Value value, DocumentBuilder& builder) {
  if (value.is_number()) {
    builder.number({value.number(), value.last_digit(), value.is_integer()}, value.offset(),
                   value.text().size());
  } else if (value.is_boolean()) {
    builder.boolean(value.is_true(), value.offset());
  } else {
    builder.string(value.text(), value.offset());
  }
}

/// The first value of each key, in order. A submission run generates queries for accuracy and then for
/// performance, so of the `generated_` keys it is the last before the result that counts.
std::vector<std::pair<std::string_view, Value>> values_by_key(Value records) {
  std::vector<std::pair<std::string_view, Value>> values;
  std::map<std::string_view, std::size_t> places;
  bool has_result = false;
  for (const Value record : records) {
    const std::string_view key = record["key"].text();
    const Value value = record["value"];
    // LoadGen's own commit and files say nothing of the system that was measured.
    if (key.empty() || !value || value.is_container() || key.starts_with("loadgen_git")) continue;
    has_result |= key.starts_with("result_");
    const auto [place, is_new] = places.try_emplace(key, values.size());
    if (is_new) values.emplace_back(key, value);
    if (!has_result && key.starts_with("generated_")) values[place->second].second = value;
  }
  return values;
}

/// Makes one object of the records' keys and values, with the messages of errors and warnings beside it.
void flatten_records(Value records, DocumentBuilder& builder) {
  builder.begin_object(0);
  builder.key("loadgen_detail");
  builder.begin_object(0);
  for (const auto& [key, value] : values_by_key(records)) {
    builder.key(key);
    copy_scalar(value, builder);
  }
  builder.end();
  for (const auto& [list, flag] : {std::pair("errors", "is_error"), std::pair("warnings", "is_warning")}) {
    builder.key(list);
    builder.begin_array(0);
    for (const Value record : records) {
      if (record["metadata"][flag].is_true())
        builder.string(record["value"].text(), record["value"].offset());
    }
    builder.end();
  }
}

Reading read_detail(Draft& draft) {
  std::vector<Extent> extents;
  Lines lines(draft.text);
  while (const auto line = lines.next()) {
    if (!line->starts_with(k_record_mark)) continue;
    const std::string_view record = trim(line->substr(k_record_mark.size()));
    const std::size_t offset = offset_in(draft.text, record);
    if (!record.starts_with('{') || !record.ends_with("}}"))
      return draft.refuse("the file is cut off or damaged: this record does not end", offset,
                          "mlperf-detail");
    extents.push_back({offset, offset + record.size()});
  }
  DocumentBuilder records;
  records.begin_array(0);
  if (auto fault = parse_json(draft, extents, records))
    return draft.refuse(std::move(*fault), "mlperf-detail");
  DocumentBuilder builder;
  flatten_records(records.finish(draft.text, "jsonl")->root(), builder);
  return draft.finish(builder, "mlperf-detail");
}

Reading read_accuracy_report(Draft& draft) {
  DocumentBuilder builder;
  builder.begin_object(0);
  builder.key("accuracy_log_hashes");
  builder.begin_array(0);
  Lines lines(draft.text);
  while (const auto line = lines.next()) {
    if (!line->starts_with(k_digest_mark)) continue;
    const std::size_t offset = offset_in(draft.text, *line) + k_digest_mark.size();
    builder.string_in_text(offset, line->size() - k_digest_mark.size(), offset);
  }
  return draft.finish(builder, "mlperf-accuracy");
}

/// The responses are a model's output and make no claim, so only whether they are whole is kept.
Reading read_responses(Draft& draft) {
  const std::size_t gap = std::min(draft.text.find("\n\n...\n\n"), draft.text.find("\n\r\n...\r\n\r\n"));
  const bool truncated = gap != std::string::npos;
  if (!truncated && !trim(draft.text).ends_with(']'))
    return draft.refuse("the file is cut off: it ends inside a list", draft.text.size(), "mlperf-responses");
  DocumentBuilder builder;
  builder.begin_object(0);
  builder.key("loadgen_responses_truncated");
  builder.boolean(truncated, truncated ? gap : 0);
  return draft.finish(builder, "mlperf-responses");
}

Reading read_old_detail(Draft& draft) {
  DocumentBuilder builder;
  builder.begin_object(0);
  return draft.finish(builder, "mlperf-old-detail");
}

}  // namespace

MlperfLog mlperf_log_kind(std::string_view head, std::string_view path) {
  const std::string_view first = Lines(head).next().value_or("");
  if (first.starts_with('[')) {
    const std::string_view start = head.substr(0, 64);
    if (contains(start, "{ \"seq_id\" : ") && contains(start, "\"qsl_idx\"")) return MlperfLog::responses;
  }
  if (first.empty() || first == "[" || first == "{" || first.starts_with("{\"") || first.starts_with("[{"))
    return MlperfLog::none;
  // The summary of an accuracy run has only its closing lines.
  if (is_tally(first, "warning") || has_line_starting(head, k_summary_banner)) return MlperfLog::summary;
  if (has_line_starting(head, k_record_mark) && contains(head, "\"loadgen_version\""))
    return MlperfLog::detail;
  if (first.starts_with("\"pid\": ") && contains(first, "\"ts\": ")) return MlperfLog::old_detail;
  if (file_name(path) == "accuracy.txt" && has_line_starting(head, k_digest_mark))
    return MlperfLog::accuracy_report;
  return MlperfLog::none;
}

Reading read_mlperf(Draft& draft, MlperfLog kind, std::string_view path) {
  if (kind == MlperfLog::summary) return read_summary(draft, path);
  if (kind == MlperfLog::detail) return read_detail(draft);
  if (kind == MlperfLog::old_detail) return read_old_detail(draft);
  return kind == MlperfLog::responses ? read_responses(draft) : read_accuracy_report(draft);
}

}  // namespace benchaudit::read
