// Finds the JSON in a file that also holds comments, log lines or Markdown.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "read/draft.h"

namespace benchaudit::read {

/// Whether a line starts as only JSON does, unlike "[INFO]", "[1/5]" or "{name}".
bool opens_json(std::string_view line);

struct FoundJson {
  std::vector<Extent> values;  ///< Repaired, and ready for `parse_json`.
  std::optional<Remark> fault;

  bool empty() const { return values.empty() && !fault; }
};

enum class JsonStart : bool { line_start, after_label };

FoundJson find_json(Draft& draft, JsonStart start);

}  // namespace benchaudit::read
