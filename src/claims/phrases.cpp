#include "claims/phrases.h"

#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <vector>

#include "util/embedded.h"
#include "util/text.h"

namespace benchaudit {
namespace {

using PhraseLists = std::map<std::string, std::vector<std::string>, std::less<>>;

void gather_phrase_lists(const toml::table& table, const std::string& prefix, PhraseLists& lists) {
  for (const auto& [key, node] : table) {
    const std::string path = prefix + std::string(key.str());
    if (const toml::table* inner = node.as_table()) {
      gather_phrase_lists(*inner, path + '.', lists);
    } else if (const toml::array* entries = node.as_array()) {
      for (const toml::node& entry : *entries) lists[path].push_back(entry.value_or(std::string()));
    } else {
      lists[path].push_back(node.value_or(std::string()));
    }
  }
}

PhraseLists load_phrase_lists() {
  PhraseLists lists;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == "phrases.toml") gather_phrase_lists(toml::parse(file.text, file.path), "", lists);
  }
  return lists;
}

}  // namespace

std::span<const std::string> phrases(std::string_view path) {
  static const PhraseLists lists = load_phrase_lists();
  const auto found = lists.find(path);
  if (found == lists.end()) throw std::logic_error("rules/phrases.toml has no list " + std::string(path));
  return found->second;
}

bool is_phrase(std::string_view text, std::string_view path) {
  const auto list = phrases(path);
  text = trim(text);
  return std::any_of(list.begin(), list.end(),
                     [&](const std::string& entry) { return equals_ignoring_case(text, entry); });
}

bool has_word(std::span<const std::string> words, std::string_view path) {
  const auto list = phrases(path);
  return std::find_first_of(words.begin(), words.end(), list.begin(), list.end()) != words.end();
}

bool has_phrase(std::string_view text, std::string_view path) {
  const auto list = phrases(path);
  const std::string lower = to_lower(text);
  return std::any_of(list.begin(), list.end(),
                     [&](const std::string& entry) { return contains(lower, entry); });
}

}  // namespace benchaudit
