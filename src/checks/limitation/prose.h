// Reading the sentences of a limitation: just enough grammar to tell a mention from its denial.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace benchaudit::limitation {

std::vector<std::string_view> split_sentences(std::string_view text);

class Sentence {
 public:
  explicit Sentence(std::string_view text);

  const std::string& text() const { return text_; }
  /// Whether the phrase occurs at all. In a phrase, # is a small number and a final * is any ending.
  bool mentions(std::string_view phrase) const;
  /// Whether it occurs without being denied, as it is in "no noise" and "noise was negligible".
  bool affirms(std::string_view phrase) const;

 private:
  struct Word {
    std::string text;
    std::size_t clause;
  };

  void mark_clauses(const std::vector<char>& breaks);
  /// The number of words that the phrase matches from `first`; 0 if it does not.
  std::size_t match(std::size_t first, std::string_view phrase) const;
  bool any_in(std::size_t first, std::size_t end, std::string_view list) const;
  bool is_denied(std::size_t first, std::size_t end) const;

  std::string text_;
  std::vector<Word> words_;
};

}  // namespace benchaudit::limitation
