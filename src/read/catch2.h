// The XML that Catch2's reporter writes, in versions 2 and 3.
#pragma once

#include <string_view>

#include "read/draft.h"

namespace benchaudit::read {

bool is_catch2(std::string_view head);
/// The tree is described in docs/formats.md.
Reading read_catch2(Draft& draft);

}  // namespace benchaudit::read
