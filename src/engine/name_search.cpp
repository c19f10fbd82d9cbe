#include "engine/name_search.h"

#include <algorithm>
#include <cstring>

#include "util/path.h"
#include "util/text.h"

namespace benchaudit::engine {
namespace {

constexpr std::size_t k_most_single_searches = 8;

/// No format escapes these.
bool is_plain(char c) {
  return is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-';
}

/// Until `visit` returns true.
bool any_plain_word(std::string_view text, const auto& visit) {
  for (std::size_t end = 0; end < text.size(); ++end) {
    const std::size_t start = end;
    while (end < text.size() && is_plain(text[end])) ++end;
    if (end > start && visit(text.substr(start, end - start), end)) return true;
  }
  return false;
}

/// A letter before an accent is left out, since another Unicode form may merge the two.
std::string_view longest_plain_part(std::string_view name) {
  std::string_view longest;
  any_plain_word(name, [&](std::string_view word, std::size_t end) {
    if (end < name.size() && static_cast<unsigned char>(name[end]) >= 0x80) word.remove_suffix(1);
    if (word.size() > longest.size()) longest = word;
    return false;
  });
  return longest;
}

}  // namespace

NameSearch::NameSearch(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    const std::string_view name = file_name(path);
    if (!std::all_of(name.begin(), name.end(), is_plain)) {
      parts_.push_back(longest_plain_part(name));
      continue;
    }
    words_.insert(name);
    // A receipt may pin the content of a compressed file, under its plain name.
    if (name.ends_with(".gz") || name.ends_with(".zst")) words_.insert(name.substr(0, name.rfind('.')));
  }
  if (words_.size() <= k_most_single_searches) {
    parts_.insert(parts_.end(), words_.begin(), words_.end());
    words_.clear();
  }
  std::sort(parts_.begin(), parts_.end());
  parts_.erase(std::unique(parts_.begin(), parts_.end()), parts_.end());
  for (const std::string_view word : words_) {
    if (!word.empty()) slots_.set(slot(word));
  }
}

std::size_t NameSearch::slot(std::string_view word) {
  return (word.size() & 3U) << 14U | static_cast<std::size_t>(word.front()) << 7U |
         static_cast<std::size_t>(word.back());
}

bool NameSearch::occurs_in(std::string_view text) const {
  for (const std::string_view part : parts_) {
    if (part.empty() || memmem(text.data(), text.size(), part.data(), part.size()) != nullptr) return true;
  }
  return !words_.empty() && any_plain_word(text, [&](std::string_view word, std::size_t) {
    return slots_[slot(word)] && words_.contains(word);
  });
}

}  // namespace benchaudit::engine
