#include "model/labels.h"

#include <algorithm>
#include <bit>

#include "read/file_name.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::model {
namespace {

constexpr std::size_t k_longest_label = 300;
constexpr std::size_t k_longest_list_label = 8;
constexpr std::size_t k_longest_phrase = 8;

class Speller {
 public:
  void add(std::string_view text) {
    bool separated = true;
    for (const char c : text) {
      if (!is_letter(c) && !is_digit(c) && c != '+' && c != '#' && static_cast<unsigned char>(c) < 0x80) {
        separated = true;
        continue;
      }
      if (separated && is_digit(c) && is_digit(last_)) put('.');
      put(to_lower(c));
      separated = false;
    }
  }
  Label label() const { return last_ != 0 ? mixed(hash_, 1) : 0; }

 private:
  void put(char c) {
    hash_ = (hash_ + static_cast<unsigned char>(c)) * k_multiplier;
    last_ = c;
  }

  static constexpr Hash k_multiplier = 0x9E3779B97F4A7C15;
  Hash hash_ = 0;
  char last_ = 0;
};

Label label_of_number(double number) {
  return mixed(2, std::bit_cast<Hash>(number + 0.0));
}

}  // namespace

Label label_of(std::string_view text) {
  if (text.empty() || text.size() > k_longest_label) return 0;
  if (is_digit(text.back()) && (is_digit(text.front()) || text.front() == '-')) {
    if (const auto number = parse_number(text)) return label_of_number(*number);
  }
  Speller speller;
  speller.add(text);
  return speller.label();
}

Label label_of(Value value) {
  if (value.is_boolean()) return label_of(value.is_true() ? "true" : "false");
  if (value.is_number()) return label_of_number(value.number());
  if (value.is_string()) return label_of(value.text());
  if (!value.is_array() || value.size() > k_longest_list_label || value.at(0).is_container()) return 0;
  Label label = 0;
  for (const Value item : value) label = mixed(label, item.is_container() ? 0 : label_of(item));
  return label;
}

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name(read::without_gz(path));
  return name.substr(0, name.rfind('.'));
}

bool is_data_file(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  if (dot == std::string_view::npos || path.size() - dot > 7 || path.size() > k_longest_label) return false;
  const read::NameHint hint = read::hint_in_name(path);
  return hint == read::NameHint::json || hint == read::NameHint::json_lines || hint == read::NameHint::table;
}

std::vector<Phrase> phrases_in(std::span<const std::string_view> words) {
  std::vector<Phrase> phrases;
  for (std::size_t first = 0; first < words.size(); ++first) {
    Speller speller;
    for (std::size_t last = first; last < std::min(words.size(), first + k_longest_phrase); ++last) {
      const std::string_view word = words[last];
      const auto add = [&](Label label) {
        phrases.push_back(
            {label, static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(last - first + 1)});
      };
      Speller singular = speller;
      speller.add(word);
      add(last == first ? label_of(word) : speller.label());
      if (word.size() > 3 && word.back() == 's') {
        singular.add(word.substr(0, word.size() - (word.ends_with("sses") ? 2 : 1)));
        add(singular.label());
      }
    }
  }
  std::ranges::stable_sort(phrases, [](const Phrase& a, const Phrase& b) { return a.length > b.length; });
  return phrases;
}

}  // namespace benchaudit::model
