#include "git/content.h"

#include "git/libgit2.h"

namespace benchaudit::git {
namespace {

/// As much as git looks at to tell text from binary.
constexpr std::size_t k_sniffed_bytes = 8000;
constexpr std::size_t k_longest_pointer = 1024;

std::string lfs_oid_in(std::string_view bytes) {
  constexpr std::string_view k_label = "\noid sha256:";
  if (bytes.size() > k_longest_pointer || !bytes.starts_with("version https://git-lfs.")) return {};
  const std::size_t at = bytes.find(k_label);
  return at == std::string_view::npos ? std::string() : std::string(bytes.substr(at + k_label.size(), 64));
}

std::string converted_to_crlf(std::string_view text) {
  std::string converted;
  converted.reserve(text.size() + text.size() / 16);
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    converted += text.substr(0, end);
    converted += converted.ends_with('\r') ? "\n" : "\r\n";
  }
  return converted += text;
}

}  // namespace

Match Digests::match(std::string_view hex) const {
  if (hex.empty()) return Match::none;
  if (hex == stored) return Match::exact;
  if (hex == lfs_oid) return Match::lfs_pointer;
  return hex == with_crlf ? Match::line_endings : Match::none;
}

Digests digests_of(std::string_view bytes, Algorithm algorithm) {
  const bool is_text = bytes.substr(0, k_sniffed_bytes).find('\0') == std::string_view::npos;
  return {digest_of(bytes, algorithm), is_text ? digest_of(converted_to_crlf(bytes), algorithm) : "",
          lfs_oid_in(bytes)};
}

const Result<Digests>& Contents::digests(const ObjectId& blob, Algorithm algorithm) const {
  return digests_.get(blob.hex() + std::to_string(static_cast<int>(algorithm)), [&]() -> Result<Digests> {
    Digests computed;
    const auto read =
        repository_.read_blob(blob, [&](std::string_view bytes) { computed = digests_of(bytes, algorithm); });
    if (!read) return tl::unexpected(read.error());
    return computed;
  });
}

Conversion Contents::conversion(const Commit& commit, const std::string& path) const {
  const auto handle = repository_.lease();
  if (!handle) return {.rewritten = true};
  git_attr_options options{};
  options.version = GIT_ATTR_OPTIONS_VERSION;
  options.flags = GIT_ATTR_CHECK_INDEX_ONLY | GIT_ATTR_CHECK_NO_SYSTEM | GIT_ATTR_CHECK_INCLUDE_COMMIT;
  options.attr_commit_id = to_oid(commit.id);
  bool unreadable = false;
  const auto attribute = [&](const char* name) -> std::string_view {
    const char* value = nullptr;
    unreadable =
        unreadable || BENCHAUDIT_GIT(attr_get_ext)(&value, handle->get(), &options, path.c_str(), name) < 0;
    const git_attr_value_t kind = BENCHAUDIT_GIT(attr_value)(value);
    return kind == GIT_ATTR_VALUE_STRING ? value : kind == GIT_ATTR_VALUE_TRUE ? "set" : "";
  };
  Conversion conversion{.to_crlf = attribute("eol") == "crlf"};
  // A Git LFS pointer states the digest of what it stands for.
  conversion.rewritten = (!attribute("filter").empty() && attribute("filter") != "lfs") ||
                         !attribute("ident").empty() || !attribute("working-tree-encoding").empty() ||
                         unreadable;
  return conversion;
}

}  // namespace benchaudit::git
