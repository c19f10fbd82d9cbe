#include "read/checksum_list.h"

#include <algorithm>

#include "document/builder.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

/// The parts are views of the text.
struct ChecksumLine {
  std::string_view digest;
  std::string_view name;  ///< Empty in a sidecar that holds only the digest.
  std::string_view tag;   ///< "SHA256" in the BSD form.
  bool escaped = false;
};

/// Calls `visit` with each line that is neither blank nor a comment, until it returns false.
void each_list_line(std::string_view text, FunctionRef<bool(std::string_view)> visit) {
  const bool zero_ended = text.find('\0') != std::string_view::npos;
  const char ending = zero_ended ? '\0' : text.find('\n') != std::string_view::npos ? '\n' : '\r';
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find(ending));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (!zero_ended && line.ends_with('\r')) line.remove_suffix(1);
    while (!line.empty() && is_space(line.front())) line.remove_prefix(1);
    if (!line.empty() && line.front() != '#' && !visit(line)) return;
  }
}

std::optional<Algorithm> algorithm_of_tag(std::string_view tag) {
  return tag.starts_with("SHA2-") ? algorithm_named("sha" + std::string(tag.substr(5)))
                                  : algorithm_named(tag);
}

std::optional<ChecksumLine> parse_checksum_line(std::string_view line) {
  ChecksumLine parsed{.escaped = line.starts_with('\\')};
  if (parsed.escaped) line.remove_prefix(1);
  const auto ends_word = [](char c) { return c == ' ' || c == '\t' || c == '('; };
  const std::string_view word(line.begin(), std::find_if(line.begin(), line.end(), ends_word));
  std::string_view rest = line.substr(word.size());
  if (word.size() < 16 && (rest.starts_with('(') || rest.starts_with(" ("))) {
    // The name may itself hold ") = ".
    const std::size_t open = rest.find('(');
    const std::size_t close = rest.rfind(')');
    if (close == std::string_view::npos || !trim(rest.substr(close + 1)).starts_with('='))
      return std::nullopt;
    parsed.tag = word;
    parsed.name = rest.substr(open + 1, close - open - 1);
    parsed.digest = trim(trim(rest.substr(close + 1)).substr(1));
    return parsed;
  }
  if (word.empty() || rest.starts_with('(')) return std::nullopt;
  parsed.digest = word.substr(word.find(':') + 1);
  while (!rest.empty() && is_space(rest.front())) rest.remove_prefix(1);
  const bool has_mode = rest.starts_with('*') && rest.data() == word.data() + word.size() + 1;
  parsed.name = has_mode ? rest.substr(1) : rest;
  return parsed;
}

std::string unescaped_name(std::string_view name) {
  std::string plain;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool escape = name[i] == '\\' && i + 1 < name.size();
    if (escape) ++i;
    plain += escape && name[i] == 'n' ? '\n' : escape && name[i] == 'r' ? '\r' : name[i];
  }
  return plain;
}

bool is_bag_tags_name(std::string_view path) {
  return file_name(path) == "bagit.txt" || file_name(path) == "bag-info.txt";
}

/// Whether the name announces digests without saying of which algorithm.
bool is_plain_list_name(std::string_view path) {
  const std::string name = to_lower(file_name(path));
  return name == "checksums" || name.ends_with("checksums.txt") || name.ends_with(".checksums");
}

/// Whether the line could be nothing else. Without help from the file's name, 32 or 40 digits and some words
/// are as likely a line of `git log`.
bool is_surely_checksum(const ChecksumLine& line, bool named_as_list) {
  if (!is_hex(line.digest) || !algorithm_of_length(line.digest.size())) return false;
  if (!line.tag.empty()) return algorithm_of_tag(line.tag).has_value();
  if (named_as_list) return true;
  const std::string_view gap(line.digest.data() + line.digest.size(), line.name.data());
  const bool as_coreutils_writes = gap == "  " || gap == " *";
  const bool one_word = !contains(line.name, " ") && !contains(line.name, "\t");
  const bool like_a_path = contains(line.name, "/") || !extension(line.name).empty();
  if (line.digest.size() < 64) return as_coreutils_writes && one_word && like_a_path;
  return !line.name.empty() && (as_coreutils_writes || (one_word && like_a_path));
}

class ListBuilder {
 public:
  explicit ListBuilder(std::string_view text) : text_(text) { builder_.begin_array(0); }

  void add_checksum(std::string_view line, std::string_view path, std::optional<Algorithm> announced) {
    const auto parsed = parse_checksum_line(line);
    if (!parsed || (parsed->name.empty() && (!announced || extension(path).empty()))) return add_text(line);
    std::optional<Algorithm> algorithm = parsed->tag.empty() ? announced : algorithm_of_tag(parsed->tag);
    if (!algorithm && parsed->tag.empty() && !is_hex(parsed->digest)) return add_text(line);
    builder_.begin_object(offset_of(line));
    builder_.key("path");
    if (parsed->name.empty()) {
      builder_.string(file_name(path).substr(0, file_name(path).rfind('.')), offset_of(line));
    } else if (parsed->escaped) {
      builder_.string(unescaped_name(parsed->name), offset_of(parsed->name));
    } else {
      add_text(parsed->name);
    }
    builder_.key(algorithm ? algorithm_name(*algorithm) : parsed->tag.empty() ? "digest" : parsed->tag);
    add_text(parsed->digest);
    builder_.end();
  }

