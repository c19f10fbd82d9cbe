#include "checks/change/ancestry.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "checks/change/change.h"
#include "checks/change/series_name.h"
#include "checks/provenance/run_date.h"
#include "claims/limits.h"
#include "claims/run.h"
#include "source/file_tree.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

/// Of the keys of two files, the share that both must have.
constexpr double k_least_shared_keys = 0.5;
/// In a folder, on each side of a new name.
constexpr std::ptrdiff_t k_names_searched = 200;
constexpr int k_folders_climbed = 6;
constexpr std::size_t k_most_of_a_series_read = 12;
constexpr std::size_t k_most_others_read = 4;
/// Each added file is compared with at most this many deleted ones, unless it is an exact copy.
constexpr std::size_t k_most_deleted_compared = 500;

/// What a file holds, whatever its order: sorted hashes.
struct Sketch {
  std::vector<std::uint64_t> keys, texts, numbers;
  std::uint64_t content = 0;
  std::int64_t moment = 0;  ///< Its first time stamp.

  Sketch() = default;
  explicit Sketch(const Document& document) : content(content_hash(document.root())) {
    for (KeyId key = 1; key < document.key_count(); ++key) keys.push_back(stable_hash(document.key(key)));
    for (NodeId id = 0; id < document.node_count(); ++id) {
      const Value value = document.value(id);
      if (value.is_string() || value.is_number())
        (value.is_string() ? texts : numbers).push_back(content_hash(value));
    }
    for (std::vector<std::uint64_t>* hashes : {&keys, &texts, &numbers}) {
      std::ranges::sort(*hashes);
      hashes->erase(std::unique(hashes->begin(), hashes->end()), hashes->end());
    }
    if (const auto stamps = provenance::time_stamps(document); !stamps.empty())
      moment = provenance::latest_moment(stamps.front().text).value_or(0);
  }
};

Sketch sketch_of(const Source& source, const std::string& path, const Settings& settings) {
  const auto document = read_data(source, path, settings);
  return document ? Sketch(*document) : Sketch();
}

/// Of the members of the smaller set, the share that the other has too.
template <typename Item>
double overlap(const std::vector<Item>& a, const std::vector<Item>& b) {
  const auto& [few, many] = a.size() < b.size() ? std::tie(a, b) : std::tie(b, a);
  const auto shared =
      std::ranges::count_if(few, [&](const Item& item) { return std::ranges::binary_search(many, item); });
  return few.empty() ? 0 : static_cast<double>(shared) / static_cast<double>(few.size());
}

bool is_like(const Sketch& a, const Sketch& b) {
  const auto [fewer, more] = std::minmax({a.keys.size(), b.keys.size()});
  return overlap(a.keys, b.keys) >= k_least_shared_keys && 4 * fewer >= more;
}

struct Candidate {
  std::string path;
  bool is_of_series = false;
  std::size_t shared_words = 0;
  std::ptrdiff_t distance = 0;  ///< In its folder. Earlier names come first.
};

/// The files of the base whose path differs from `path` in one name.
std::vector<Candidate> candidates_around(const Source& base, const std::string& path) {
  std::vector<Candidate> found;
  std::string_view own = path;
  for (int level = 0; level < k_folders_climbed && !own.empty(); ++level, own = parent_path(own)) {
    const std::string folder(parent_path(own));
    const auto& entries = remembered_list(base, folder);
    if (!entries) continue;
    const std::string_view name = file_name(own);
    const std::string series = series_name(name);
    const std::vector<std::string_view> words = split(series, ' ');
    const auto next = std::ranges::lower_bound(
        *entries, name, {}, [](const Entry& entry) { return std::string_view(entry.name); });
    const auto last = next + std::min(k_names_searched, entries->end() - next);
    for (auto entry = next - std::min(k_names_searched, next - entries->begin()); entry != last; ++entry) {
      if ((entry->type == Entry::Type::folder) != (level > 0) ||
          (level == 0 && extension(entry->name) != extension(name)))
        continue;
      const std::string other = series_name(entry->name);
      // Folders whose names differ in more than a date hold other benchmarks, unless they are dated runs.
      if (level > 0 && other != series && (date_in(name).empty() || date_in(entry->name).empty())) continue;
      const auto shared = std::ranges::count_if(
          split(other, ' '), [&](std::string_view word) { return std::ranges::count(words, word) > 0; });
      found.push_back({join_path(folder, entry->name) + path.substr(own.size()), other == series,
                       static_cast<std::size_t>(shared),
                       entry < next ? next - entry : k_names_searched + (entry - next)});
    }
  }
  std::ranges::stable_sort(found, [](const Candidate& a, const Candidate& b) {
    return std::tie(b.is_of_series, b.shared_words, a.distance) <
           std::tie(a.is_of_series, a.shared_words, b.distance);
  });
  return found;
}

