// Labels as pages reword them: "HNSW ANN" for `ann_hnsw`, "LongBench (HotpotQA)" for `longbench`.
#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

#include "claims/names.h"
#include "model/labels.h"

namespace benchaudit::model {

/// One bit for each word of a wording. The highest is never a word.
using WordMask = std::uint32_t;

/// The words of one or more short texts. Letters and digits are words of their own: "c8" is "c" and 8.
class Wording {
 public:
  static constexpr std::size_t k_most_words = 31;

  /// A way to spell some consecutive words: as a `Label`, or for one word as its `Term`.
  struct Spelling {
    Hash hash;
    WordMask words;
    bool is_literal;
  };

  Wording() = default;
  Wording(std::string_view text, const Names& names) { add(text, names); }
  /// Words past `k_most_words` are dropped.
  void add(std::string_view text, const Names& names);

  std::vector<Label> words;
  std::vector<Spelling> spellings;
  std::vector<WordMask> texts;  ///< The words of each text.
  WordMask telling = 0;         ///< All but units and light words.
  WordMask light = 0;           ///< "Total", "standard", "wall".
  WordMask numbers = 0;

  /// Equal for the same words in any order; 0 for none.
  Hash sum_of(WordMask mask) const;
  /// False for nearly all spellings that it does not have.
  bool may_have(Hash spelling) const { return sketch_[spelling % sketch_.size()]; }

 private:
  std::bitset<256> sketch_;
};

/// The words that two wordings share.
struct Overlap {
  WordMask mine = 0;
  WordMask literally = 0;  ///< Those of `mine` that are spelled the same, and not only of one stem.
  WordMask theirs = 0;     ///< A word that they have twice and I have once is here once.
};
Overlap overlap(const Wording& mine, const Wording& theirs);

}  // namespace benchaudit::model
