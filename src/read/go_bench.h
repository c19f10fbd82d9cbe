// The output of `go test -bench`.
#pragma once

#include <string_view>

#include "read/draft.h"

namespace benchaudit::read {

/// Whether the text has a benchmark's result or failure, or the header that comes before the first.
bool is_go_bench(std::string_view text);
/// `text` is the draft's, or a copy with its parts at the same offsets. The tree is described in
/// docs/formats.md.
Reading read_go_bench(Draft& draft, std::string_view text);

}  // namespace benchaudit::read
