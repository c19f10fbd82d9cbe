#include "claims/run.h"

#include <algorithm>
#include <map>
#include <set>

#include "claims/phrases.h"
#include "source/file_tree.h"
#include "source/source_cache.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit {
namespace {

/// A run keeps its raw files in folders such as `raw/` and `raw/round-1/`.
constexpr int k_deepest_subfolder = 2;
/// A `summary.json` among more files than this sums up an archive.
constexpr std::size_t k_most_files_summarised = 40;
constexpr std::size_t k_most_files_of_one_readme = 6;
constexpr std::size_t k_most_descriptions = 8;

/// "a-2.5b" for "a-2.5b.summary.csv".
std::string_view shared_stem(std::string_view name) {
  for (std::size_t dot = 1; dot + 1 < name.size(); ++dot) {
    if (name[dot] == '.' && is_letter(name[dot + 1])) return name.substr(0, dot);
  }
  return name;
}

bool names_one_run(std::string_view folder_name) {
  const std::vector<std::string> words = split_words(folder_name);
  return !date_in(folder_name).empty() || (words.size() == 2 && words[0] == "run" && is_decimal(words[1]));
}

struct FolderLayout {
  Run whole;  ///< What the folder would be as a run.
  bool is_marked = false;
  bool is_summarised = false;
  std::map<std::string, Run, std::less<>> by_stem;  ///< Only the stems with a description or a page.

  void add_file(const std::string& name) {
    const std::string stem(shared_stem(name));
    const std::string path = join_path(whole.path, name);
    is_summarised |= is_phrase(stem, "run.summary");
    if (extension(name) == ".md") {
      (is_phrase(stem, "run.page") ? whole : by_stem[stem]).pages.push_back(path);
      return;
    }
    if (extension(name) != ".json" || !has_word(split_words(name), "run.description")) return;
    const bool of_folder = is_phrase(stem, "run.description");
    is_marked |= of_folder;
    if (of_folder || whole.descriptions.size() < k_most_descriptions) whole.descriptions.push_back(path);
    by_stem[stem].descriptions.push_back(path);
  }
};

FolderLayout read_layout(const Source& source, const std::string& folder) {
  FolderLayout layout{.whole = {.path = folder, .is_folder = true}};
  const auto& entries = remembered_list(source, folder);
  if (!entries) return layout;
  std::set<std::string> dates;
  for (const Entry& entry : *entries) {
    if (std::string date = date_in(entry.name); !date.empty()) dates.insert(std::move(date));
    if (entry.type != Entry::Type::folder) layout.add_file(entry.name);
  }
  const bool is_archive = dates.size() > 1;
  layout.is_marked = !is_archive && (layout.is_marked || names_one_run(file_name(folder)));
  layout.is_summarised &= !is_archive && entries->size() <= k_most_files_summarised;
  // The README of an archive speaks of no run in particular.
  if (is_archive ||
      (!layout.is_marked && !layout.is_summarised && entries->size() > k_most_files_of_one_readme))
    std::erase_if(layout.whole.pages,
                  [](const std::string& page) { return !is_phrase(file_name(page), "limitation.page"); });
  return layout;
}

const FolderLayout& layout_of(const Source& source, std::string_view folder) {
  const std::string key(folder);
  return source.cache().memo<FolderLayout>().get(key, [&] { return read_layout(source, key); });
}

}  // namespace

Run run_of(const Source& source, const std::string& path) {
  std::string_view folder = parent_path(path);
  const FolderLayout& own = layout_of(source, folder);
  const FolderLayout* home = own.is_marked ? &own : nullptr;
  for (int depth = 0; home == nullptr && depth < k_deepest_subfolder; ++depth) {
    folder = parent_path(folder);
    // A manifest at the top of a project is about the project.
    if (!folder.empty() && layout_of(source, folder).is_marked) home = &layout_of(source, folder);
  }
  if (home == nullptr && own.is_summarised) home = &own;
  const std::string_view stem = shared_stem(file_name(path));
  Run run =
      home != nullptr ? home->whole : Run{.path = join_path(own.whole.path, stem), .pages = own.whole.pages};
  if (const auto like_named = own.by_stem.find(stem); like_named != own.by_stem.end()) {
    run.pages.insert(run.pages.end(), like_named->second.pages.begin(), like_named->second.pages.end());
    if (home == nullptr) run.descriptions = like_named->second.descriptions;
  }
  return run;
}

Result<const Document*> run_description(const Receipt& receipt, const std::string& path) {
  std::string to_root;
  for (std::string_view folder = parent_path(receipt.path); !folder.empty(); folder = parent_path(folder))
    to_root += "../";
  return receipt.neighbour(to_root + path);
}

std::string date_in(std::string_view text) {
  constexpr std::size_t k_digits = 8;
  for (std::size_t at = text.find("20"); at != std::string_view::npos; at = text.find("20", at + 1)) {
    std::string digits;
    std::size_t end = at;
    for (; end < text.size() && digits.size() < k_digits; ++end) {
      const bool separates =
          contains("-_/", text.substr(end, 1)) && (digits.size() == 4 || digits.size() == 6);
      if (!is_digit(text[end]) && !separates) break;
      if (!separates) digits += text[end];
    }
    // Among other digits, or in a hexadecimal id, eight digits are no date.
    const bool stands_alone = (at == 0 || !is_hex(text.substr(at - 1, 1))) && !is_hex(text.substr(end, 1));
    if (digits.size() < k_digits || !stands_alone) continue;
    const std::string month = digits.substr(4, 2);
    const std::string day = digits.substr(6);
    if (month >= "01" && month <= "12" && day >= "01" && day <= "31")
      return join({digits.substr(0, 4), month, day}, "-");
  }
  return {};
}

}  // namespace benchaudit
