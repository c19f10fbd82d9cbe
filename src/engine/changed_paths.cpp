#include "engine/changed_paths.h"

#include <algorithm>

#include "source/digest.h"
#include "source/file_tree.h"
#include "util/path.h"

namespace benchaudit::engine {
namespace {

class MixedSource : public Source {
 public:
  MixedSource(SourcePtr current, SourcePtr other, const std::vector<std::string>& paths)
      : current_(std::move(current)), other_(std::move(other)), replaced_(paths) {}

  Result<Entry> stat(const std::string& path) const override {
    auto entry = holder_of(path).stat(path);
    return entry || !replaced_.has_one_below(path) ? entry : other_->stat(path);
  }

  Result<std::vector<Entry>> list(const std::string& folder) const override {
    if (replaced_.includes(folder) || !replaced_.has_one_below(folder)) return holder_of(folder).list(folder);
    std::vector<Entry> entries = remembered_list(*current_, folder).value_or(std::vector<Entry>());
    std::erase_if(entries,
                  [&](const Entry& entry) { return replaced_.includes(join_path(folder, entry.name)); });
    for (const Entry& entry : remembered_list(*other_, folder).value_or(std::vector<Entry>())) {
      const std::string path = join_path(folder, entry.name);
      if (replaced_.includes(path) || (replaced_.has_one_below(path) && !current_->stat(path)))
        entries.push_back(entry);
    }
    std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.name < b.name; });
    return entries;
  }

  Result<void> stream(const std::string& path, PieceSink sink) const override {
    return holder_of(path).stream(path, sink);
  }
  Result<std::shared_ptr<const SeekableFile>> open_seekable(const std::string& path) const override {
    return holder_of(path).open_seekable(path);
  }
  Result<FileDigest> compute_digest(const std::string& path, Algorithm algorithm) const override {
    return digest_of_file(holder_of(path), path, algorithm);
  }
  std::string display(const std::string& path) const override { return current_->display(path); }
  GitLocation git_location() const override { return current_->git_location(); }

 private:
  const Source& holder_of(std::string_view path) const {
    return replaced_.includes(path) ? *other_ : *current_;
  }

  SourcePtr current_;
  SourcePtr other_;
  ChangedPaths replaced_;
};

}  // namespace

ChangedPaths::ChangedPaths(const std::vector<std::string>& paths) : paths_(paths.begin(), paths.end()) {
  for (std::string_view path : paths) {
    while (!path.empty()) folders_.emplace(path = parent_path(path));
  }
}

bool ChangedPaths::includes(std::string_view path) const {
  for (; !path.empty(); path = parent_path(path)) {
    if (paths_.contains(path)) return true;
  }
  return false;
}

SourcePtr with_paths_from(SourcePtr current, SourcePtr other, const std::vector<std::string>& paths) {
  return paths.empty() ? current : std::make_shared<MixedSource>(std::move(current), std::move(other), paths);
}

}  // namespace benchaudit::engine
