#include "checks/published/survey.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "model/shelf.h"
#include "source/source_cache.h"

namespace benchaudit::published {
namespace {

/// A key with more different texts holds ids or messages. Its first ones show what they are like.
constexpr std::size_t k_most_texts_of_a_key = 200;
/// A longer number is a measurement, and labels no row.
constexpr std::size_t k_longest_numeric_label = 9;

template <typename T>
void make_set(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  items.shrink_to_fit();
}

Survey survey_of(const Document& document, const Names& names) {
  Survey survey;
  std::unordered_set<std::string_view> seen;
  const auto add_text = [&](std::string_view text) {
    if (text.size() > k_longest_tag || !seen.insert(text).second) return false;
    for (const auto& spelling : Wording(text, names).spellings) survey.spellings.push_back(spelling.hash);
    return true;
  };
  for (KeyId key = 0; key < document.key_count(); ++key) add_text(document.key(key));
  std::vector<std::size_t> texts(document.key_count());
  std::unordered_set<double> numbers;
  for (NodeId id = 0; id < document.node_count(); ++id) {
    const Value value = document.value(id);
    std::size_t& count = texts[value.key_id()];
    if (value.is_string() && count < k_most_texts_of_a_key && add_text(value.text())) ++count;
    if (value.is_boolean()) add_text(value.is_true() ? "true" : "false");
    if (!std::isfinite(value.number()) || !numbers.insert(value.number()).second) continue;
    if (value.number() != 0) survey.phases.push_back(phase_of(value.number()));
    if (value.node().printed_length <= k_longest_numeric_label) survey.spellings.push_back(model::label_of(value));
  }
  make_set(survey.spellings);
  make_set(survey.phases);
  return survey;
}

}  // namespace

const Survey& Survey::of(const Source& source, const Settings& settings, const std::string& path) {
  return source.cache().memo<Survey>().get(path, [&] {
    const auto document = model::Shelf::of(source, settings).read(path, k_longest_source);
    return document ? survey_of(*document, Names(settings)) : Survey();
  });
}

WordMask words_among(const Wording& wording, std::span<const Hash> spellings) {
  WordMask found = 0;
  for (const auto& spelling : wording.spellings) {
    if ((found & spelling.words) != spelling.words && std::ranges::binary_search(spellings, spelling.hash))
      found |= spelling.words;
  }
  return found;
}

}  // namespace benchaudit::published
