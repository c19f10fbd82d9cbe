// Line numbers that were copied along with the text from a code viewer.
#pragma once

#include <string_view>
#include <vector>

#include "read/draft.h"

namespace benchaudit::read {

/// The line numbers in `text`, whether each starts a line or the line breaks between them were lost. Only
/// numbers that run in sequence are taken for line numbers.
std::vector<Extent> find_gutter(std::string_view text);

}  // namespace benchaudit::read
