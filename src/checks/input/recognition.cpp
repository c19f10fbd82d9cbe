// Tells receipts from the other data files that a folder walk meets.
#include <algorithm>

#include "checks/input/input.h"
#include "read/checksum_list.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::input {
namespace {

const WordList k_other_files("input.other_files");
const WordList k_other_root_keys("input.other_root_keys");
const WordList k_other_schemas("input.other_schemas");
const WordList k_log_levels("input.log_levels");
const WordList k_log_messages("input.log_messages");
const WordList k_result_words("input.results");
const WordList k_sample_words("input.samples");
const WordList k_setting_words("input.settings");
const WordList k_receipt_keys("input.receipt_keys");
const WordList k_digest_words("input.digests");
const WordList k_time_words("unit.duration");

bool is_other_file(std::string_view path) {
  const auto globs = k_other_files.entries();
  const std::string_view name = file_name(path);
  // macOS leaves "._name" beside a file on foreign disks.
  return name.starts_with("._") || std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) {
           return glob.find_first_of("*/") == std::string::npos ? glob == name : matches_glob(glob, path);
         });
}

bool is_listed(std::string_view key, const WordList& list) {
  const auto entries = list.entries();
  return std::find(entries.begin(), entries.end(), key) != entries.end();
}

bool is_own_output(Value root) {
  const Value receipts = root["receipts"];
  return root["schema"].is_number() && receipts.is_array() &&
         (receipts.size() == 0 || (receipts.at(0)["verdict"] && receipts.at(0)["claims"]));
}

bool is_other_document(const Receipt& receipt) {
  const Value root = receipt.root();
  if (root.is_array()) {
    bool level = false;
    bool message = false;
    for (const Value member : root.at(0)) {
      // A small number is more likely a level of compression or optimisation.
      constexpr double k_least_numeric_level = 20;
      level |= receipt.name(member).is(k_log_levels) &&
               (member.is_string() || member.number() >= k_least_numeric_level);
      message |= member.is_string() && receipt.name(member).is(k_log_messages);
    }
    return level && message;
  }
  const std::string_view schema = root["$schema"].text();
  for (const std::string& other : k_other_schemas.entries()) {
    if (contains(schema, other)) return true;
  }
  for (const Value member : root) {
    if (receipt.name(member).is(k_other_root_keys) && is_listed(member.key(), k_other_root_keys)) return true;
  }
  return is_own_output(root);
}

/// Whether the key names something that a run measures or counts.
bool names_result(const Name& name) {
  using enum Statistic;
  const bool weak = name.statistic == none || name.statistic == minimum || name.statistic == maximum ||
                    name.statistic == sum || name.statistic == range;
  if (!weak) return true;
  if (name.has(k_setting_words)) return false;
  return name.unit.dimension == Dimension::time || name.unit.dimension == Dimension::rate ||
         name.has(k_time_words) || name.has(k_result_words) || name.has(k_sample_words);
}

/// A number, or one a little way down in a container.
bool holds_measurement(Value value, int depth = 0) {
  constexpr int k_deepest = 3;
  constexpr std::size_t k_most_tried = 8;
  if (value.is_number()) return true;
  for (std::size_t i = 0; depth < k_deepest && i < std::min(value.size(), k_most_tried); ++i) {
    if (holds_measurement(value.at(i), depth + 1)) return true;
  }
  return false;
}

/// Seconds since 1970, under a key such as "time".
bool is_timestamp(Value value, const Name& key) {
  return key.is(k_time_words) && value.number() >= 1e9 && value.number() < 3e9;
}

bool is_digest(Value value, const Name& key) {
  std::string_view text = value.text();
  text.remove_prefix(text.find(':') + 1);
  const bool named = key.has(k_digest_words);
  return (text.size() == 64 || (named && text.size() >= 32)) && is_hex(text);
}

