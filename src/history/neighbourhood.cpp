#include "history/neighbourhood.h"

#include <algorithm>

#include "engine/watched_source.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::history {
namespace {

/// On each side, by name.
constexpr std::ptrdiff_t k_names_kept = 64;
/// A larger receipt takes longer to audit than its folder does to list.
constexpr std::uint64_t k_longest_text_searched = 1'000'000;

bool is_same_but_for_digits(char a, char b) {
  return a == b || (is_digit(a) && is_digit(b));
}

class Neighbourhood : public engine::WatchedSource {
 public:
  Neighbourhood(SourcePtr source, std::string path)
      : WatchedSource(std::move(source), [](const std::string&, Use) {}), path_(std::move(path)) {}

  Result<std::vector<Entry>> list(const std::string& folder) const override {
    auto entries = WatchedSource::list(folder);
    if (!entries || folder != parent_path(path_) || std::ssize(*entries) <= 2 * k_names_kept ||
        may_name_its_series())
      return entries;
    const std::string_view name = file_name(path_);
    const auto own =
        std::ranges::partition_point(*entries, [&](const Entry& entry) { return entry.name < name; });
    std::vector<Entry> kept;
    for (auto entry = entries->begin(); entry != entries->end(); ++entry) {
      if (std::abs(entry - own) <= k_names_kept ||
          !std::ranges::equal(entry->name, name, is_same_but_for_digits))
        kept.push_back(std::move(*entry));
    }
    return kept;
  }

 private:
  /// A receipt may pin the run that it is compared with, however long ago that was.
  bool may_name_its_series() const {
    const auto text = read(path_, k_longest_text_searched);
    const bool is_plain = text && !contains(*text, {"\0", 1});
    return !is_plain || !std::ranges::search(*text, file_name(path_), is_same_but_for_digits).empty();
  }

  std::string path_;
};

}  // namespace

SourcePtr neighbourhood_of(SourcePtr source, std::string path) {
  return std::make_shared<Neighbourhood>(std::move(source), std::move(path));
}

}  // namespace benchaudit::history
