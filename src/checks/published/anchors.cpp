#include "checks/published/anchors.h"

#include <algorithm>
#include <bitset>
#include <charconv>
#include <unordered_set>

#include "read/file_name.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::published {
namespace {

const Threshold k_page_files(
    "max_page_files", 64,
    "Most files of one anchor, such as a folder, in which the numbers of a page's table are looked for");

constexpr std::uint64_t k_most_bytes_of_an_anchor = 8'000'000;
/// Files that nothing leads to are seldom the source, and every page has them.
constexpr std::size_t k_share_of_distant_files = 4;
/// "results.json" names no file in particular if there are more.
constexpr std::size_t k_most_namesakes = 3;
/// A word that a path shares with the table makes up for some folders between it and the page.
constexpr std::ptrdiff_t k_steps_for_a_word = 2;
constexpr std::size_t k_most_linked_pages = 24;
constexpr std::uint64_t k_longest_linked_page = 500'000;

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(&text[at + 1], &text[at + 2] + 1, byte, 16).ptr == &text[at + 2] + 1;
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    at += is_escape ? 2 : 0;
  }
  return decoded;
}

/// Ranks by the words that a path shares with the table, and then by how near it is to the page.
Files most_promising(const Source& source, const Files& files, const std::vector<Hash>& words,
                     std::string_view page, std::size_t most, bool needs_a_word) {
  // Every table looks at every path, and a rare false hit only changes their order.
  std::bitset<std::size_t{1} << 16U> wanted;
  for (const Hash word : words) wanted.set(word % wanted.size());
  std::vector<std::tuple<std::ptrdiff_t, std::ptrdiff_t, const DataFiles::File*>> ranked;
  for (const DataFiles::File* file : files) {
    const auto shared = std::count_if(file->words.begin(), file->words.end(),
                                      [&](Hash word) { return wanted[word % wanted.size()]; });
    if (shared == 0 && needs_a_word) continue;
    const auto [from, to] = std::mismatch(page.begin(), page.end(), file->path.begin(), file->path.end());
    const auto steps = std::count(from, page.end(), '/') + std::count(to, file->path.end(), '/');
    ranked.emplace_back(steps - k_steps_for_a_word * shared, steps, file);
  }
  std::sort(ranked.begin(), ranked.end());
  // Half the places are open to those beside the page, whatever their names.
  auto next = ranked.begin() + std::min(std::ssize(ranked), static_cast<std::ptrdiff_t>(most / 2));
  for (auto entry = next; entry != ranked.end(); ++entry) {
    if (std::get<1>(*entry) == 0) std::iter_swap(next++, entry);
  }
  ranked.resize(std::min(ranked.size(), most));
  Files chosen;
  std::uint64_t bytes = 0;
  for (const auto& [rank, steps, file] : ranked) {
    const std::uint64_t size = size_of(source, *file);
    if (bytes + size > k_most_bytes_of_an_anchor / (needs_a_word ? k_share_of_distant_files : 1)) continue;
    bytes += size;
    chosen.push_back(file);
  }
  return chosen;
}

}  // namespace

std::pair<std::size_t, std::size_t> section_around(const read::Page& page, std::size_t block) {
  const auto is_heading = [&](std::size_t at) { return page.blocks[at].kind == read::Block::Kind::heading; };
  std::pair section(block, block + 1);
  while (section.first > 0 && !is_heading(section.first)) --section.first;
  while (section.second < page.blocks.size() && !is_heading(section.second)) ++section.second;
  return section;
}

std::optional<std::string> link_path(std::string_view folder, std::string_view target) {
  const std::string path = percent_decoded(target.substr(0, target.find_first_of("#?")));
  if (path.empty() || contains(path, ":")) return std::nullopt;
  return path.starts_with('/') ? resolve_path("", std::string_view(path).substr(1))
                               : resolve_path(folder, path);
}

void Anchors::add_mention(std::string_view name, std::string_view folder, Mentions& found) const {
  const DataFiles& data = DataFiles::of(source_, names_);
  // "results/*.json" and "results/<model>.json" name their folder.
  if (const std::size_t wild = name.find_first_of("*<{$"); wild != std::string_view::npos)
    name = parent_path(name.substr(0, wild + 1));
  if (name.empty()) return;
  // Prose gives paths from the page, from the top of the project, or from anywhere between.
  for (std::string_view base = folder;; base = parent_path(base)) {
    if (const auto path = link_path(base, name); path && !path->empty()) {
      std::vector<std::string>* kind = data.find(*path) != nullptr  ? &found.files
                                       : !data.below(*path).empty() ? &found.folders
                                                                    : nullptr;
      if (kind == nullptr && read::hint_in_name(*path) == read::NameHint::markdown && source_.stat(*path))
        kind = &found.pages;
      if (kind != nullptr) {
        kind->push_back(*path);
        return;
      }
    }
    if (base.empty()) break;
  }
  if (!model::is_data_file(name)) return;
  const auto namesakes = data.ending_with(name);
  for (std::size_t i = 0; i < namesakes.size() && namesakes.size() <= k_most_namesakes; ++i)
    found.files.push_back(namesakes[i]->path);
}

