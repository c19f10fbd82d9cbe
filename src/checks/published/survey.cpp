#include "checks/published/survey.h"

#include <algorithm>
#include <unordered_set>

#include "model/shelf.h"
#include "source/source_cache.h"
#include "util/text.h"

namespace benchaudit::published {
namespace {

/// A key with more different texts holds ids or messages. Its first ones show what they are like.
constexpr std::size_t k_most_texts_of_a_key = 200;
/// A longer number is a measurement, and labels no row.
constexpr std::size_t k_longest_numeric_label = 9;

Survey survey_of(const Document& document, const Names& names) {
  std::unordered_set<Hash> spellings;
  std::unordered_set<std::string_view> seen;
  const auto add_text = [&](std::string_view text) {
    if (!may_be_label(text) || !seen.insert(text).second) return false;
    for (const auto& spelling : Wording(text, names).spellings) spellings.insert(spelling.hash);
    return true;
  };
  for (KeyId key = 0; key < document.key_count(); ++key) add_text(document.key(key));
  std::vector<std::size_t> texts(document.key_count());
  for (NodeId id = 0; id < document.node_count(); ++id) {
    const Value value = document.value(id);
    std::size_t& count = texts[value.key_id()];
    if (value.is_string() && count < k_most_texts_of_a_key && add_text(value.text())) ++count;
    if (value.is_boolean()) add_text(value.is_true() ? "true" : "false");
    if (value.is_number() && value.node().printed_length <= k_longest_numeric_label)
      spellings.insert(model::label_of(value));
  }
  Survey survey{{spellings.begin(), spellings.end()}, phases_in(document)};
  std::ranges::sort(survey.spellings);
  return survey;
}

}  // namespace

bool may_be_label(std::string_view text) {
  constexpr std::size_t k_longest_label = 100;
  constexpr std::size_t k_shortest_digest = 24;
  if (text.size() > k_longest_label) return false;
  std::size_t run = 0;
  return std::ranges::none_of(text, [&](const char& c) {
    run = c == '-' || is_hex({&c, 1}) ? run + 1 : 0;
    return run == k_shortest_digest;
  });
}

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
