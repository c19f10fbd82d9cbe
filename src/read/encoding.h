// Byte-order marks, encodings, line ends and terminal colours.
#pragma once

#include <string>
#include <string_view>

#include "read/draft.h"
#include "util/result.h"

namespace benchaudit::read {

bool has_byte_order_mark(std::string_view bytes);
/// Makes the text UTF-8: from the encoding of its byte-order mark, else from `declared`, else from UTF-8.
/// Bytes that mean nothing in it become U+FFFD, with a remark. It fails if `declared` is no encoding.
Result<void> decode(Draft& draft, const std::string& declared = {});
/// For a file whose lines all end in a carriage return, as in a spreadsheet's "CSV (Macintosh)".
void end_lines_with_line_feeds(Draft& draft);
/// Blanks the escape sequences that colour a terminal's output.
void remove_colours(Draft& draft);

}  // namespace benchaudit::read
