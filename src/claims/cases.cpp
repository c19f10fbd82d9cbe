#include "claims/cases.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "util/text.h"

namespace benchaudit {
namespace {

const WordList k_case_name_keys("failure.case_name");

constexpr std::size_t k_longest_label_part = 48;

/// A record without a name is known by its first short strings, or else by its position.
std::string item_label(const Receipt& receipt, Value item) {
  // A mark such as ":)" or "?" under `label` says how the case went.
  const auto is_mark = [](char c) { return std::ispunct(static_cast<unsigned char>(c)) != 0; };
  if (const Value name = case_name(receipt, item); !std::ranges::all_of(name.text(), is_mark))
    return clip(name.text(), k_longest_label_part);
  std::string label = std::string(item.parent().key().empty() ? "rows" : item.parent().key()) + '[' +
                      std::to_string(item.index()) + ']';
  std::vector<std::string> words;
  for (const Value field : Fields(item)) {
    const bool is_tag =
        field.is_string() && !field.text().empty() && field.text().size() <= 20 && is_letter(field.text()[0]);
    if (is_tag && words.size() < 2) words.emplace_back(field.text());
  }
  return clip(words.empty() ? label : label + " (" + join(words, ", ") + ")", 2 * k_longest_label_part);
}

}  // namespace

bool lies_within(Value value, Value container) {
  while (value && value != container) value = value.parent();
  return static_cast<bool>(value);
}

Value enclosing_item(Value value) {
  while (value && !(value.is_object() && value.parent().is_array())) value = value.parent();
  return value;
}

Value case_name(const Receipt& receipt, Value record) {
  return Fields(record).find([&](Value field) {
    return field.is_string() && !field.text().empty() && receipt.name(field).is(k_case_name_keys);
  });
}

bool holds_a_timing(const Receipt& receipt, Value value) {
  for (const Value child : value) {
    if (holds_a_timing(receipt, child)) return true;
  }
  return value.is_number() && (receipt.is_time(value) || receipt.unit(value).dimension == Dimension::rate);
}

std::string case_label(const Receipt& receipt, Value value) {
  const Value item = enclosing_item(value);
  std::vector<std::string> keys;
  for (; value && value != item && keys.size() < 3; value = value.parent()) {
    if (value.key_id() != k_no_key) keys.push_back(clip(value.key(), k_longest_label_part));
  }
  std::reverse(keys.begin(), keys.end());
  const std::string path = join(keys, ".");
  if (!item) return path.empty() ? "the run" : path;
  return path.empty() ? item_label(receipt, item) : item_label(receipt, item) + ' ' + path;
}

}  // namespace benchaudit
