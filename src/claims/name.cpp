// Splits a key into words and finds its unit, its statistic and its subject.
#include <algorithm>

#include "claims/lexicon.h"
#include "claims/vocabulary.h"
#include "util/text.h"

namespace benchaudit {
namespace {

const WordList k_filler_words("statistic.filler");
const WordList k_percentile_words("statistic.percentile");
const WordList k_counted_things("unit.counted");
const WordList k_structural_words("wording.structural");
const WordList k_elapsed_words("wording.elapsed");
const WordList k_qualifier_words("wording.qualifiers");

constexpr std::size_t k_longest_name = 256;

bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
bool is_word_byte(char c) {
  return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) >= 0x80;
}

bool starts_word(std::string_view text, std::size_t i) {
  if (!is_upper(text[i])) return false;
  // "MiB" is one word.
  if (text[i] == 'B' && i >= 2 && text[i - 1] == 'i' && is_upper(text[i - 2])) return false;
  if (!is_upper(text[i - 1])) return true;
  // The last capital of "TTFTMedian" starts a word; that of "GPUs" does not.
  const auto lower_at = [&](std::size_t at) {
    return at < text.size() && is_letter(text[at]) && !is_upper(text[at]);
  };
  return lower_at(i + 1) &&
         (text[i + 1] != 's' || lower_at(i + 2) || text[i] == 'M' || text[i] == 'N' || text[i] == 'U');
}

std::string singular(std::string word) {
  if (word.size() > 4 && word.ends_with("ies")) return word.replace(word.size() - 3, 3, "y");
  if (word.ends_with("ches") || word.ends_with("sses")) return word.erase(word.size() - 2);
  if (word.size() > 3 && word.back() == 's' && !word.ends_with("ss") && !word.ends_with("us"))
    word.pop_back();
  return word;
}

std::uint64_t hash_of_word(std::string_view word) {
  // The sums of such hashes must not collide, which those of FNV-1a do for words of like letters.
  std::uint64_t hash = stable_hash(word);
  hash = (hash ^ (hash >> 31U)) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29U);
}

/// One hash for "skip" and "skipped", "cache" and "cached", "recovery" and "recovered".
std::uint64_t hash_of_stem(std::string word) {
  constexpr std::size_t k_longest_stem = 7;
  if (std::any_of(word.begin(), word.end(), is_digit)) return hash_of_word(word);
  word = singular(std::move(word));
  if (word.size() > 5 && word.ends_with("ed")) word.erase(word.size() - 2);
  if (word.size() > 6 && word.ends_with("ing")) word.erase(word.size() - 3);
  if (word.size() > 3 && (word.back() == 'e' || word.back() == word[word.size() - 2])) word.pop_back();
  return hash_of_word(std::string_view(word).substr(0, k_longest_stem));
}

std::string word_for(Statistic statistic, double fraction) {
  switch (statistic) {
    case Statistic::mean:
      return "mean";
    case Statistic::median:
      return "median";
    case Statistic::minimum:
      return "min";
    case Statistic::maximum:
      return "max";
    case Statistic::sum:
      return "total";
    case Statistic::percentile:
      return "p" + show_number(100 * fraction);
    default:
      return "statistic " + std::to_string(static_cast<int>(statistic));
  }
}

class NameParser {
 public:
  NameParser(std::string_view text, const ProjectWords& project_words) {
    for (std::string& word : split_words(text.substr(0, k_longest_name))) {
      const auto own = std::find_if(project_words.begin(), project_words.end(),
                                    [&](const auto& entry) { return entry.first == word; });
      if (own == project_words.end()) {
        name_.words.push_back(std::move(word));
      } else {
        for (std::string& known : split_words(own->second)) name_.words.push_back(std::move(known));
      }
    }
    used_.resize(name_.words.size());
    single_.resize(name_.words.size());
    is_at_a_rank_ = contains(text, "p@") || contains(text, "P@");
  }

