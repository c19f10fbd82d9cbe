// What the readers share: the text that they repair in place, and what they have to say about it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "document/builder.h"
#include "read/read.h"

namespace benchaudit::read {

/// The bytes [begin, end) of a text.
struct Extent {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  std::string_view in(std::string_view text) const { return text.substr(begin, size()); }
};

/// Where `part`, a view into `text`, starts.
inline std::size_t offset_in(std::string_view text, std::string_view part) {
  return static_cast<std::size_t>(part.data() - text.data());
}

/// Where the line that holds `at` ends: at its line break, or at the end of the text.
inline std::size_t line_end(std::string_view text, std::size_t at) {
  return std::min(text.find('\n', at), text.size());
}

/// Gives the lines of a text that are not blank, trimmed, as views into it.
class Lines {
 public:
  explicit Lines(std::string_view text, std::size_t from = 0) : text_(text), next_(from) {}
  std::optional<std::string_view> next();

 private:
  std::string_view text_;
  std::size_t next_;
};

/// Whether a trimmed line opens or closes a Markdown code block.
inline bool is_fence(std::string_view line) {
  return line.starts_with("```") || line.starts_with("~~~");
}

inline constexpr std::string_view k_fence_skipped = "a Markdown code fence was skipped";

Remark remark_at(Remark::Kind kind, std::string message, std::size_t offset);

/// A file on its way to a Document. Repairs never move a byte, so offsets stay true to the file.
class Draft {
 public:
  Draft(std::string bytes, const Limits& limits) : text(std::move(bytes)), limits(limits) {}

  std::string text;
  const Limits& limits;

  /// Overwrites all but line breaks with spaces.
  void blank(Extent extent);
  /// A message that was given before is dropped, and so is any past the first few dozen.
  void repaired(std::string_view message, std::size_t offset) {
    add(Remark::Kind::repaired, message, offset);
  }
  void ambiguous(std::string_view message, std::size_t offset) {
    add(Remark::Kind::ambiguous, message, offset);
  }

  // Each of these ends the draft.
  Reading finish(DocumentBuilder& builder, std::string format);
  Reading refuse(Remark why, std::string format);
  Reading refuse(std::string message, std::size_t offset, std::string format);
  /// The work of another reader, with the repairs made so far.
  Reading adopt(Reading reading);

 private:
  void add(Remark::Kind kind, std::string_view message, std::size_t offset);

  std::vector<Remark> remarks_;
};

}  // namespace benchaudit::read
