#include "model/wording.h"

#include <algorithm>
#include <string>

#include "util/text.h"

namespace benchaudit::model {
namespace {

constexpr std::size_t k_longest_wording = 400;
/// "Needle in a haystack" is `needleinahaystack`.
constexpr std::size_t k_most_words_run_together = 4;

/// The bytes of the letter at `at`; 0 for punctuation, arrows, superscripts and emoji.
std::size_t letter_length(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  const auto lead = static_cast<unsigned char>(rest.front());
  if (lead < 0xC0) return is_letter(rest.front()) ? 1 : 0;
  if ((lead == 0xC2 && !rest.starts_with("µ")) || rest.starts_with("×") || lead == 0xE2 || lead >= 0xEF)
    return 0;
  return std::min<std::size_t>(lead < 0xE0 ? 2 : 3, rest.size());
}

/// "2.5", "0.6.11", and "7,168" without its comma.
std::string take_number(std::string_view text, std::size_t& at) {
  const auto digit_at = [&](std::size_t i) { return i < text.size() && is_digit(text[i]); };
  std::string number;
  for (; at < text.size(); ++at) {
    if (text[at] == ',' && digit_at(at + 1) && digit_at(at + 2) && digit_at(at + 3) && !digit_at(at + 4))
      continue;
    if (!digit_at(at) && (text[at] != '.' || !digit_at(at + 1))) break;
    number += text[at];
  }
  return number;
}

std::vector<std::string> pieces_of(std::string_view text, const Names& names) {
  std::vector<std::string> pieces;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    if (is_digit(text[at])) {
      const bool is_negative = at == 1 && text[0] == '-';
      std::string number = (is_negative ? "-" : "") + take_number(text, at);
      const bool follows_letter = start > 0 && is_letter(text[start - 1]) && pieces.back().size() == 1;
      if (follows_letter && names.of(pieces.back() + number).statistic != Statistic::none) {
        pieces.back() += number;  // "p50" is "median".
      } else {
        pieces.push_back(std::move(number));
      }
      continue;
    }
    while (at < text.size() && letter_length(text, at) > 0) at += letter_length(text, at);
    if (at == start) {
      ++at;
      continue;
    }
    for (std::string& word : split_words(text.substr(start, at - start))) pieces.push_back(std::move(word));
    if (text.substr(at).starts_with("++") || text.substr(at).starts_with('#')) pieces.back() += text[at];
  }
  return pieces;
}

}  // namespace

void Wording::add(std::string_view text, const Names& names) {
  std::vector<std::string> pieces = pieces_of(text.substr(0, k_longest_wording), names);
  const std::size_t base = words.size();
  pieces.resize(std::min(pieces.size(), k_most_words - base));
  texts.push_back(((WordMask{1} << pieces.size()) - 1) << base);
  for (std::size_t first = 0; first < pieces.size(); ++first) {
    const std::string& piece = pieces[first];
    const WordMask bit = WordMask{1} << (base + first);
    words.push_back(label_of(piece));
    spellings.push_back({words.back(), bit, true});
    telling |= bit;
    if (const auto number = is_digit(piece.back()) ? parse_number(piece) : std::nullopt) {
      numbers |= bit;
      // "8K" is 8000 or 8192.
      const std::string_view next = first + 1 < pieces.size() ? pieces[first + 1] : std::string_view();
      for (const double thousand : {1000.0, 1024.0}) {
        const double factor = next.starts_with('k') ? thousand : thousand * thousand;
        if (next == "k" || next == "m" || next == "kb" || next == "mb" || next == "kib" || next == "mib")
          spellings.push_back({label_of(show_number(*number * factor)), bit * 3, true});
      }
    } else if (const Name& name = names.of(piece); !name.terms.empty() || name.statistic != Statistic::none) {
      const Term& term = name.statistic != Statistic::none ? name.statistic_term : name.terms.front();
      if (!is_digit(piece.front())) spellings.push_back({term.stem, bit, false});
      if (term.weight == Term::Weight::light) light |= bit;
      if (term.weight == Term::Weight::light || (piece == "s" && first > 0)) telling &= ~bit;
    } else {
      telling &= ~bit;
    }
    std::string run = piece;
    for (std::size_t last = first + 1; last < std::min(pieces.size(), first + k_most_words_run_together);
         ++last)
      spellings.push_back({label_of(run += ' ' + pieces[last]), (bit << (last - first + 1)) - bit, true});
  }
  for (const Spelling& spelling : spellings) sketch_.set(spelling.hash % sketch_.size());
}

Hash Wording::sum_of(WordMask mask) const {
  Hash sum = 0;
  for (std::size_t i = 0; i < words.size(); ++i) sum += (mask >> i & 1U) != 0 ? mixed(words[i], 0) : 0;
  return sum;
}

Overlap overlap(const Wording& mine, const Wording& theirs) {
  Overlap shared;
  for (const Wording::Spelling& own : mine.spellings) {
    if (!theirs.may_have(own.hash)) continue;
    bool is_new = (shared.mine & own.words) != own.words;
    for (const Wording::Spelling& other : theirs.spellings) {
      if (own.hash != other.hash) continue;
      shared.mine |= own.words;
      if (own.is_literal) shared.literally |= own.words;
      if (!is_new || (shared.theirs & other.words) == other.words) continue;
      shared.theirs |= other.words;
      is_new = false;
    }
  }
  return shared;
}

}  // namespace benchaudit::model
