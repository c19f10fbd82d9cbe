// A run that is kept although its authors have set it aside. Nobody is to rely on it, so its weaknesses are
// notes.
#include <fmt/core.h>

#include <algorithm>

#include "checks/limitation/stated.h"
#include "claims/cases.h"
#include "claims/phrases.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::limitation {
namespace {

const WordList k_admitting_keys("limitation.admitting");
const WordList k_withdrawing_keys("limitation.withdrawing");

bool withdraws(const Receipt& receipt, Value field) {
  const Name& key = receipt.name(field);
  if (key.starts_with(k_admitting_keys)) return field.is_false();
  return key.is(k_withdrawing_keys) && (field.is_true() || (field.is_string() && !field.text().empty()));
}

/// What withdraws the value's record or one around it, for a message; empty if nothing does.
std::string withdrawal_of(const Receipt& receipt, Value value) {
  for (; value; value = value.parent()) {
    if (const Value mark = Fields(value).find([&](Value field) { return withdraws(receipt, field); }))
      return fmt::format("`{}` is {}", mark.key(), clip(show(mark), 60));
  }
  return {};
}

/// What in its path sets the file aside, for a message; empty if nothing does.
std::string shelf_of(std::string_view path) {
  const std::vector<std::string_view> folders = split(parent_path(path), '/');
  for (const std::string_view& folder : folders) {
    if (is_phrase(folder, "limitation.shelf") || has_word(split_words(folder), "limitation.trial") ||
        (&folder != &folders.front() && is_phrase(folder, "limitation.inner_shelf")) ||
        (&folder == &folders.back() && is_phrase(folder, "limitation.showcase")))
      return fmt::format("it lies under {}/", folder);
  }
  const std::vector<std::string> words = split_words(file_name(path).substr(0, file_name(path).rfind('.')));
  const bool is_marked = has_word(words, "limitation.trial") ||
                         (words.size() > 1 && is_phrase(words.back(), "limitation.disowned"));
  return is_marked ? "its name says so" : "";
}

}  // namespace

void soften_withdrawn(Receipt& receipt) {
  const std::string shelf = shelf_of(receipt.path);
  for (Ledger::Entry& entry : receipt.ledger.findings()) {
    if (entry.severity() != Severity::warning ||
        !is_phrase(family_of(entry.rule->id), "limitation.shelved_families"))
      continue;
    const auto stands = [&](Value member) { return withdrawal_of(receipt, member).empty(); };
    const std::string why = !shelf.empty() ? shelf
                            : std::ranges::any_of(entry.detail.members, stands)
                                ? ""
                                : withdrawal_of(receipt, entry.at);
    if (why.empty()) continue;
    entry.detail.severity = Severity::note;
    entry.detail.message += "; the run is set aside: " + why;
  }
}

}  // namespace benchaudit::limitation
