// JSON and JSON Lines, clean or as they were saved.
#pragma once

#include <optional>
#include <string_view>

#include "read/draft.h"
#include "read/json_search.h"

namespace benchaudit::read {

/// The fast path: nothing, and an untouched draft, unless the text is JSON or JSON Lines that needs no
/// repair. `as_lines` makes even a single record a list of one.
std::optional<Reading> read_clean_json(Draft& draft, bool as_lines);
/// Nothing if there is no JSON in the text.
std::optional<Reading> read_repaired_json(Draft& draft, JsonStart start, bool as_lines);
/// For a text that starts with a bracket, and in which nothing else was found.
Reading read_json_from_start(Draft& draft);

}  // namespace benchaudit::read
