#include "history/neighbourhood.h"

#include <algorithm>

#include "engine/watched_source.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::history {
namespace {

/// On each side, by name.
constexpr std::ptrdiff_t k_names_kept = 64;

bool differ_in_digits(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return x == y || (is_digit(x) && is_digit(y)); });
}

class Neighbourhood : public engine::WatchedSource {
 public:
  Neighbourhood(SourcePtr source, std::string path)
      : WatchedSource(std::move(source), [](const std::string&, Use) {}), path_(std::move(path)) {}

  Result<std::vector<Entry>> list(const std::string& folder) const override {
    auto entries = WatchedSource::list(folder);
    if (!entries || folder != parent_path(path_)) return entries;
    const std::string_view name = file_name(path_);
    const auto own =
        std::ranges::partition_point(*entries, [&](const Entry& entry) { return entry.name < name; });
    std::vector<Entry> kept;
    for (auto entry = entries->begin(); entry != entries->end(); ++entry) {
      if (std::abs(entry - own) <= k_names_kept || !differ_in_digits(entry->name, name))
        kept.push_back(std::move(*entry));
    }
    return kept;
  }

 private:
  std::string path_;
};

}  // namespace

SourcePtr neighbourhood_of(SourcePtr source, std::string path) {
  return std::make_shared<Neighbourhood>(std::move(source), std::move(path));
}

}  // namespace benchaudit::history
