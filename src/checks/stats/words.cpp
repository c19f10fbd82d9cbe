#include "checks/stats/words.h"

#include <algorithm>

#include "util/text.h"

namespace benchaudit::stats {
namespace {

const WordList k_structural_words("stats.structural");
const WordList k_method_names("stats.method_names");
const WordList k_elapsed_words("stats.elapsed");
const WordList k_qualifier_words("stats.qualifiers");

struct Surplus {
  std::size_t words = 0;
  std::size_t telling = 0;   ///< Those that are more than a way to say "time".
  std::size_t abridged = 0;  ///< Of those, the ones whose stem the other name has: "acc" and "accuracy".
  bool qualifies = false;
};

Surplus surplus(const Receipt& receipt, const Words& of, const Words& over) {
  Surplus extra;
  for (const std::string_view word : of) {
    if (std::binary_search(over.begin(), over.end(), word)) continue;
    const Name& meaning = receipt.name(word);
    ++extra.words;
    const auto has_its_stem = [&](std::string_view other) { return same_stem(word, other); };
    if (!meaning.is(k_elapsed_words)) {
      ++extra.telling;
      extra.abridged += std::any_of(over.begin(), over.end(), has_its_stem) ? 1 : 0;
    }
    extra.qualifies = extra.qualifies || meaning.is(k_qualifier_words);
  }
  return extra;
}

}  // namespace

void insert_word(Words& words, std::string_view word) {
  const auto at = std::lower_bound(words.begin(), words.end(), word);
  if (!word.empty() && (at == words.end() || *at != word)) words.insert(at, word);
}

void add_words(const Receipt& receipt, const Name& name, bool is_statistic, Words& words) {
  const auto methods = name.has(k_method_names) ? k_method_names.entries() : std::span<const std::string>();
  for (const std::string& word : name.subject) {
    const auto has_word = [&](const std::string& method) { return contains(method, word); };
    const bool of_method = std::any_of(methods.begin(), methods.end(), has_word);
    if (!of_method && !receipt.name(word).is(k_structural_words)) insert_word(words, word);
  }
  if (is_statistic) return;
  if (name.statistic == Statistic::minimum) insert_word(words, "min");
  if (name.statistic == Statistic::maximum) insert_word(words, "max");
  if (name.statistic == Statistic::sum) insert_word(words, "total");
}

Likeness compare_words(const Receipt& receipt, const Words& claim, const Words& samples) {
  if (claim == samples) return Likeness::same;
  const Surplus in_claim = surplus(receipt, claim, samples);
  const Surplus in_samples = surplus(receipt, samples, claim);
  if (in_claim.telling + in_samples.telling == 0) return Likeness::equivalent;
  if ((in_claim.telling == in_claim.abridged || in_samples.telling == in_samples.abridged) &&
      !in_claim.qualifies && !in_samples.qualifies) {
    return Likeness::contained;
  }
  return in_claim.words < claim.size() ? Likeness::overlapping : Likeness::unrelated;
}

std::uint64_t label_hash(std::string_view text) {
  std::uint64_t hash = 1;
  for (const char c : text) {
    if (!is_separator(c)) hash = combine(hash, static_cast<unsigned char>(to_lower(c)));
  }
  return hash;
}

std::uint64_t label_hash(Value value) {
  if (value.is_boolean()) return label_hash(value.is_true() ? "true" : "false");
  if (value.is_string() || value.is_integer()) return label_hash(value.text());
  if (value.is_number()) return value.text().size() <= 6 ? label_hash(show_number(value.number())) : 0;
  return value.is_array() && value.size() <= 8 && !value.at(0).is_container() ? content_hash(value) : 0;
}

std::string path_label(Value value) {
  while (value && value.key().empty()) value = value.parent();
  const std::string_view above = value.parent().key();
  std::string label = above.empty() ? std::string() : clip(above, 40) + '.';
  return label += clip(value.key(), 40);
}

}  // namespace benchaudit::stats
