// Byte-order marks, encodings, line ends and terminal colours.
#pragma once

#include <string_view>

#include "read/draft.h"

namespace benchaudit::read {

/// Whether `bytes` start with a byte-order mark, or like UTF-16 without one.
bool is_marked_or_wide(std::string_view bytes);
/// Makes the text UTF-8 without a byte-order mark, in which a line feed ends every line.
void decode(Draft& draft);
/// Blanks the escape sequences that colour a terminal's output.
void remove_colours(Draft& draft);

}  // namespace benchaudit::read
