// Tells receipts from the other data files that a folder walk meets.
#include <algorithm>

#include "checks/input/evidence.h"
#include "checks/input/input.h"
#include "claims/cases.h"
#include "claims/phrases.h"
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
const WordList k_sample_words("input.samples");

constexpr std::size_t k_most_legible_bytes = 1 << 16;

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

bool is_log_record(const Receipt& receipt, Value record) {
  // A small number is more likely a level of compression or optimisation.
  constexpr double k_least_numeric_level = 20;
  const auto is_level = [&](Value field) {
    return receipt.name(field).is(k_log_levels) &&
           (field.is_string() || field.number() >= k_least_numeric_level);
  };
  const auto is_message = [&](Value field) {
    return field.is_string() && receipt.name(field).is(k_log_messages);
  };
  return Fields(record).find(is_level) && Fields(record).find(is_message);
}

bool is_other_document(const Receipt& receipt) {
  const Value root = receipt.root();
  if (root.is_array()) {
    for (const Value row : root) {
      if (!is_log_record(receipt, row)) return false;
    }
    return root.size() > 0;
  }
  // The keys of a vocabulary or an index are data, and some of them happen to name a statistic.
  constexpr std::size_t k_fewest_of_an_index = 1000;
  if (root.size() >= k_fewest_of_an_index &&
      !Fields(root).find([](Value entry) { return !entry.is_integer(); }))
    return true;
  const std::string_view schema = root["$schema"].text();
  for (const std::string& other : k_other_schemas.entries()) {
    if (contains(schema, other)) return true;
  }
  for (const Value member : root) {
    if (receipt.name(member).is(k_other_root_keys) && is_listed(member.key(), k_other_root_keys)) return true;
  }
  return is_own_output(root);
}