  void add_tag(std::string_view line) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return add_text(line);
    builder_.begin_object(offset_of(line));
    builder_.key("label");
    add_text(trim(line.substr(0, colon)));
    builder_.key("value");
    add_text(trim(line.substr(colon + 1)));
    builder_.end();
  }

  DocumentBuilder& builder() { return builder_; }

 private:
  std::size_t offset_of(std::string_view part) const {
    return part.empty() ? 0 : static_cast<std::size_t>(part.data() - text_.data());
  }
  void add_text(std::string_view part) {
    builder_.string_in_text(offset_of(part), part.size(), offset_of(part));
  }

  std::string_view text_;
  DocumentBuilder builder_;
};

/// The signed part of a list that was signed in the clear with OpenPGP; otherwise all of it.
std::string_view without_armour(std::string_view text) {
  if (!text.starts_with("-----BEGIN PGP SIGNED MESSAGE-----")) return text;
  text.remove_prefix(std::min({text.find("\n\n"), text.find("\n\r\n"), text.size()}));
  return text.substr(0, text.find("-----BEGIN PGP SIGNATURE-----"));
}

}  // namespace

std::optional<Algorithm> algorithm_of_list_name(std::string_view path) {
  const std::string lower = to_lower(file_name(path));
  std::string_view name = lower;
  if (name.ends_with(".txt")) name.remove_suffix(4);
  const bool says_sum = name.ends_with("sums") || name.ends_with("sum");
  if (says_sum) name.remove_suffix(name.ends_with("sums") ? 4 : 3);
  const std::size_t separator = name.find_last_of(".-_");
  const bool is_extension = separator != std::string_view::npos && name[separator] == '.';
  if (!says_sum && !is_extension && !is_bag_manifest_name(path)) return std::nullopt;
  return algorithm_named(name.substr(separator + 1));
}

bool is_bag_manifest_name(std::string_view path) {
  const std::string_view name = file_name(path);
  if (!name.ends_with(".txt") || !(name.starts_with("manifest-") || name.starts_with("tagmanifest-")))
    return false;
  const std::size_t start = name.find('-') + 1;
  return algorithm_named(name.substr(start, name.size() - 4 - start)).has_value();
}

bool is_checksum_list(std::string_view head, std::string_view path) {
  const std::string_view start = trim(head.substr(0, 64));
  if (is_bag_tags_name(path) || is_bag_manifest_name(path)) return true;
  if (start.starts_with('{') || start.starts_with('[')) return false;
  const bool names_algorithm = algorithm_of_list_name(path).has_value();
  const bool named = names_algorithm || is_plain_list_name(path);
  std::size_t lines = 0;
  std::size_t sure = 0;
  bool damaged = false;
  each_list_line(without_armour(head), [&](std::string_view line) {
    const bool cut_off =
        head.size() >= k_head_bytes && line.data() + line.size() == head.data() + head.size();
    if (cut_off && lines > 0) return false;
    const auto parsed = parse_checksum_line(line);
    ++lines;
    if (parsed && is_surely_checksum(*parsed, named)) ++sure;
    damaged = damaged || (parsed && (is_hex(parsed->digest) || parsed->digest.size() >= 32));
    return lines < 16 && (named || sure > 0);
  });
  if (lines == 0) return named && head.size() < k_head_bytes;
  // A program named "sha256sum" is no list, but a list whose only line is damaged is one.
  return named ? sure > 0 || (names_algorithm && damaged && !contains(head, std::string_view("\0", 1)))
               : 2 * sure > lines;
}

bool is_bag_payload(const Source& source, std::string_view path) {
  for (std::string_view folder = parent_path(path); !folder.empty(); folder = parent_path(folder)) {
    if (file_name(folder) == "data" && source.stat(join_path(parent_path(folder), "bagit.txt"))) return true;
  }
  return false;
}

Reading read_checksum_list(std::string text, std::string_view path) {
  const bool tags = is_bag_tags_name(path);
  const std::optional<Algorithm> announced = algorithm_of_list_name(path);
  ListBuilder list(text);
  if (!tags) list.builder().reserve(text.size() / 24);
  each_list_line(without_armour(text), [&](std::string_view line) {
    tags ? list.add_tag(line) : list.add_checksum(line, path, announced);
    return true;
  });
  return {list.builder().finish(std::move(text), std::string(tags ? k_bag_tags_format : k_checksums_format))};
}

}  // namespace benchaudit::read
