#include "checks/manifest/names.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "claims/vocabulary.h"
#include "source/file_tree.h"
#include "source/source_cache.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {
namespace {

const WordList k_system_files("manifest.system_files");

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

/// In NFC. A name that is not UTF-8 is taken as Latin-1, as the text of a list would be.
std::string composed(std::string_view name) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                                   static_cast<utf8proc_ssize_t>(name.size()), &mapped, UTF8PROC_COMPOSE);
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, &std::free);
  if (length >= 0) return {reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(length)};
  std::string utf8;
  for (const char c : name) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    utf8.append(bytes.begin(),
                bytes.begin() + utf8proc_encode_char(static_cast<unsigned char>(c), bytes.data()));
  }
  return utf8;
}

struct ComposedNames {
  std::multimap<std::string, std::string> stored;
};

const ComposedNames& composed_names(const Source& source, const std::string& folder) {
  return source.cache().memo<ComposedNames>().get(folder, [&] {
    ComposedNames names;
    if (const auto& entries = remembered_list(source, folder)) {
      for (const Entry& entry : *entries) names.stored.emplace(composed(entry.name), entry.name);
    }
    return names;
  });
}

}  // namespace

bool has_file_extension(std::string_view text) {
  constexpr std::size_t k_longest = 12;
  const std::size_t dot = text.rfind('.');
  if (dot == std::string_view::npos || text.size() - dot > k_longest) return false;
  const std::string_view ending = text.substr(dot + 1);
  return !ending.empty() && (is_letter(ending.front()) || ending == "7z") &&
         std::all_of(ending.begin(), ending.end(), [](char c) { return is_letter(c) || is_digit(c); });
}

bool may_be_path(std::string_view text) {
  return !text.empty() && text.size() <= 1024 && !contains(text, "\n") && !contains(text, "://");
}

bool is_rooted_elsewhere(std::string_view path) {
  if (path.starts_with('/') || path.starts_with("~/")) return true;
  if (path.size() > 2 && is_letter(path[0]) && path[1] == ':' && (path[2] == '/' || path[2] == '\\'))
    return true;
  return (path.starts_with('$') || path.starts_with('<')) && contains(path, "/");
}

bool is_system_file(std::string_view path) {
  const auto names = k_system_files.entries();
  return file_name(path).starts_with("._") ||
         std::find(names.begin(), names.end(), file_name(path)) != names.end();
}

std::string with_forward_slashes(std::string_view path) {
  std::string plain(path);
  std::replace(plain.begin(), plain.end(), '\\', '/');
  return plain;
}

FirstPartFilter::FirstPartFilter(const Source& source, const std::string& folder)
    : entries_(&remembered_list(source, folder)) {}

bool FirstPartFilter::admits(std::string_view relative) const {
  if (!*entries_) return entries_->error().kind != Failure::Kind::missing;
  const std::string_view first = relative.substr(0, relative.find('/'));
  if (first.empty() || first == "." || first == "..") return true;
  const std::vector<Entry>& entries = **entries_;
  const auto found = std::partition_point(entries.begin(), entries.end(),
                                          [&](const Entry& entry) { return entry.name < first; });
  return found != entries.end() && found->name == first;
}

std::vector<std::string> other_spellings(const Source& source, std::string_view path) {
  constexpr std::size_t k_most_spellings = 8;
  if (is_ascii(path)) return {};
  std::vector<std::string> reached{""};
  for (const std::string_view part : split(path, '/')) {
    std::vector<std::string> next;
    for (const std::string& folder : reached) {
      auto [at, end] = composed_names(source, folder).stored.equal_range(composed(part));
      for (; at != end && next.size() < k_most_spellings; ++at) next.push_back(join_path(folder, at->second));
    }
    reached = std::move(next);
  }
  std::erase(reached, path);
  return reached;
}

}  // namespace benchaudit::manifest