/// Of one series, the file with the same labels and settings; of those, the latest.
Ancestor nearest_earlier(const Receipt& receipt, const Source& base) {
  const std::vector<Candidate> candidates = candidates_around(base, receipt.path);
  if (candidates.empty()) return {};
  const Sketch own(receipt.document);
  const std::string own_date = date_in(receipt.path);
  Ancestor best;
  std::tuple<double, std::int64_t, std::size_t> best_merit{-1, 0, 0};
  std::size_t read = 0;
  for (const Candidate& candidate : candidates) {
    if (!candidate.is_of_series && !best.path.empty() && best.is_same_benchmark) break;
    if ((!own_date.empty() && date_in(candidate.path) > own_date) || !base.stat(candidate.path)) continue;
    if (++read > (candidate.is_of_series ? k_most_of_a_series_read : k_most_others_read)) break;
    const Sketch other = sketch_of(base, candidate.path, receipt.settings);
    if (!is_like(own, other) || (own.moment > 0 && other.moment > own.moment)) continue;
    // "run-10" comes after "run-9".
    const auto merit = std::tuple(std::round(4 * overlap(own.texts, other.texts)), other.moment,
                                  candidate.is_of_series ? candidate.path.size() : 0);
    if (merit <= best_merit) continue;
    best = {candidate.path, Descent::follows, candidate.is_of_series};
    best_merit = merit;
  }
  return best;
}

}  // namespace

std::unique_ptr<const Document> read_data(const Source& source, const std::string& path,
                                          const Settings& settings) {
  std::string head;
  const auto streamed = source.stream(path, [&](std::string_view piece) {
    head += piece.substr(0, read::k_head_bytes - head.size());
    return head.size() < read::k_head_bytes;
  });
  if (!streamed || !read::worth_reading(head, path)) return nullptr;
  auto bytes = read_within_limit(source, path, settings);
  if (!bytes) return nullptr;
  read::Reading reading = read::read_document(std::move(*bytes), path, reading_limits(settings));
  return reading.document->root() ? std::move(reading.document) : nullptr;
}

Ancestor find_ancestor(const Receipt& receipt, const Source& merge_base, const Context& context) {
  if (!context.former_path.empty()) return {context.former_path, Descent::renamed};
  if (const auto entry = merge_base.stat(receipt.path); entry && entry->type == Entry::Type::file)
    return {receipt.path, Descent::edited};
  return nearest_earlier(receipt, merge_base);
}

std::vector<std::pair<std::string, std::string>> find_renames(const Source& merge_base,
                                                              const std::vector<std::string>& deleted,
                                                              const Source& source,
                                                              const std::vector<std::string>& added,
                                                              const Settings& settings) {
  struct Gone {
    const std::string* path;
    Sketch sketch;
    std::string series;
  };
  std::vector<Gone> gone;
  std::multimap<std::uint64_t, std::size_t> by_content;
  for (const std::string& path : added.empty() ? std::span<const std::string>() : deleted) {
    Sketch sketch = sketch_of(merge_base, path, settings);
    if (sketch.keys.empty()) continue;
    by_content.emplace(sketch.content, gone.size());
    gone.push_back({&path, std::move(sketch), series_name(path)});
  }
  std::vector<std::tuple<double, std::size_t, const std::string*>> matches;
  for (const std::string& path : gone.empty() ? std::span<const std::string>() : added) {
    const Sketch own = sketch_of(source, path, settings);
    if (const auto copy = by_content.find(own.content); !own.keys.empty() && copy != by_content.end()) {
      matches.emplace_back(HUGE_VAL, copy->second, &path);
      by_content.erase(copy);
      continue;
    }
    const std::string series = series_name(path);
    for (std::size_t i = 0; i < gone.size(); ++i) {
      const Sketch& other = gone[i].sketch;
      const bool is_of_series = series == gone[i].series;
      if ((!is_of_series && i >= k_most_deleted_compared) || !is_like(own, other)) continue;
      const double texts = overlap(own.texts, other.texts);
      const double numbers = overlap(own.numbers, other.numbers);
      // The same keys alone are those of any output of one harness.
      if (is_of_series || texts >= 0.5 || numbers >= 0.5)
        matches.emplace_back(
            (is_of_series ? 2 : 0) + (file_name(path) == file_name(*gone[i].path) ? 1 : 0) + texts + numbers,
            i, &path);
    }
  }
  std::ranges::stable_sort(matches, std::greater<>(), [](const auto& match) { return std::get<0>(match); });
  std::vector<std::pair<std::string, std::string>> renames;
  std::set<const std::string*> used;
  for (const auto& [merit, index, path] : matches) {
    if (used.contains(gone[index].path) || !used.insert(path).second) continue;
    used.insert(gone[index].path);
    renames.emplace_back(*gone[index].path, *path);
  }
  return renames;
}

}  // namespace benchaudit::change
