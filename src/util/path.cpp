#include "util/path.h"

#include <algorithm>
#include <vector>

#include "util/text.h"

namespace benchaudit {
namespace {

// One backtracking point is enough for `*`, which keeps the cost quadratic at worst.
bool matches_segment(std::string_view pattern, std::string_view name) {
  std::size_t p = 0;
  std::size_t n = 0;
  std::size_t star = std::string_view::npos;
  std::size_t resume = 0;
  while (n < name.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = p++;
      resume = n;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == name[n])) {
      ++p;
      ++n;
    } else if (star != std::string_view::npos) {
      p = star + 1;
      n = ++resume;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

}  // namespace

std::string_view parent_path(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? std::string_view() : path.substr(0, slash);
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string extension(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos || dot == 0 ? std::string() : to_lower(name.substr(dot));
}

std::string join_path(std::string_view folder, std::string_view name) {
  std::string joined(folder);
  if (!joined.empty() && !name.empty() && joined.back() != '/') joined += '/';
  return joined += name;
}

std::optional<std::string> resolve_path(std::string_view folder, std::string_view relative) {
  if (relative.starts_with('/') || relative.find('\0') != std::string_view::npos) return std::nullopt;
  std::string path(folder);
  path.reserve(folder.size() + relative.size() + 1);
  while (!relative.empty()) {
    const std::string_view part = relative.substr(0, relative.find('/'));
    relative.remove_prefix(std::min(relative.size(), part.size() + 1));
    if (part == "..") {
      if (path.empty()) return std::nullopt;
      path.resize(parent_path(path).size());
    } else if (!part.empty() && part != ".") {
      if (!path.empty()) path += '/';
      path += part;
    }
  }
  return path;
}

bool is_within(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

bool matches_glob(std::string_view pattern, std::string_view path) {
  if (pattern.ends_with('/')) pattern.remove_suffix(1);
  const bool anchored = contains(pattern, "/");
  if (pattern.starts_with("./")) pattern.remove_prefix(2);
  if (pattern.starts_with('/')) pattern.remove_prefix(1);
  const auto names = split(path, '/');
  // reached[i]: the pattern so far can consume exactly the first i names.
  std::vector<bool> reached(names.size() + 1, !anchored);
  reached[0] = true;
  for (const std::string_view part : split(pattern, '/')) {
    if (part == "**") {
      for (std::size_t i = 1; i < reached.size(); ++i) reached[i] = reached[i] || reached[i - 1];
      continue;
    }
    for (std::size_t i = names.size(); i > 0; --i)
      reached[i] = reached[i - 1] && matches_segment(part, names[i - 1]);
    reached[0] = false;
  }
  return std::find(reached.begin(), reached.end(), true) != reached.end();
}

}  // namespace benchaudit
