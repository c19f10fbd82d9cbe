#include "checks/stats/lists.h"

#include <algorithm>

#include "checks/stats/words.h"
#include "claims/cases.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

const WordList k_numbered_words("stats.numbered");
const WordList k_seed_words("stats.seeds");

bool holds_only_numbers(Value list, int depth) {
  for (const Value item : list) {
    if (item.is_array() ? depth == 0 || !holds_only_numbers(item, depth - 1)
                        : !item.is_number() && !item.is_null())
      return false;
  }
  return true;
}

/// Whether the key is a word for a run with its number, and at most a unit.
bool is_numbered(const Receipt& receipt, const Name& name) {
  if (name.statistic != Statistic::none || name.subject.empty() || name.subject.size() > 2) return false;
  const std::string_view first = name.words.front();
  if (name.subject.size() == 2 || is_decimal(name.subject.front()))
    return is_decimal(name.subject.back()) && name.starts_with(k_numbered_words);
  const std::string_view stem = first.substr(0, first.find_last_not_of("0123456789") + 1);
  return stem.size() < first.size() && receipt.name(stem).is(k_numbered_words);
}

}  // namespace

bool is_number_list(const Receipt& receipt, Value value) {
  if (!value.is_array()) return false;
  const Name& name = receipt.name(value);
  const bool of_seeds = name.has(k_seed_words) && (value.size() == 0 || value.at(0).is_integer());
  return !of_seeds && !name.has(k_not_sample_words) && holds_only_numbers(value, 1);
}

bool is_number_map(const Receipt& receipt, Value value) {
  constexpr std::size_t k_most_keyed_samples = 1000;
  if (!value.is_object() || value.size() < 2 || value.size() > k_most_keyed_samples ||
      !value.at(0).is_number())
    return false;
  // Otherwise bare numbers are as often percentiles or sizes.
  const bool of_runs = under_key(receipt, value, 1, [](const Name& key) {
    return key.has(k_numbered_words) || key.has(k_seed_words) || key.has(k_sample_words);
  });
  for (const Value field : value) {
    if (!field.is_number() ||
        !((of_runs && is_decimal(field.key())) || is_numbered(receipt, receipt.name(field))))
      return false;
  }
  return !receipt.name(value).has(k_not_sample_words);
}

std::vector<Value> numbered_fields(const Receipt& receipt, Value object) {
  std::vector<Value> fields;
  for (const Value field : Fields(object)) {
    if (!field.is_number() || !is_numbered(receipt, receipt.name(field))) continue;
    if (!fields.empty() && receipt.name(field).unit != receipt.name(fields.front()).unit) return {};
    fields.push_back(field);
  }
  if (fields.size() < 2) fields.clear();
  return fields;
}

bool has_numbered_keys(const Receipt& receipt) {
  for (KeyId key = 1; key < receipt.document.key_count(); ++key) {
    if (is_numbered(receipt, receipt.name(key))) return true;
  }
  return false;
}

void append_numbers(Value value, std::vector<Value>& numbers) {
  if (value.is_number()) numbers.push_back(value);
  if (!value.is_array()) return;
  for (const Value item : value) append_numbers(item, numbers);
}

}  // namespace benchaudit::stats