void Anchors::add_mentions(const read::Passage& passage, std::string_view folder, Mentions& found) const {
  for (const auto& link : passage.links) {
    // A site that is built from the pages links the repository in full: ".../blob/main/results/a.json".
    const std::size_t view = std::min(link.target.find("/blob/"), link.target.find("/tree/"));
    const std::size_t top =
        view == std::string::npos ? 0 : link.target.find('/', view + std::string_view("/blob/").size());
    if (top != std::string::npos) add_mention(std::string_view(link.target).substr(top), folder, found);
  }
  const std::string_view text = passage.text;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find_first_of(" \t\n\"'`()[],;:=", at), text.size());
    std::string_view word = text.substr(at, end - at);
    if (word.ends_with('.')) word.remove_suffix(1);
    if (contains(word, "/") || model::is_data_file(word) || word.ends_with(".md"))
      add_mention(word, folder, found);
  }
}

Anchors::Mentions Anchors::mentions_in(std::span<const read::Block> blocks, std::string_view folder) const {
  Mentions found;
  for (const read::Block& block : blocks) {
    add_mentions(block.passage, folder, found);
    for (const auto& row : block.rows) {
      for (const read::Passage& cell : row) add_mentions(cell, folder, found);
    }
  }
  return found;
}

const Anchors::Mentions& Anchors::on_page() {
  if (!on_page_) on_page_ = mentions_in(page_.blocks, parent_path(path_));
  return *on_page_;
}

const Anchors::Mentions& Anchors::one_link_away() {
  if (one_link_away_) return *one_link_away_;
  Mentions& all = one_link_away_.emplace();
  for (const std::string& page : on_page().pages) {
    if (page == path_ || std::find(all.pages.begin(), all.pages.end(), page) != all.pages.end()) continue;
    if (all.pages.size() == k_most_linked_pages) break;
    all.pages.push_back(page);
    const std::string_view folder = parent_path(page);
    const Mentions theirs =
        mentions_in(read::parse_markdown(source_.read(page, k_longest_linked_page).value_or("")), folder);
    all.files.insert(all.files.end(), theirs.files.begin(), theirs.files.end());
    all.folders.insert(all.folders.end(), theirs.folders.begin(), theirs.folders.end());
    if (!is_within(path_, folder)) all.folders.emplace_back(folder);
  }
  return all;
}

void Anchors::tie_rows(Table& table) const {
  std::vector<Subject>& rows = table.layouts[0].subjects;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    Mentions found;
    for (const read::Passage& cell : page_.blocks[table.block].rows[row + 1])
      add_mentions(cell, parent_path(path_), found);
    rows[row].files = std::move(found.files);
  }
}

Files Anchors::files(const Table& table, Anchor anchor) {
  const DataFiles& data = DataFiles::of(source_, names_);
  const std::string_view folder = parent_path(path_);
  const auto [first, end] = section_around(page_, table.block);
  Mentions from = anchor <= Anchor::named
                      ? mentions_in(std::span(page_.blocks).subspan(first, end - first), folder)
                  : anchor == Anchor::nearby   ? on_page()
                  : anchor == Anchor::indirect ? one_link_away()
                                               : Mentions{.folders = {""}};
  if (anchor == Anchor::cited) from.folders.clear();
  if (anchor == Anchor::named) from.files = on_page().files;
  if (anchor == Anchor::nearby) from.folders.emplace_back(folder);
  std::vector<const DataFiles::File*> found;
  found.reserve(from.files.size());
  for (const std::string& path : from.files) found.push_back(data.find(path));
  for (const std::string& named : std::unordered_set(from.folders.begin(), from.folders.end())) {
    for (const DataFiles::File& file : data.below(named)) found.push_back(&file);
  }
  const std::string stem = join_path(folder, model::stem_of(path_)) + '.';
  for (const DataFiles::File& file :
       anchor == Anchor::cited ? data.below(folder) : std::span<const DataFiles::File>()) {
    if (file.path.starts_with(stem)) found.push_back(&file);
  }
  std::vector<Hash> words;
  add_telling_words(table.context, words);
  add_telling_words({model::stem_of(path_), names_}, words);
  for (const Layout& layout : table.layouts) {
    for (const Subject& subject : layout.subjects) add_telling_words(subject.wording, words);
  }
  const auto most = static_cast<std::size_t>(std::clamp(settings_[k_page_files], 0.0, 1e6));
  const bool is_distant = anchor == Anchor::alike;
  if (!std::ranges::is_sorted(found)) std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  Files chosen = most_promising(source_, found, words, path_,
                                is_distant ? most / k_share_of_distant_files : most, is_distant);
  if (anchor <= Anchor::named && chosen.size() < found.size()) cut_block_ = table.block;
  return chosen;
}

}  // namespace benchaudit::published
