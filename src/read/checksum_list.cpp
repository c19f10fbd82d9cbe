#include "read/checksum_list.h"

#include <algorithm>

#include "document/builder.h"
#include "read/list_name.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

/// The parts are views of the text.
struct ChecksumLine {
  std::string_view digest;
  std::string_view name;          ///< Empty in a sidecar that holds only the digest.
  std::string_view tag;           ///< "SHA256" in the BSD form.
  std::string_view after_digest;  ///< In the other forms: the gap, any mode and the name.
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
    if (parsed.name == "stdin") parsed.name = "-";
    parsed.digest = trim(trim(rest.substr(close + 1)).substr(1));
    return parsed;
  }
  if (word.empty() || rest.starts_with('(')) return std::nullopt;
  parsed.digest = word.substr(word.find(':') + 1);
  parsed.after_digest = rest;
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
  if (!line.tag.empty()) return algorithm_named(digest_key(line.tag, line.digest.size())).has_value();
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
  ListBuilder(std::string_view text, std::string_view path, const Source* source)
      : text_(text), path_(path), announced_(algorithm_in_list_name(path)), source_(source) {
    builder_.begin_array(0);
  }

  void add_checksum(std::string_view line) {
    const auto parsed = parse_checksum_line(line);
    if (!parsed || (parsed->name.empty() && (announced_.empty() || extension(path_).empty())))
      return add_text(line);
    const std::string_view spelling = parsed->tag.empty() ? announced_ : parsed->tag;
    if (spelling.empty() && !is_hex(parsed->digest)) return add_text(line);
    builder_.begin_object(offset_of(line));
    builder_.key("path");
    const std::string_view name = name_in(*parsed);
    if (name.empty()) {
      builder_.string(file_name(path_).substr(0, file_name(path_).rfind('.')), offset_of(line));
    } else if (name == "-") {
      builder_.string(name, offset_of(line));
    } else if (parsed->escaped) {
      builder_.string(unescaped_name(name), offset_of(name));
    } else {
      add_text(name);
    }
    builder_.key(spelling.empty() ? "digest" : key_for(spelling, parsed->digest.size()));
    add_text(parsed->digest);
    builder_.end();
  }

  /// An indented line continues the tag above it.
  void add_tags() {
    std::string_view tag;
    each_list_line(text_, [&](std::string_view line) {
      const bool continues = !tag.empty() && contains(" \t", text_.substr(offset_of(line) - 1, 1));
      if (!continues && !tag.empty()) add_tag(tag);
      tag = {continues ? tag.data() : line.data(), line.data() + line.size()};
      return true;
    });
    if (!tag.empty()) add_tag(tag);
  }

  DocumentBuilder& builder() { return builder_; }

 private:
  /// Blanks after the first two may align the names or start one, and the `U` of "<digest> Usage.log" may be
  /// the mode of `shasum -U`. The files that are there decide.
  std::string_view name_in(const ChecksumLine& line) const {
    const bool has_two_readings = line.after_digest.starts_with("   ") || line.after_digest.starts_with(" U");
    if (!has_two_readings || source_ == nullptr) return line.name;
    const auto exists = [&](std::string_view name) {
      const auto path = resolve_path(parent_path(path_), name);
      return path && source_->stat(*path);
    };
    const std::string_view after_mode = line.after_digest.substr(2);
    // A name with a blank in front is what `sha256sum -c` would open, so it goes first.
    return exists(after_mode) && (after_mode.starts_with(' ') || !exists(line.name)) ? after_mode : line.name;
  }

  /// The lines of a list nearly always share their key, and a list may have a million.
  std::string_view key_for(std::string_view spelling, std::size_t hex_digits) {
    if (std::pair(spelling, hex_digits) != key_of_) key_ = digest_key(spelling, hex_digits);
    key_of_ = {spelling, hex_digits};
    return key_;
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

  std::size_t offset_of(std::string_view part) const {
    return part.empty() ? 0 : static_cast<std::size_t>(part.data() - text_.data());
  }
  void add_text(std::string_view part) {
    builder_.string_in_text(offset_of(part), part.size(), offset_of(part));
  }

  std::string_view text_;
  std::string_view path_;
  std::string announced_;
  const Source* source_;
  std::pair<std::string_view, std::size_t> key_of_;
  std::string_view key_;
  DocumentBuilder builder_;
};

/// The signed part of a list that was signed in the clear with OpenPGP; otherwise all of it.
std::string_view without_armour(std::string_view text) {
  if (!text.starts_with("-----BEGIN PGP SIGNED MESSAGE-----")) return text;
  text.remove_prefix(std::min({text.find("\n\n"), text.find("\n\r\n"), text.size()}));
  return text.substr(0, text.find("-----BEGIN PGP SIGNATURE-----"));
}

}  // namespace

bool is_checksum_list(std::string_view head, std::string_view path) {
  const std::string_view start = trim(head.substr(0, 64));
  if (is_bag_tags_name(path) || is_bag_manifest_name(path)) return true;
  if (start.starts_with('{') || start.starts_with('[')) return false;
  const bool names_algorithm = !algorithm_in_list_name(path).empty();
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

std::string declared_encoding(const Source& source, std::string_view path) {
  constexpr std::uint64_t k_longest_declaration = 1024;
  constexpr std::string_view k_label = "tag-file-character-encoding:";
  if (file_name(path) != "bag-info.txt" && !is_bag_manifest_name(path)) return {};
  const std::string declaration =
      to_lower(source.read(join_path(parent_path(path), "bagit.txt"), k_longest_declaration).value_or(""));
  std::string_view encoding;
  each_list_line(declaration, [&](std::string_view line) {
    if (line.starts_with(k_label)) encoding = trim(line.substr(k_label.size()));
    return true;
  });
  return std::string(encoding == "utf-8" ? "" : encoding);
}

Reading read_checksum_list(std::string text, std::string_view path, const Source* source) {
  const bool tags = is_bag_tags_name(path);
  ListBuilder list(text, path, source);
  if (tags) {
    list.add_tags();
  } else {
    list.builder().reserve(text.size() / 24);
    each_list_line(without_armour(text), [&](std::string_view line) {
      list.add_checksum(line);
      return true;
    });
  }
  return {list.builder().finish(std::move(text), std::string(tags ? k_bag_tags_format : k_checksums_format))};
}

}  // namespace benchaudit::read
