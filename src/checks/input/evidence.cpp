#include "checks/input/evidence.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "claims/cases.h"
#include "claims/phrases.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::input {
namespace {

const WordList k_result_words("input.results");
const WordList k_score_words("input.scores");
const WordList k_summary_keys("role.aggregate");
const WordList k_sample_keys("input.samples");
const WordList k_setting_words("input.settings");
const WordList k_setting_blocks("failure.setting");
const WordList k_receipt_keys("input.receipt_keys");
const WordList k_digest_words("input.digests");
const WordList k_time_words("unit.duration");

/// The first values of a key speak for the rest, which keeps a large data set cheap.
constexpr std::uint8_t k_most_tries = 200;
constexpr std::size_t k_most_files_sought = 32;

/// What a key says of its numbers: nothing, that they may be measured or set, or that they are results.
enum class Hint { none, weak, strong };

Hint hint_of(const Name& name) {
  using enum Statistic;
  if (name.words.empty()) return Hint::none;
  const bool bounds = is_phrase(name.words[0], "input.bound");
  const bool plain = is_plain_or_sum(name.statistic) || name.statistic == minimum ||
                     name.statistic == maximum || name.statistic == range;
  if (!plain) return bounds ? Hint::weak : Hint::strong;
  if (name.has(k_setting_words)) return Hint::none;
  if (name.has(k_result_words) || name.has(k_sample_keys)) return bounds ? Hint::weak : Hint::strong;
  return name.unit.dimension == Dimension::time || name.unit.dimension == Dimension::rate ||
                 (name.has(k_time_words) && name.unit.dimension != Dimension::size) || name.has(k_score_words)
             ? Hint::weak
             : Hint::none;
}

/// People set round numbers, such as 250 and 0.8; instruments read others.
bool is_round(double number) {
  if (!std::isnormal(number)) return number == 0;
  const double leading = number / std::pow(10.0, std::floor(std::log10(std::abs(number))) - 1);
  return std::abs(leading - std::round(leading)) < 1e-9;
}

/// A number, or one a little way down in a container.
bool holds_number(Value value, bool round_counts, int depth = 0) {
  constexpr int k_deepest = 3;
  constexpr std::size_t k_most_tried = 8;
  if (value.is_number()) return round_counts || !is_round(value.number());
  for (std::size_t i = 0; depth < k_deepest && i < std::min(value.size(), k_most_tried); ++i) {
    if (holds_number(value.at(i), round_counts, depth + 1)) return true;
  }
  return false;
}

/// Seconds since 1970, under a key such as "time".
bool is_timestamp(Value value, const Name& key) {
  return key.is(k_time_words) && value.number() >= 1e9 && value.number() < 3e9;
}

/// As in `{"name": "parse", "value": 12, "unit": "ms"}`.
bool is_unit_of_timing(const Receipt& receipt, Value text) {
  constexpr std::size_t k_longest_unit = 16;
  if (!text.is_string() || text.key() != "unit" || text.text().size() > k_longest_unit ||
      !text.parent()["value"].is_number() || !case_name(receipt, text.parent()) ||
      !text.parent().parent().is_array())
    return false;
  const Dimension dimension = receipt.name("value " + std::string(text.text())).unit.dimension;
  return dimension == Dimension::time || dimension == Dimension::rate;
}

bool is_digest(Value value, const Name& key) {
  std::string_view text = value.text();
  text.remove_prefix(text.find(':') + 1);
  return value.is_string() && (text.size() == 64 || (key.has(k_digest_words) && text.size() >= 32)) &&
         is_hex(text);
}

/// "sweep-plan.json" and "protocol_v2.json", but not "plan-results.json".
bool names_plan(std::string_view name) {
  std::vector<std::string> words = split_words(name.substr(0, name.rfind('.')));
  std::erase_if(words, [](const std::string& word) { return is_digit(word.back()) || word == "example"; });
  return !words.empty() && is_phrase(words.back(), "input.plan_files");
}

/// Whether a digest's key, or a string beside it, names a file in the receipt's folder or below.
bool pins_file_beside(const Receipt& receipt, Value digest) {
  const std::string_view folder = parent_path(receipt.path);
  const auto is_beside = [&](std::string_view name) {
    return contains(name, ".") &&
           std::ranges::any_of(std::array{folder, std::string_view()}, [&](std::string_view from) {
             const auto path = resolve_path(from, name);
             return path && is_within(*path, folder) && receipt.source.stat(*path);
           });
  };
  return is_beside(digest.key()) || is_beside(digest.parent().key()) ||
         Fields(digest.parent()).find([&](Value field) {
           return field.is_string() && is_beside(field.text());
         });
}

}  // namespace

bool names_evidence(const Name& key) {
  return hint_of(key) != Hint::none || key.is(k_receipt_keys) || key.has(k_digest_words);
}

bool names_result(const Name& key) {
  return key.has(k_result_words) || key.has(k_score_words);
}

bool speaks_of_results(std::string_view path) {
  return has_word(split_words(path), "input.result_places");
}

bool has_evidence(const Receipt& receipt) {
  const Document& document = receipt.document;
  const bool is_plan = names_plan(file_name(receipt.path));
  const bool among_results = !is_plan && speaks_of_results(receipt.path);
  const bool pins_inputs = is_plan || has_word(split_words(file_name(receipt.path)), "input.input_lists");
  const bool is_called_a_result =
      !pins_inputs &&
      (has_word(split_words(file_name(receipt.path)), "input.result_names") ||
       std::ranges::any_of(split(parent_path(receipt.path), '/'), [](std::string_view folder) {
         return has_word(split_words(folder), "input.result_names");
       }));
  std::vector<std::uint8_t> tries(document.key_count());
  std::size_t sought = 0;
  for (NodeId id = 0; id < document.node_count(); ++id) {
    const Value value = document.value(id);
    if (value.key_id() == k_no_key || value.is_null() || tries[value.key_id()] == k_most_tries) continue;
    ++tries[value.key_id()];
    const Name& name = receipt.name(value);
    if (name.is(k_receipt_keys) || (!is_plan && is_unit_of_timing(receipt, value))) return true;
    // A lock file and a contract hold digests too, but of what lies elsewhere.
    const Value digest = value.is_container() && name.has(k_digest_words) ? value.at(0) : value;
    if (!pins_inputs && is_digest(digest, name) &&
        (among_results || (++sought <= k_most_files_sought && pins_file_beside(receipt, digest))))
      return true;
    if (value.is_string() || value.is_boolean()) continue;
    // Scores may be called anything, and are known by the summary that holds them.
    if (among_results && name.is(k_summary_keys) && value.is_object() && holds_number(value, true))
      return true;
    // What is called a result is one, whatever its numbers are called.
    if (is_called_a_result && value.is_number() && !value.is_integer() && !is_round(value.number()) &&
        !name.has(k_setting_words))
      return true;
    const Hint hint = hint_of(name);
    if (hint == Hint::weak && receipt.name(value.parent()).ends_with(k_setting_blocks)) continue;
    const bool is_average = name.statistic == Statistic::mean || name.statistic == Statistic::median;
    const bool round_counts =
        (is_average && hint == Hint::strong) ||
        (!is_plan && (hint == Hint::strong || among_results || document.root().is_array()));
    if (hint != Hint::none && holds_number(value, round_counts) && !is_timestamp(value, name)) return true;
  }
  return false;
}

}  // namespace benchaudit::input
