// The vocabulary files, loaded into one lookup table. Private to vocabulary.cpp and name.cpp.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "claims/vocabulary.h"

namespace benchaudit {

struct Lexicon {
  struct Phrase {
    std::bitset<WordList::k_capacity> lists;
    Statistic statistic = Statistic::none;
    double fraction = 0;
    std::optional<Unit> unit;
    std::string spelling;    ///< The synonym that stands for it; empty if there is none.
    bool continues = false;  ///< A longer phrase starts with it.
  };
  std::unordered_map<std::string, Phrase> phrases;  ///< By their words, joined with spaces.
  std::vector<std::vector<std::string>> entries;    ///< By `WordList::index`.
  std::vector<std::string> undefined;

  const Phrase* find(const std::string& text) const {
    const auto found = phrases.find(text);
    return found != phrases.end() ? &found->second : nullptr;
  }
};

const Lexicon& lexicon();

}  // namespace benchaudit
