#include "engine/glance.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "checks/manifest/envelope.h"
#include "read/checksum_list.h"
#include "read/gzip.h"
#include "read/read.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::engine {
namespace {

/// A longer file is not searched but audited.
constexpr std::size_t k_longest_search = std::size_t{64} << 20U;

/// A signed attestation names its files in base64.
bool may_be_envelope(std::string_view text) {
  constexpr std::size_t k_first_keys = 128;
  constexpr std::array k_marks{"\"payload", "\"signatures\"", "\"mediaType\"", "\"dsseEnvelope\"",
                               "\"verificationMaterial\""};
  return std::any_of(k_marks.begin(), k_marks.end(),
                     [&](const char* mark) { return contains(text.substr(0, k_first_keys), mark); });
}

std::vector<std::uint64_t> key_hashes(std::string_view text) {
  std::vector<std::uint64_t> keys;
  for (std::size_t end = 1; (end = text.find(':', end + 1)) != std::string_view::npos;) {
    if (text[end - 1] != '"') continue;
    const std::size_t start = text.rfind('"', end - 2) + 1;
    const std::uint64_t key = std::hash<std::string_view>()(text.substr(start, end - start));
    // Rows repeat a few keys many times.
    constexpr std::size_t k_recent = 16;
    if (std::find(keys.end() - static_cast<std::ptrdiff_t>(std::min(keys.size(), k_recent)), keys.end(),
                  key) == keys.end())
      keys.push_back(key);
  }
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  while (keys.empty() && !text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (!line.starts_with('#')) keys.push_back(stable_hash(line));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return keys;
}

}  // namespace

Glance glance_at(const Target& target, const NameSearch& search, std::vector<std::uint64_t>* keys) {
  thread_local std::string text;
  text.clear();
  const auto is_wanted = [&] {
    return target.named ||
           read::worth_reading(std::string_view(text).substr(0, read::k_head_bytes), target.path);
  };
  bool wanted = false;
  const auto streamed = target.source->stream(target.path, [&](std::string_view piece) {
    text += piece;
    if (text.size() < read::k_head_bytes) return true;
    wanted = wanted || is_wanted();
    return wanted && text.size() < k_longest_search;
  });
  if (!streamed || !(wanted || is_wanted())) return {};
  const Glance opaque{.is_data = true, .may_name_change = true};
  if (text.size() >= k_longest_search) return opaque;
  if (read::is_gzip(text)) {
    auto unpacked = read::gunzip(text, k_longest_search);
    if (!unpacked) return opaque;
    text = std::move(*unpacked);
  }
  const std::string_view head = std::string_view(text).substr(0, read::k_head_bytes);
  const bool is_wide = contains(head.substr(0, 4), {"\0", 1});  // UTF-16 or UTF-32.
  if (is_wide || may_be_envelope(head)) return opaque;
  const std::vector<std::uint64_t> found = key_hashes(text);
  if (keys != nullptr) *keys = found;
  return {.is_data = true,
          .may_name_change = search.occurs_in(text),
          .lists_files = file_name(target.path) == manifest::k_seal_name ||
                         (!head.starts_with('{') && read::is_checksum_list(head, target.path)),
          .shape = std::accumulate(found.begin(), found.end(), std::uint64_t{0})};
}

}  // namespace benchaudit::engine
