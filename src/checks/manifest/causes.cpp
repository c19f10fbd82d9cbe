#include "checks/manifest/causes.h"

#include <fmt/core.h>

#include <charconv>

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
  if (text.starts_with(k_lfs_pointer_start)) return "the file is a Git LFS pointer to other content";
  return text.empty() ? "the file is empty" : "";
}

std::optional<std::uint64_t> size_in_lfs_pointer(const Source& source, const std::string& path) {
  constexpr std::uint64_t k_longest_pointer = 1024;
  constexpr std::string_view k_label = "\nsize ";
  const std::string text = source.read(path, k_longest_pointer).value_or("");
  const std::size_t at = text.find(k_label);
  if (!text.starts_with(k_lfs_pointer_start) || at == std::string::npos) return std::nullopt;
  const std::string_view digits = trim(std::string_view(text).substr(at + k_label.size()));
  std::uint64_t size = 0;
  return std::from_chars(digits.begin(), digits.end(), size).ec == std::errc() ? std::optional(size)
                                                                               : std::nullopt;
}

}  // namespace benchaudit::manifest