  Name parse() && {
    find_phrases();
    if (!is_at_a_rank_) find_percentile();
    find_statistic();
    find_unit();
    for (std::size_t i = 0; i < size(); ++i) {
      if (!used_[i] && !listed(i, k_filler_words)) name_.subject.push_back(singular(name_.words[i]));
      if (!used_[i]) name_.terms.push_back(term_at(i));
      name_.word_sum += hash_of_word(name_.words[i]);
    }
    if (name_.statistic != Statistic::none)
      name_.statistic_term = {hash_of_stem(word_for(name_.statistic, name_.fraction))};
    return std::move(name_);
  }

 private:
  struct Match {
    std::size_t first;
    std::size_t length;
    const Lexicon::Phrase* phrase;
  };

  std::size_t size() const { return name_.words.size(); }
  bool listed(std::size_t i, const WordList& list) const {
    return i < size() && single_[i] != nullptr && single_[i]->lists[list.index()];
  }
  std::optional<Unit> unit_at(std::size_t i) const {
    return i < size() && !used_[i] && single_[i] != nullptr ? single_[i]->unit : std::nullopt;
  }
  Term term_at(std::size_t i) const {
    const Lexicon::Phrase* known = single_[i];
    if (known == nullptr) return {hash_of_stem(name_.words[i])};
    if (known->statistic != Statistic::none)
      return {hash_of_stem(word_for(known->statistic, known->fraction))};
    const bool light =
        listed(i, k_filler_words) || listed(i, k_structural_words) || listed(i, k_elapsed_words);
    return {hash_of_stem(known->spelling.empty() ? name_.words[i] : known->spelling),
            light                          ? Term::Weight::light
            : listed(i, k_qualifier_words) ? Term::Weight::qualifier
                                           : Term::Weight::telling};
  }
  void use(std::size_t first, std::size_t length) {
    std::fill_n(used_.begin() + static_cast<std::ptrdiff_t>(first), length, true);
  }

  void find_phrases() {
    const Lexicon& known = lexicon();
    for (std::size_t first = 0; first < size(); ++first) {
      std::string text;
      for (std::size_t last = first; last < size(); ++last) {
        if (last > first) text += ' ';
        const Lexicon::Phrase* phrase = known.find(text += name_.words[last]);
        if (phrase == nullptr) break;
        if (last == first) single_[first] = phrase;
        name_.anywhere |= phrase->lists;
        if (first == 0) name_.first |= phrase->lists;
        if (last + 1 == size()) name_.last |= phrase->lists;
        if (first == 0 && last + 1 == size()) name_.whole |= phrase->lists;
        if (phrase->statistic != Statistic::none) statistics_.push_back({first, last - first + 1, phrase});
        if (!phrase->continues) break;
      }
    }
  }

  /// "p95", "p99_9", "p999", "percentile_90", "90th_percentile", "q25".
  void find_percentile() {
    for (std::size_t i = 0; i < size() && name_.statistic == Statistic::none; ++i) {
      const std::string_view word = name_.words[i];
      const std::size_t digits_at = std::min(word.find_first_of("0123456789"), word.size());
      std::string_view digits = word.substr(digits_at);
      std::size_t length = 1;
      if (digits.empty()) {
        if (i + 1 == size() || !listed(i, k_percentile_words)) continue;
        digits = name_.words[i + length++];
      } else if (digits_at == 0) {
        if (digits.ends_with("th")) digits.remove_suffix(2);
        if (!listed(i + 1, k_percentile_words) || name_.words[i + 1].size() < 4) continue;
        length = 2;
      } else {
        const Lexicon::Phrase* prefix = lexicon().find(std::string(word.substr(0, digits_at)));
        if (prefix == nullptr || !prefix->lists[k_percentile_words.index()]) continue;
      }
      // "p1" and "q4" are more often labels than percentiles.
      if (!is_decimal(digits) || (digits.size() == 1 && digits != "5")) continue;
      std::string decimal = digits == "5" ? "0.05" : digits == "100" ? "1" : "0." + std::string(digits);
      if (digits.size() > 2 && digits != "100" && !digits.starts_with("99")) continue;
      // Nor are "p16" and "p64" levels that anyone reports.
      if (digits.size() == 2 && digits[1] != '0' && digits[1] != '5' && digits[0] != '0' && digits < "95")
        continue;
      if (digits == "99" && i + length < size() && is_decimal(name_.words[i + length])) {
        decimal += name_.words[i + length++];
      }
      name_.fraction = parse_number(decimal).value_or(0);
      name_.statistic = name_.fraction == 0.5 ? Statistic::median : Statistic::percentile;
      percentile_at_ = i;
      percentile_length_ = length;
    }
  }

