#include "checks/published/age.h"

#include <algorithm>

#include "claims/phrases.h"
#include "claims/run.h"
#include "util/text.h"

namespace benchaudit::published {
namespace {

bool names_a_moment(std::string_view text) {
  constexpr std::size_t k_shortest_commit = 7;
  const std::vector<std::string> words = split_words(to_lower(text));
  return !date_in(text).empty() || std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return word.size() >= k_shortest_commit && is_hex(word) && !is_decimal(word) &&
           std::any_of(word.begin(), word.end(), is_digit);
  });
}

/// A page such as `phase3-results.md` reports one step of the work, and the next step gets its own.
bool names_a_step(std::string_view path) {
  const std::vector<std::string> words = split_words(model::stem_of(path));
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_numbered =
        is_digit(words[i].back()) || (i + 1 < words.size() && is_digit(words[i + 1].front()));
    if (is_numbered && is_phrase(without_digits(words[i]), "published.step")) return true;
  }
  return false;
}

/// Whether the lines below the title date the whole page, as those of a decision record do.
bool opens_with_a_moment(const read::Page& page) {
  constexpr std::size_t k_opening_blocks = 6;
  for (std::size_t i = 1;
       i < std::min(page.blocks.size(), k_opening_blocks) && page.blocks[i].kind == read::Block::Kind::prose;
       ++i) {
    const std::string& text = page.blocks[i].passage.text;
    if (names_a_moment(text)) return !has_word(split_words(text), "published.kept_current");
  }
  return false;
}

}  // namespace

Age age_of(const read::Page& page, std::string_view path, const Table& table) {
  std::string titles(path);
  for (const std::size_t heading : table.headings) titles += '\n' + page.blocks[heading].passage.text;
  const bool has_lead = table.block > 0 && page.blocks[table.block - 1].kind == read::Block::Kind::prose;
  const std::string_view lead = has_lead ? page.blocks[table.block - 1].passage.text : std::string_view();
  if (has_word(split_words(titles), "published.old_title") ||
      has_word(split_words(lead), "published.old_lead"))
    return Age::superseded;
  // A README speaks for the present, whenever its numbers were measured.
  const bool is_front_page = has_word(split_words(model::stem_of(path)), "published.front_page");
  return names_a_moment(titles) || names_a_step(path) ||
                 (!is_front_page && (names_a_moment(lead) || opens_with_a_moment(page)))
             ? Age::dated
             : Age::present;
}

bool is_called_old(const read::Page& page, const Table& table, const Number& number) {
  const std::string labels = page.blocks[table.block].rows.front()[number.column].text + '\n' +
                             table.layouts[0].subjects[number.row].text;
  return has_word(split_words(labels), "published.old_label") || names_a_moment(labels);
}

}  // namespace benchaudit::published
