#include "claims/vocabulary.h"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "claims/lexicon.h"
#include "util/embedded.h"
#include "util/text.h"

namespace benchaudit {
namespace {

constinit std::array<std::string_view, WordList::k_capacity> g_list_names{};
constinit std::size_t g_list_count = 0;

struct StatisticList {
  std::string_view name;
  Statistic statistic;
  double fraction = 0;
};

constexpr std::array<StatisticList, 15> k_statistic_lists{{
    {"mean", Statistic::mean},
    {"median", Statistic::median, 0.5},
    {"minimum", Statistic::minimum},
    {"maximum", Statistic::maximum},
    {"lower_quartile", Statistic::percentile, 0.25},
    {"upper_quartile", Statistic::percentile, 0.75},
    {"deviation", Statistic::deviation},
    {"variance", Statistic::variance},
    {"standard_error", Statistic::standard_error},
    {"mad", Statistic::mad},
    {"cv", Statistic::cv},
    {"sum", Statistic::sum},
    {"geometric_mean", Statistic::geometric_mean},
    {"range", Statistic::range},
    {"iqr", Statistic::iqr},
}};

constexpr std::array<std::pair<std::string_view, Dimension>, 4> k_dimension_tables{
    {{"time", Dimension::time},
     {"size", Dimension::size},
     {"rate", Dimension::rate},
     {"percent", Dimension::percent}}};

Lexicon::Phrase& enter_phrase(Lexicon& into, std::string_view entry) {
  std::string text;
  for (const std::string& word : split_words(entry)) {
    if (!text.empty()) {
      into.phrases[text].continues = true;
      text += ' ';
    }
    text += word;
  }
  return into.phrases[text];
}

std::vector<std::string> strings_of(const toml::array& list) {
  std::vector<std::string> strings;
  for (const toml::node& entry : list) strings.push_back(entry.value_or(std::string()));
  return strings;
}

Lexicon load_lexicon() {
  constexpr std::string_view k_folder = "vocabulary/";
  toml::table files;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.path.starts_with(k_folder)) continue;
    const std::string_view name = file.path.substr(k_folder.size());
    files.insert(name.substr(0, name.find('.')), toml::parse(file.text, file.path));
  }
  Lexicon loaded;
  loaded.entries.resize(g_list_count);
  for (std::size_t i = 0; i < g_list_count; ++i) {
    if (const toml::array* list = files.at_path(g_list_names[i]).as_array()) {
      loaded.entries[i] = strings_of(*list);
    } else {
      loaded.undefined.emplace_back(g_list_names[i]);
    }
    for (const std::string& entry : loaded.entries[i]) enter_phrase(loaded, entry).lists.set(i);
  }
  for (const StatisticList& list : k_statistic_lists) {
    for (const std::string& entry : strings_of(*files["statistic"][list.name].as_array())) {
      Lexicon::Phrase& phrase = enter_phrase(loaded, entry);
      phrase.statistic = list.statistic;
      phrase.fraction = list.fraction;
    }
  }
  for (const auto& [name, dimension] : k_dimension_tables) {
    for (const auto& [word, scale] : *files["unit"][name].as_table()) {
      enter_phrase(loaded, word.str()).unit = Unit{dimension, scale.value_or(1.0)};
    }
  }
  for (const toml::node& spellings : *files["wording"]["synonyms"].as_array()) {
    const std::vector<std::string> words = strings_of(*spellings.as_array());
    for (const std::string& word : words) enter_phrase(loaded, word).spelling = words.front();
  }
  return loaded;
}

}  // namespace

const Lexicon& lexicon() {
  static const Lexicon loaded = load_lexicon();
  return loaded;
}

WordList::WordList(std::string_view name) noexcept {
  auto* const end = g_list_names.begin() + g_list_count;
  index_ = static_cast<std::size_t>(std::find(g_list_names.begin(), end, name) - g_list_names.begin());
  if (index_ == k_capacity) std::abort();  // Before main, so any test run shows that the capacity must grow.
  if (index_ == g_list_count) g_list_names[g_list_count++] = name;
}

std::span<const std::string> WordList::entries() const {
  return lexicon().entries[index_];
}

bool is_known_word(std::string_view text) {
  return lexicon().find(join(split_words(text), " ")) != nullptr;
}

std::vector<std::string> undefined_word_lists() {
  return lexicon().undefined;
}

}  // namespace benchaudit
