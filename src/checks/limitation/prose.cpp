#include "checks/limitation/prose.h"

#include <algorithm>

#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::limitation {
namespace {

constexpr std::size_t k_longest_sentence = 1000;
constexpr std::size_t k_reach_before = 8;
constexpr std::size_t k_reach_after = 4;

bool word_matches(std::string_view word, std::string_view pattern) {
  if (pattern == "#") return word.size() <= 6 && is_phrase(word, "prose.small_number");
  return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1)) : word == pattern;
}

}  // namespace

std::vector<std::string_view> split_sentences(std::string_view text) {
  std::vector<std::string_view> sentences;
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool stops = (text[i] == '.' || text[i] == '!' || text[i] == '?') && i + 2 < text.size() &&
                       is_space(text[i + 1]) && !(i >= 2 && text[i - 2] == '.');
    if (!stops && i + 1 < text.size()) continue;
    const std::string_view sentence = trim(text.substr(start, i + 1 - start));
    if (!sentence.empty()) sentences.push_back(sentence);
    start = i + 1;
  }
  return sentences;
}

Sentence::Sentence(std::string_view text) : text_(clip(text, k_longest_sentence)) {
  std::vector<char> breaks;  // The punctuation before each word.
  char pending = ' ';
  bool in_word = false;
  for (std::size_t i = 0; i < text_.size(); ++i) {
    const char c = text_[i];
    const bool decimal_point = c == '.' && in_word && i + 1 < text_.size() && is_digit(text_[i + 1]);
    if (!is_letter(c) && !is_digit(c) && !decimal_point) {
      if (contains(",;:()", std::string_view(&c, 1)) && pending != ';') pending = c;
      in_word = false;
      continue;
    }
    if (!in_word) {
      words_.emplace_back();
      breaks.push_back(pending);
      pending = ' ';
    }
    words_.back().text += to_lower(c);
    in_word = true;
  }
  // "wasn't" was split at its apostrophe.
  for (std::size_t i = 1; i < words_.size(); ++i) {
    if (words_[i].text == "t" && words_[i - 1].text.ends_with('n')) words_[i].text = "not";
  }
  mark_clauses(breaks);
}

void Sentence::mark_clauses(const std::vector<char>& breaks) {
  // In "no crashes, timeouts or errors" the comma does not end the reach of "no".
  const auto list_goes_on = [&](std::size_t from) {
    for (std::size_t i = from; i < std::min(words_.size(), from + 6); ++i) {
      if (words_[i].text == "or" || words_[i].text == "nor") return true;
    }
    return false;
  };
  std::size_t clause = 0;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    const std::string& word = words_[i].text;
    // "Noise: none" is one statement.
    const bool answers = breaks[i] == ':' && i + 1 == words_.size();
    const bool punctuated = breaks[i] == ',' ? !list_goes_on(i) : breaks[i] != ' ' && !answers;
    if (punctuated || is_phrase(word, "prose.clause_start") || (word == "and" && words_.size() - i > 3))
      ++clause;
    words_[i].clause = clause;
  }
}

std::size_t Sentence::match(std::size_t first, std::string_view phrase) const {
  std::size_t at = first;
  for (; !phrase.empty(); ++at) {
    const std::string_view pattern = phrase.substr(0, phrase.find(' '));
    if (at == words_.size() || !word_matches(words_[at].text, pattern)) return 0;
    phrase.remove_prefix(std::min(phrase.size(), pattern.size() + 1));
  }
  return at - first;
}

bool Sentence::any_in(std::size_t first, std::size_t end, std::string_view list) const {
  for (const std::string& phrase : phrases(list)) {
    for (std::size_t i = first; i < end; ++i) {
      if (match(i, phrase) > 0) return true;
    }
  }
  return false;
}

bool Sentence::is_denied(std::size_t first, std::size_t end) const {
  std::size_t from = first;
  while (from > 0 && first - from < k_reach_before && words_[from - 1].clause == words_[first].clause) --from;
  std::size_t to = end;
  while (to < words_.size() && to - end < k_reach_after && words_[to].clause == words_[first].clause) ++to;
  const bool negated =
      any_in(from, first, "prose.negation") || (first > from && words_[first - 1].text == "0");
  if (any_in(from, first, "prose.removal") || any_in(end, to, "prose.removal"))
    return !negated && !any_in(end, to, "prose.negation");
  // "Failed cases are not included" admits the failures: only a word close to the mention dismisses it.
  const bool dismissed =
      any_in(end, std::min(to, end + 3), "prose.dismissal") && !any_in(end, to, "prose.treatment");
  return negated || dismissed;
}

bool Sentence::mentions(std::string_view phrase) const {
  for (std::size_t i = 0; i < words_.size(); ++i) {
    if (match(i, phrase) > 0) return true;
  }
  return false;
}

bool Sentence::affirms(std::string_view phrase) const {
  for (std::size_t i = 0; i < words_.size(); ++i) {
    const std::size_t length = match(i, phrase);
    if (length > 0 && !is_denied(i, i + length)) return true;
  }
  return false;
}

}  // namespace benchaudit::limitation
