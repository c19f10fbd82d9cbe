#include "claims/names.h"

#include <string>
#include <unordered_map>

namespace benchaudit {
namespace {

/// A path is a key of a manifest: its words mean nothing, and there may be millions.
bool is_file_path(std::string_view key) {
  const std::size_t dot = key.rfind('.');
  return dot != std::string_view::npos && key.find('/') < dot && key.find(' ') == std::string_view::npos &&
         key.find('/', dot) == std::string_view::npos;
}

}  // namespace

struct Names::Cache {
  struct TextHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
  };
  ProjectWords project_words;
  std::unordered_map<std::string, Name, TextHash, std::equal_to<>> names;
};

Names::Names(const Settings& settings) {
  // A full cache is left to those who still use it.
  constexpr std::size_t k_most_names = 20000;
  thread_local std::shared_ptr<Cache> shared;
  if (!shared || shared->names.size() > k_most_names || shared->project_words != settings.words)
    shared = std::make_shared<Cache>(Cache{settings.words});
  cache_ = shared;
}

const Name& Names::of(std::string_view text) const {
  const auto found = cache_->names.find(text);
  if (found != cache_->names.end()) return found->second;
  return cache_->names.emplace(text, parse_name(text, cache_->project_words)).first->second;
}

std::vector<const Name*> Names::of_keys(const Document& document) const {
  std::vector<const Name*> names;
  names.reserve(document.key_count());
  for (KeyId key = 0; key < document.key_count(); ++key)
    names.push_back(&of(is_file_path(document.key(key)) ? std::string_view() : document.key_with_unit(key)));
  return names;
}

}  // namespace benchaudit