/// The keys that can still be made out in a damaged file: quoted words before a colon, or a header's cells.
std::vector<std::string_view> legible_keys(std::string_view text, bool is_table) {
  text = text.substr(0, k_most_legible_bytes);
  std::vector<std::string_view> keys;
  if (is_table) {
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

/// Whether the first JSON files beside it, such as meshes or translations, show no sign of a measurement.
bool lies_among_other_data(const Receipt& receipt) {
  constexpr int k_files_asked = 3, k_most_files_read = 16;
  const auto is_measured = [&](std::string_view key) {
    const Name& name = receipt.name(key);
    return name.statistic != Statistic::none || name.unit.dimension != Dimension::none ||
           name.has(k_sample_words);
  };
  const std::string folder(parent_path(receipt.path));
  int asked = 0;
  int opened = 0;
  for (const Entry& entry : receipt.source.list(folder).value_or(std::vector<Entry>())) {
    if (extension(entry.name) != ".json") continue;
    if (++opened > k_most_files_read) break;
    const std::string text =
        receipt.source.read(join_path(folder, entry.name), k_most_legible_bytes).value_or("");
    const std::vector<std::string_view> keys = legible_keys(text, false);
    if (std::ranges::any_of(keys, is_measured)) return false;
    if (!keys.empty() && ++asked == k_files_asked) return true;
  }
  return false;
}

/// Only its place can speak for a file of which nothing is legible. Deep in a project, an empty file is as
/// often a cache or a stub, and a trace, a captured stream or a list of failures may have nothing in it. JSON
/// Lines without a line are a well-formed list of nothing, so there the name itself must promise results.
bool is_where_results_lie(const Receipt& receipt) {
  const std::string_view path = receipt.path;
  const std::string_view folder = parent_path(path);
  if (has_phrase(file_name(path), "input.streams")) return false;
  if (speaks_of_results(file_name(path)) ||
      speaks_of_results(extension(path) == ".jsonl" ? file_name(folder) : folder))
    return true;
  // A hidden folder holds the state of a tool.
  return folder.empty() ||
         (!contains(folder, "/") && !folder.starts_with('.') && !lies_among_other_data(receipt));
}

bool lies_directly_in(std::string_view path, std::string_view folders) {
  return is_phrase(file_name(parent_path(path)), folders) && !speaks_of_results(file_name(path));
}

/// The tests, the examples and the benchmarks of a parser keep broken files on purpose.
bool is_input_of_tests(std::string_view path) {
  const auto holds_tests = [](std::string_view folder) {
    return is_phrase(folder, "input.tests") || folder == "examples";
  };
  return lies_directly_in(path, "input.payloads") ||
         (!speaks_of_results(path) && std::ranges::any_of(split(parent_path(path), '/'), holds_tests));
}

bool may_have_been_receipt(const Receipt& receipt) {
  const std::string_view format = receipt.document.format();
  const std::string_view text = trim(receipt.document.text());
  const bool promised = read::has_receipt_name(receipt.path) && !is_input_of_tests(receipt.path);
  if (format == "lfs-pointer") return false;
  if (format == "empty" || format == "gzip" || format == "unknown")
    return promised && is_where_results_lie(receipt) && !read::is_bag_payload(receipt.source, receipt.path);
  const bool table = format == "csv" || format == "tsv";
  if (!table && !format.starts_with("json")) return true;
  const std::vector<std::string_view> keys = legible_keys(receipt.document.text(), table);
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
  // The reply of a model is saved for a person to read, and often cut short on purpose.
  if (any_key([](std::string_view key, const Name&) { return is_phrase(key, "input.reply"); })) return false;
  // Free text with some JSON in it is easily misjudged, so it needs a statistic or samples to count.
  if (!promised) {
    return !table && any_key([](std::string_view, const Name& name) {
      return name.statistic == Statistic::median || name.statistic == Statistic::mean ||
             name.is(k_sample_words);
    });
  }
  if (any_key([](std::string_view, const Name& name) { return names_evidence(name); })) return true;
  const auto count = [&](char c) { return std::count(text.begin(), text.end(), c); };
  const bool cut_off = count('{') + count('[') > count('}') + count(']');
  // A receipt may be cut off before its first result, but not after this many keys of something else.
  constexpr std::size_t k_most_preamble_keys = 8;
  const bool may_be_preamble =
      keys.size() <= k_most_preamble_keys || speaks_of_results(file_name(receipt.path)) ||
      any_key([](std::string_view, const Name& name) { return has_word(name.words, "run.machine"); });
  return !table && ((cut_off && may_be_preamble) || keys.empty()) &&
         !read::is_bag_payload(receipt.source, receipt.path);
}

}  // namespace

bool is_test_fixture(const Receipt& receipt) {
  bool in_tests = false;
  // At the top, such a folder may hold a project's real receipts, so there the file's name must agree.
  bool needs_name = !has_word(split_words(file_name(receipt.path)), "input.inner_fixtures");
  for (const std::string_view folder : split(parent_path(receipt.path), '/')) {
    if (is_phrase(folder, "input.test_data") || (in_tests && is_phrase(folder, "input.fixtures")) ||
        (!needs_name && is_phrase(folder, "input.inner_fixtures")))
      return receipt.settings.include.empty();
    in_tests |= is_phrase(folder, "input.tests");
    needs_name = false;
  }
  return false;
}

bool is_bare_header(const Document& document) {
  return (document.format() == "csv" || document.format() == "tsv") && document.root() &&
         document.root().size() == 0;
}

bool is_receipt(const Receipt& receipt) {
  const std::string_view format = receipt.document.format();
  const Value root = receipt.root();
  if (is_other_file(receipt.path) || is_test_fixture(receipt)) return false;
  if (!root || is_bare_header(receipt.document)) return may_have_been_receipt(receipt);
  if (format == "catch2-tests" || format == "mlperf-responses" || format == "mlperf-old-detail") return false;
  const bool generic = format.starts_with("json") || format == "csv" || format == "tsv";
  return !generic || (!lies_directly_in(receipt.path, "input.setups") && !is_other_document(receipt) &&
                      has_evidence(receipt));
}

}  // namespace benchaudit::input
