#include "checks/manifest/key_meaning.h"

#include "checks/manifest/words.h"
#include "util/text.h"

namespace benchaudit::manifest {
namespace {

const WordList k_other_digest_words("manifest.other_digest");
const WordList k_method_words("manifest.method");
const WordList k_subject_words("manifest.subject");
const WordList k_possible_subject_words("manifest.possible_subject");
const WordList k_size_words("manifest.size");

/// From "sha256", "sha256sums", or two words such as "sha" and "256" or "sha3" and "256".
std::optional<Algorithm> algorithm_in(const std::vector<std::string>& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (const auto named = i + 1 < words.size() ? algorithm_named(word + words[i + 1]) : std::nullopt)
      return named;
    if (const auto named = algorithm_named(word)) return named;
    for (const Algorithm algorithm : k_algorithms)
      if (word.starts_with(algorithm_name(algorithm))) return algorithm;
  }
  return std::nullopt;
}

}  // namespace

const KeyMeaning& KeyMeanings::of(Value member) {
  known_.resize(receipt_.document.key_count());
  std::optional<KeyMeaning>& known = known_[member.key_id()];
  if (!known) known = of(receipt_.name(member.key_id()));
  return *known;
}

KeyMeaning KeyMeanings::of(const Name& name) const {
  KeyMeaning meaning{.digest = name.has(k_digest_words),
                     .other_digest = name.has(k_other_digest_words),
                     .path = name.has(k_path_words),
                     .only_name = name.words.size() == 1 && name.words[0] == "name",
                     .possible_subject = name.is(k_possible_subject_words),
                     .size = name.has(k_size_words),
                     .method = name.ends_with(k_method_words)};
  if (meaning.digest) meaning.algorithm = algorithm_in(name.words);
  for (const std::string& word : name.words) {
    const Name& alone = receipt_.name(word);
    if (alone.is(k_digest_words) || alone.is(k_path_words) || alone.is(k_size_words) ||
        alone.is(k_method_words) ||
        (meaning.algorithm && is_digit(word.front()) && algorithm_name(*meaning.algorithm).ends_with(word))) {
      continue;
    }
    meaning.subject = meaning.stem == KeyMeaning::k_no_stem && alone.is(k_subject_words);
    meaning.stem = stable_hash(word, meaning.stem + 1);
  }
  return meaning;
}

}  // namespace benchaudit::manifest
