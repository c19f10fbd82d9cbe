#include "model/shelf.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "claims/limits.h"
#include "model/words.h"
#include "source/file_tree.h"
#include "source/source_cache.h"
#include "util/path.h"

namespace benchaudit::model {
namespace {

/// Of text. Twice this is kept at most, beside what is in use.
constexpr std::size_t k_shelf_bytes = 12'000'000;
/// What a small file and its model take, however short its text is.
constexpr std::size_t k_bytes_of_any_item = 4000;

}  // namespace

Shelf& Shelf::of(const Source& source, const Settings& settings) {
  std::string key = std::to_string(std::hash<std::thread::id>()(std::this_thread::get_id()));
  for (const auto& [word, meaning] : settings.words) key += ' ' + word + '=' + meaning;
  return *source.cache().memo<std::unique_ptr<Shelf>>().get(
      key, [&] { return std::make_unique<Shelf>(source, settings); });
}

bool Shelf::Listing::has(const std::string& path) const {
  return std::ranges::binary_search(files, path);
}

const Shelf::Listing& Shelf::list(const std::string& folder) const {
  return source.cache().memo<Listing>().get(folder, [&] {
    Listing listing;
    if (const auto& entries = remembered_list(source, folder)) {
      for (const Entry& entry : *entries) {
        if (entry.name.starts_with('.')) continue;
        if (entry.type == Entry::Type::folder) {
          listing.folders.push_back(join_path(folder, entry.name));
        } else if (entry.type != Entry::Type::other && is_data_file(entry.name)) {
          listing.files.push_back(join_path(folder, entry.name));
        }
      }
    }
    std::ranges::sort(listing.files);
    std::ranges::sort(listing.folders);
    listing.by_ending = listing.files;
    std::ranges::sort(listing.by_ending, ends_before);
    return listing;
  });
}

std::shared_ptr<const void> Shelf::keep(const std::string& key, FunctionRef<Item()> make) {
  if (const auto found = recent_.find(key); found != recent_.end()) return found->second.content;
  const auto old = older_.find(key);
  const Item item = old != older_.end() ? old->second : make();
  // A raw file that is larger than the shelf must outlast the small summaries that are read between its uses.
  if (recent_bytes_ > k_shelf_bytes) {
    older_ = std::exchange(recent_, {});
    recent_bytes_ = 0;
  }
  recent_bytes_ += std::min(item.bytes + k_bytes_of_any_item, k_shelf_bytes / 4);
  return recent_.emplace(key, item).first->second.content;
}

const std::unordered_multimap<Label, std::string>& Shelf::named_in(const std::string& folder) {
  constexpr std::size_t k_few = 16;
  constexpr std::size_t k_most_folders = 400;
  if (std::exchange(named_folder_, folder) == folder) return named_;
  named_.clear();
  const Listing& listing = list(folder);
  for (const std::string& path : listing.files) {
    const std::string_view stem = stem_of(path);
    named_.emplace(label_of(stem), path);
    // "gaia_runs.jsonl" and "raw_gaia.json".
    const std::size_t first = stem.find_first_of("-_.");
    const std::size_t last = stem.find_last_of("-_.");
    if (first == std::string_view::npos) continue;
    if (parse_name(stem.substr(0, first)).is(words::k_raw_files))
      named_.emplace(label_of(stem.substr(first + 1)), path);
    if (parse_name(stem.substr(last + 1)).is(words::k_raw_files))
      named_.emplace(label_of(stem.substr(0, last)), path);
  }
  for (const std::string& below :
       std::span(listing.folders)
           .first(listing.folders.size() <= k_most_folders ? listing.folders.size() : 0)) {
    const std::vector<std::string>& files = list(below).files;
    for (const std::string& path : files) {
      if (files.size() <= k_few) named_.emplace(label_of(file_name(below)), path);
      if (listing.folders.size() <= k_few) named_.emplace(label_of(stem_of(path)), path);
    }
  }
  return named_;
}

std::shared_ptr<const Document> Shelf::read(const std::string& path, std::uint64_t limit) {
  const read::Limits limits = reading_limits(settings);
  limit = std::min(limit, limits.unpacked_bytes);
  const auto load = [&]() -> Item {
    auto bytes = source.read(path, limit);
    if (!bytes) return {};
    std::shared_ptr<const Document> document = read::read_document(std::move(*bytes), path, limits).document;
    return document->root().is_container() ? Item{document, document->text().size()} : Item{};
  };
  return std::static_pointer_cast<const Document>(keep(std::to_string(limit) + ' ' + path, load));
}

std::shared_ptr<const Model> Shelf::model_of(std::vector<File> files) {
  std::string key = "model";
  std::size_t bytes = 0;
  for (const File& file : files) {
    key.append(1, '\0').append(file.path);
    bytes += file.document->text().size();
  }
  const auto build = [&] { return Item{std::make_shared<const Model>(std::move(files), settings), bytes}; };
  return std::static_pointer_cast<const Model>(keep(key, build));
}

}  // namespace benchaudit::model
