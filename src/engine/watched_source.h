// Shows which files an audit depends on.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "source/source.h"

namespace benchaudit::engine {

/// Another source, with each path that is asked for reported first. `watch` must be thread-safe.
class WatchedSource : public Source {
 public:
  enum class Use { file, listing };
  using Watch = std::function<void(const std::string&, Use)>;

  WatchedSource(SourcePtr inner, Watch watch) : inner_(std::move(inner)), watch_(std::move(watch)) {}

  Result<Entry> stat(const std::string& path) const override {
    auto entry = inner_->stat(path);
    if (!entry || entry->type != Entry::Type::folder) watch_(path, Use::file);
    return entry;
  }
  Result<std::vector<Entry>> list(const std::string& folder) const override {
    watch_(folder, Use::listing);
    return inner_->list(folder);
  }
  Result<void> stream(const std::string& path, FunctionRef<bool(std::string_view)> sink) const override {
    watch_(path, Use::file);
    return inner_->stream(path, sink);
  }
  Result<std::string> read(const std::string& path, std::uint64_t limit) const override {
    watch_(path, Use::file);
    return inner_->read(path, limit);
  }
  std::string display(const std::string& path) const override { return inner_->display(path); }
  GitLocation git_location() const override { return inner_->git_location(); }

 private:
  SourcePtr inner_;
  Watch watch_;
};

}  // namespace benchaudit::engine
