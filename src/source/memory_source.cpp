#include <map>

#include "source/source.h"
#include "util/path.h"

namespace benchaudit {
namespace {

class MemorySource : public Source {
 public:
  explicit MemorySource(std::vector<std::pair<std::string, std::string>> files)
      : files_(std::make_move_iterator(files.begin()), std::make_move_iterator(files.end())) {}

  Result<Entry> stat(const std::string& path) const override {
    const std::string name(file_name(path));
    if (const auto file = files_.find(path); file != files_.end())
      return Entry{name, Entry::Type::file, file->second.size()};
    if (const auto entries = list(path); !entries) return tl::unexpected(entries.error());
    return Entry{name, Entry::Type::folder};
  }

  Result<std::vector<Entry>> list(const std::string& folder) const override {
    const std::string prefix = folder.empty() ? folder : folder + '/';
    std::map<std::string, Entry::Type> children;
    for (auto file = files_.lower_bound(prefix); file != files_.end() && file->first.starts_with(prefix);
         ++file) {
      const std::size_t slash = file->first.find('/', prefix.size());
      children.emplace(file->first.substr(prefix.size(), slash - prefix.size()),
                       slash == std::string::npos ? Entry::Type::file : Entry::Type::folder);
    }
    if (children.empty() && !folder.empty()) return fail("No such file or directory", Failure::Kind::missing);
    std::vector<Entry> entries;
    entries.reserve(children.size());
    for (const auto& [name, type] : children) entries.push_back({name, type});
    return entries;
  }

  Result<void> stream(const std::string& path, FunctionRef<bool(std::string_view)> sink) const override {
    const auto file = files_.find(path);
    if (file == files_.end()) return fail("No such file or directory", Failure::Kind::missing);
    sink(file->second);
    return {};
  }

  std::string display(const std::string& path) const override { return path; }

 private:
  std::map<std::string, std::string> files_;
};

}  // namespace

SourcePtr memory_source(std::vector<std::pair<std::string, std::string>> files) {
  return std::make_shared<MemorySource>(std::move(files));
}

}  // namespace benchaudit
