#include "checks/manifest/causes.h"

#include <fmt/core.h>

#include <algorithm>

#include "source/file_tree.h"
#include "source/source_cache.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {
namespace {

constexpr std::uint64_t k_largest_text = std::uint64_t{16} << 20U;

std::string with_line_ending(std::string_view text, std::string_view ending) {
  std::string changed;
  changed.reserve(text.size());
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    changed.append(text.substr(0, end > 0 && text[end - 1] == '\r' ? end - 1 : end)).append(ending);
    text.remove_prefix(end + 1);
  }
  return changed.append(text);
}

std::string_view cause_in_text(const std::string& text, const Pin& pin) {
  const auto fits = [&](std::string_view bytes) { return digest_of(bytes, pin.algorithm) == pin.stated; };
  const std::string_view view = text;
  if (fits(with_line_ending(text, "\n")))
    return "only its line endings differ: the digest is of LF, the file has CRLF";
  if (fits(with_line_ending(text, "\r\n")))
    return "only its line endings differ: the digest is of CRLF, the file has LF";
  if (fits(text + '\n') || fits(text + "\r\n")) return "the file has only lost its final newline";
  if (view.ends_with('\n') && fits(view.substr(0, view.size() - (view.ends_with("\r\n") ? 2 : 1))))
    return "the file has only gained a final newline";
  if (view.starts_with("\xEF\xBB\xBF") && fits(view.substr(3)))
    return "the file has only gained a byte order mark";
  return {};
}

struct BlobId {
  std::string hex;
};

struct NameIndex {
  std::unordered_multimap<std::string, std::string> paths;  ///< By file name, in lower case.
};

const NameIndex& name_index(const Source& source, const std::string& folder) {
  constexpr std::size_t k_most_files = 2000;
  return source.cache().memo<NameIndex>().get(folder, [&] {
    NameIndex index;
    for (const std::string& path :
         files_below(source, folder, k_most_files).value_or(std::vector<std::string>()))
      index.paths.emplace(to_lower(file_name(path)), path);
    return index;
  });
}

}  // namespace

std::string git_blob_id(const Source& source, const std::string& path, Algorithm algorithm) {
  const auto compute = [&] {
    const auto digest = digest_of_stream(algorithm, [&](PieceSink sink) {
      sink(fmt::format("blob {}{}", source.stat(path).value_or(Entry()).size, '\0'));
      return source.stream(path, sink);
    });
    return BlobId{digest ? digest->hex : std::string()};
  };
  return source.cache().memo<BlobId>().get(join_path(algorithm_name(algorithm), path), compute).hex;
}

std::string_view cause_of_mismatch(const Source& source, const Pin& pin) {
  if (source.stat(pin.path).value_or(Entry()).size > k_largest_text) return {};
  if (pin.algorithm == Algorithm::sha1 && git_blob_id(source, pin.path, pin.algorithm) == pin.stated)
    return "the value is the file's git blob id, not its digest";
  std::string text;
  bool is_text = true;
  const auto streamed = source.stream(pin.path, [&](std::string_view piece) {
    text += piece;
    is_text = piece.find('\0') == std::string_view::npos && text.size() <= k_largest_text;
    return is_text;
  });
  if (!streamed || !is_text) return {};
  if (const std::string_view cause = cause_in_text(text, pin); !cause.empty()) return cause;
  if (text.starts_with("version https://git-lfs.github.com/spec/"))
    return "the file is a Git LFS pointer to other content";
  return text.empty() ? "the file is empty" : "";
}

MovedFiles::MovedFiles(const Source& source, std::string folder, const std::vector<Pin>& pins)
    : source_(source), folder_(std::move(folder)), pins_(pins), tries_left_(4096) {
  // Where most files are absent, they were left out and not renamed.
  constexpr std::size_t k_few = 4;
  const auto absent = static_cast<std::size_t>(std::count_if(
      pins.begin(), pins.end(), [](const Pin& pin) { return pin.state == Pin::State::absent; }));
  try_other_names_ = absent <= k_few || 2 * absent <= pins.size();
}

std::optional<std::string> MovedFiles::find(const Pin& pin) {
  constexpr std::size_t k_small_folder = 64;
  if (tries_left_ == 0) return std::nullopt;
  const auto& paths = name_index(source_, pin.is_artifact ? folder_ : "").paths;
  const auto has_it = [&](const std::string& path, std::uint64_t largest) {
    if (tries_left_ == 0) return false;
    --tries_left_;
    // Every empty file has the same digest.
    const std::uint64_t size = source_.stat(path).value_or(Entry()).size;
    return size > 0 && size <= largest &&
           digest_of_file(source_, path, pin.algorithm).value_or(FileDigest()).hex == pin.stated &&
           std::none_of(pins_.begin(), pins_.end(), [&](const Pin& other) { return other.path == path; });
  };
  for (auto [at, end] = paths.equal_range(to_lower(file_name(pin.path))); at != end; ++at)
    if (has_it(at->second, UINT64_MAX)) return at->second;
  if (!try_other_names_ || paths.size() > k_small_folder) return std::nullopt;
  const std::string ending = extension(pin.path);
  for (const auto& [name, path] : paths)
    if (extension(name) == ending && has_it(path, k_largest_text)) return path;
  return std::nullopt;
}

}  // namespace benchaudit::manifest
