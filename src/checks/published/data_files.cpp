#include "checks/published/data_files.h"

#include <algorithm>
#include <deque>

#include "source/file_tree.h"
#include "source/source_cache.h"
#include "util/path.h"

namespace benchaudit::published {
namespace {

const WordList k_unwalked_folders("walk.skipped_folders");

/// The deepest folders of a larger tree are left out.
constexpr std::size_t k_most_entries_listed = 200'000;

}  // namespace

std::uint64_t size_of(const Source& source, const DataFiles::File& file) {
  return source.cache()
      .memo<Entry>()
      .get(file.path, [&] { return source.stat(file.path).value_or(Entry()); })
      .size;
}

void add_telling_words(const model::Wording& wording, std::vector<model::Hash>& words) {
  for (const auto& spelling : wording.spellings) {
    if ((spelling.words & wording.telling) != 0) words.push_back(spelling.hash);
  }
}

const DataFiles& DataFiles::of(const Source& source, const Names& names) {
  return source.cache().memo<DataFiles>().get("", [&] {
    DataFiles all;
    const auto skipped = k_unwalked_folders.entries();
    std::size_t seen = 0;
    for (std::deque<std::string> folders{""}; !folders.empty() && seen < k_most_entries_listed;
         folders.pop_front()) {
      const auto& entries = remembered_list(source, folders.front());
      if (!entries) continue;
      seen += entries->size();
      std::vector<model::Hash> of_folder;
      add_telling_words({folders.front(), names}, of_folder);
      for (const Entry& entry : *entries) {
        if (entry.type == Entry::Type::folder) {
          if (std::find(skipped.begin(), skipped.end(), entry.name) == skipped.end())
            folders.push_back(join_path(folders.front(), entry.name));
        } else if (entry.type != Entry::Type::other && model::is_data_file(entry.name)) {
          all.files_.push_back({join_path(folders.front(), entry.name), of_folder});
          add_telling_words({model::stem_of(entry.name), names}, all.files_.back().words);
          std::ranges::sort(all.files_.back().words);
        }
      }
    }
    std::sort(all.files_.begin(), all.files_.end(),
              [](const File& a, const File& b) { return a.path < b.path; });
    return all;
  });
}

std::span<const DataFiles::File> DataFiles::below(std::string_view folder) const {
  const std::string prefix = folder.empty() ? "" : std::string(folder) + '/';
  const auto first = std::partition_point(files_.begin(), files_.end(),
                                          [&](const File& file) { return file.path < prefix; });
  return {first, std::partition_point(first, files_.end(),
                                      [&](const File& file) { return file.path.starts_with(prefix); })};
}

const DataFiles::File* DataFiles::find(std::string_view path) const {
  const auto found =
      std::partition_point(files_.begin(), files_.end(), [&](const File& file) { return file.path < path; });
  return found != files_.end() && found->path == path ? &*found : nullptr;
}

std::vector<const DataFiles::File*> DataFiles::ending_with(std::string_view names) const {
  const std::string end = '/' + std::string(names);
  std::vector<const File*> found;
  for (const File& file : files_) {
    if (file.path.ends_with(end) || file.path == names) found.push_back(&file);
  }
  return found;
}

}  // namespace benchaudit::published