bool has_evidence(const Receipt& receipt) {
  const Document& document = receipt.document;
  std::vector<std::uint8_t> tries(document.key_count());
  for (NodeId id = 0; id < document.node_count(); ++id) {
    // The first values of a key speak for the rest, which keeps a large data set cheap.
    constexpr std::uint8_t k_most_tries = 200;
    const Value value = document.value(id);
    if (value.key_id() == k_no_key || value.is_null() || tries[value.key_id()] == k_most_tries) continue;
    ++tries[value.key_id()];
    const Name& name = receipt.name(value);
    if (name.is(k_receipt_keys) || (value.is_string() && is_digest(value, name))) return true;
    if (name.has(k_digest_words) && value.is_container() && is_digest(value.at(0), name)) return true;
    if (names_result(name) && holds_measurement(value) && !is_timestamp(value, name)) return true;
  }
  return false;
}

/// The keys that can still be made out in a damaged file: quoted words before a colon, or a header's cells.
std::vector<std::string_view> legible_keys(const Document& document) {
  constexpr std::size_t k_most_bytes = 1 << 16;
  const std::string_view text = document.text().substr(0, k_most_bytes);
  std::vector<std::string_view> keys;
  if (document.format() == "csv" || document.format() == "tsv") {
    for (std::size_t at = 0, end = 0; at < text.size() && keys.size() < 200; at = end + 1) {
      end = std::min(text.find_first_of(",;\t\n", at), text.size());
      constexpr std::size_t k_longest_name = 32;
      if (end - at <= k_longest_name) keys.push_back(text.substr(at, end - at));
    }
    return keys;
  }
  for (std::size_t end = text.find("\":", 1); end != std::string_view::npos;
       end = text.find("\":", end + 1)) {
    const std::size_t start = text.rfind('"', end - 1) + 1;
    keys.push_back(text.substr(start, end - start));
  }
  return keys;
}

bool may_have_been_receipt(const Receipt& receipt) {
  const std::string_view format = receipt.document.format();
  const std::string_view text = trim(receipt.document.text());
  const bool promised = read::has_receipt_name(receipt.path);
  if (format == "lfs-pointer") return false;
  if (format == "empty" || format == "gzip" || format == "unknown")
    return promised && !read::is_bag_payload(receipt.source, receipt.path);
  const bool table = format == "csv" || format == "tsv";
  if (!table && !format.starts_with("json")) return true;
  const std::vector<std::string_view> keys = legible_keys(receipt.document);
  const auto any_key = [&](const auto& test) {
    return std::any_of(keys.begin(), keys.end(),
                       [&](std::string_view key) { return test(key, receipt.name(key)); });
  };
  if (any_key([](std::string_view key, const Name& name) {
        return name.is(k_other_root_keys) && is_listed(key, k_other_root_keys);
      }))
    return false;
  if (any_key([](std::string_view, const Name& name) { return name.is(k_log_levels); }) &&
      any_key([](std::string_view, const Name& name) { return name.is(k_log_messages); }))
    return false;
  // Free text with some JSON in it is easily misjudged, so it needs a statistic or samples to count.
  if (!promised) {
    return !table && any_key([](std::string_view, const Name& name) {
      return name.statistic == Statistic::median || name.statistic == Statistic::mean ||
             name.is(k_sample_words);
    });
  }
  if (any_key([](std::string_view, const Name& name) {
        return names_result(name) || name.is(k_receipt_keys) || name.has(k_digest_words);
      }))
    return true;
  const auto count = [&](char c) { return std::count(text.begin(), text.end(), c); };
  const bool cut_off = count('{') + count('[') > count('}') + count(']');
  return !table && (cut_off || keys.empty()) && !read::is_bag_payload(receipt.source, receipt.path);
}

}  // namespace

bool is_receipt(const Receipt& receipt) {
  const std::string_view format = receipt.document.format();
  const Value root = receipt.root();
  if (is_other_file(receipt.path)) return false;
  if (!root) return may_have_been_receipt(receipt);
  if (format == "catch2-tests" || format == "mlperf-responses" || format == "mlperf-old-detail") return false;
  const bool generic = format.starts_with("json") || format == "csv" || format == "tsv";
  return !generic || (!is_other_document(receipt) && has_evidence(receipt));
}

}  // namespace benchaudit::input
