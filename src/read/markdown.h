// A Markdown page as blocks of plain text, each byte with its place in the file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "read/draft.h"

namespace benchaudit::read {

/// What a reader sees: no emphasis, tags, superscripts or struck-out text.
struct Passage {
  struct Link {
    std::string target;
    std::uint32_t offset = 0;
  };
  struct Comment {
    std::string text;  ///< Between `<!--` and `-->`, trimmed.
    std::uint32_t offset = 0;
    std::size_t after = 0;  ///< How much of the passage's text comes before it.
  };

  std::string text;
  std::vector<std::uint32_t> offsets;  ///< For each byte of `text`.
  std::vector<Link> links;
  std::vector<Comment> comments;
};

struct Block {
  enum class Kind : std::uint8_t { prose, heading, code, table };
  Kind kind = Kind::prose;
  unsigned level = 0;  ///< Of a heading.
  Passage passage;
  std::vector<std::vector<Passage>> rows;  ///< Of a table, the header first. All have the same length.
  Extent extent;                           ///< From its first text to its last.
};

/// Whether the text has the line of dashes that every table has below its header.
bool may_have_table(std::string_view text);
/// GitHub's dialect. Lists and quotes are flattened.
std::vector<Block> parse_markdown(std::string_view text);

}  // namespace benchaudit::read
