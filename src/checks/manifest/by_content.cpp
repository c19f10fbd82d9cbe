#include "checks/manifest/by_content.h"

#include <fmt/format.h>

#include <map>

#include "claims/limits.h"
#include "source/archive_pass.h"
#include "source/file_tree.h"
#include "source/source_cache.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {
namespace {

constexpr std::size_t k_most_entries_searched = 5000;
constexpr std::size_t k_most_namesakes_tried = 4096;
/// Files of another name are hashed only in a folder that is small enough to be one run.
constexpr std::size_t k_most_entries_of_a_run = 256;
constexpr std::uint64_t k_most_bytes_of_a_run = std::uint64_t{64} << 20U;

std::string_view without_compression(std::string_view path) {
  const std::string ending = extension(path);
  return ending == ".gz" || ending == ".zst" ? path.substr(0, path.size() - ending.size()) : path;
}

using PathsByKey = std::multimap<std::string, std::string>;

struct NameIndex {
  bool is_whole = false;
  PathsByKey paths;  ///< By file name, in lower case and without `.gz`.
};

const NameIndex& name_index(const Source& source, const std::string& folder) {
  return source.cache().memo<NameIndex>().get(folder, [&] {
    const auto files = files_below(source, folder, k_most_entries_searched);
    NameIndex index{.is_whole = files.has_value()};
    for (const std::string& path : files.value_or(std::vector<std::string>()))
      index.paths.emplace(to_lower(file_name(without_compression(path))), path);
    return index;
  });
}

/// Those that the file stands for. An empty file stands for none, since all empty files are alike.
std::vector<std::string> digests_of_file(const Receipt& receipt, const std::string& path,
                                         Algorithm algorithm) {
  const auto stored = digest_of_file(receipt.source, path, algorithm);
  if (!stored || stored->size == 0) return {};
  if (without_compression(path) == path) return {stored->hex};
  return {stored->hex, unpacked_digest(receipt, path, algorithm)};
}

struct DigestIndex {
  PathsByKey paths;
};

const DigestIndex& digest_index(const Receipt& receipt, const std::string& ending, Algorithm algorithm) {
  const std::string folder(parent_path(receipt.path));
  const std::string key = fmt::format("{}/{}/{}", algorithm_name(algorithm), ending, folder);
  return receipt.source.cache().memo<DigestIndex>().get(key, [&] {
    DigestIndex index;
    std::uint64_t bytes_left = k_most_bytes_of_a_run;
    for (const std::string& path :
         files_below(receipt.source, folder, k_most_entries_of_a_run).value_or(std::vector<std::string>())) {
      if (extension(without_compression(path)) != ending) continue;
      const std::uint64_t size = receipt.source.stat(path).value_or(Entry()).size;
      if (size > bytes_left) continue;
      bytes_left -= size;
      for (std::string& digest : digests_of_file(receipt, path, algorithm))
        index.paths.emplace(std::move(digest), path);
    }
    return index;
  });
}

struct UnpackedDigest {
  std::string hex;
};

}  // namespace

std::string unpacked_digest(const Receipt& receipt, const std::string& path, Algorithm algorithm) {
  const auto compute = [&] {
    const auto file = receipt.source.open_seekable(path);
    if (!file) return UnpackedDigest();
    // A thousand times its size is the most that gzip gives, and keeps a bomb from costing minutes.
    const std::uint64_t limit =
        std::min(archive_limits(receipt.settings).unpacked_bytes, (*file)->size() * 1100 + 100'000'000);
    const auto digest =
        digest_of_stream(algorithm, [&](PieceSink sink) { return stream_decompressed(**file, limit, sink); });
    return UnpackedDigest{digest ? digest->hex : std::string()};
  };
  return receipt.source.cache()
      .memo<UnpackedDigest>()
      .get(join_path(algorithm_name(algorithm), path), compute)
      .hex;
}

ContentSearch::ContentSearch(const Receipt& receipt)
    : receipt_(receipt), tries_left_(k_most_namesakes_tried) {}

std::optional<std::string> ContentSearch::namesake(const Pin& pin) {
  const std::string name = to_lower(file_name(without_compression(pin.written)));
  std::optional<std::string_view> searched;
  for (std::string_view folder = receipt_.path; !folder.empty(); searched = folder) {
    folder = parent_path(folder);
    const NameIndex& index = name_index(receipt_.source, std::string(folder));
    if (!index.is_whole) break;
    for (auto [at, end] = index.paths.equal_range(name); at != end && tries_left_ > 0; ++at) {
      if (searched && is_within(at->second, *searched)) continue;
      --tries_left_;
      for (const std::string& digest : digests_of_file(receipt_, at->second, pin.algorithm)) {
        if (digest == pin.stated) return at->second;
      }
    }
  }
  return std::nullopt;
}

std::optional<std::string> ContentSearch::find(const Pin& pin) {
  if (!pinned_) {
    pinned_.emplace();
    for (const Pin& other : receipt_.facts.pins) pinned_->insert(other.path);
  }
  // Another pinned file with the same bytes is that of another run or case.
  if (auto found = namesake(pin); found && !pinned_->contains(*found)) return found;
  const DigestIndex& index =
      digest_index(receipt_, extension(without_compression(pin.written)), pin.algorithm);
  for (auto [at, end] = index.paths.equal_range(pin.stated); at != end; ++at) {
    if (!pinned_->contains(at->second)) return at->second;
  }
  return std::nullopt;
}

}  // namespace benchaudit::manifest