  /// Of two statistics the outer one ends the name ("max_rss_median") or else comes first ("median_max_rss").
  void find_statistic() {
    Lexicon::Phrase percentile{.statistic = name_.statistic, .fraction = name_.fraction};
    if (name_.statistic != Statistic::none)
      statistics_.push_back({percentile_at_, percentile_length_, &percentile});
    const auto rank = [&](const Match& match) {
      const Statistic kind = match.phrase->statistic;
      const bool weak = kind == Statistic::sum || kind == Statistic::range;
      const bool extreme = kind == Statistic::minimum || kind == Statistic::maximum;
      const bool ends = match.first + match.length == size();
      // "max_p95" is the largest of several p95s, where "max_rss_p95" is a percentile.
      const bool of_next = extreme && match.first == 0 &&
                           std::any_of(statistics_.begin(), statistics_.end(), [&](const Match& next) {
                             return next.first == match.length && is_level(next.phrase->statistic);
                           });
      return std::tuple(of_next, !weak, ends || !extreme, match.length, ends, size() - match.first);
    };
    const auto best = std::max_element(statistics_.begin(), statistics_.end(),
                                       [&](const Match& a, const Match& b) { return rank(a) < rank(b); });
    if (best == statistics_.end()) return;
    name_.statistic = best->phrase->statistic;
    name_.fraction = best->phrase->fraction;
    use(best->first, best->length);
  }

  void find_unit() {
    for (std::size_t i = size(); i-- > 0;) {
      const std::optional<Unit> unit = unit_at(i);
      // At the start, a lone "s" is a symbol, as in "s_value", and "second" an ordinal, as in "second_half".
      if (!unit || (i == 0 && (name_.words[i].size() == 1 || (name_.words[i] == "second" && size() > 1))) ||
          (i > 1 && name_.words[i - 1] == "per" && unit->dimension != Dimension::time))
        continue;
      name_.unit = *unit;
      if (unit->dimension == Dimension::rate)
        return;  // "tps" says what is counted, so it stays in the subject.
      use(i, 1);
      if (unit->dimension == Dimension::time && i > 0) read_as_rate(i);
      return;
    }
  }

  /// "items_per_sec", "tok_s" and "mb_s" end in a time unit but are rates.
  void read_as_rate(std::size_t time_at) {
    const bool per = name_.words[time_at - 1] == "per";
    const std::size_t thing = time_at - (per ? 2 : 1);
    const std::optional<Unit> size_unit = unit_at(thing);
    const bool sized = size_unit && size_unit->dimension == Dimension::size;
    const bool short_second = name_.words[time_at] == "s" || name_.words[time_at] == "sec";
    if (!per && !(short_second && (sized || listed(thing, k_counted_things)))) return;
    name_.unit = {Dimension::rate, (sized ? size_unit->scale : 1) / name_.unit.scale};
    if (per) use(time_at - 1, 1);
  }

  Name name_;
  std::vector<bool> used_;
  std::vector<const Lexicon::Phrase*> single_;
  std::vector<Match> statistics_;
  bool is_at_a_rank_ = false;  ///< "p@10" is a precision, and no percentile.
  std::size_t percentile_at_ = 0;
  std::size_t percentile_length_ = 0;
};

}  // namespace

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!is_word_byte(text[i])) {
      if (text[i] == '%') words.emplace_back("pct");
      // "MB/s" and "ns/op", but not the slash of a path.
      if (text[i] == '/' && in_word && text.size() - i <= 5 && text.find('.', i) == std::string_view::npos)
        words.emplace_back("per");
      in_word = false;
      continue;
    }
    if (!in_word || starts_word(text, i)) words.emplace_back();
    words.back() += to_lower(text[i]);
    in_word = true;
  }
  return words;
}

Name parse_name(std::string_view text, const ProjectWords& project_words) {
  return NameParser(text, project_words).parse();
}

}  // namespace benchaudit
