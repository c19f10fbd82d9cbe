// Follows one JSON value that simdjson refused, to say what is wrong or what can be left out.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "read/draft.h"

namespace benchaudit::read {

inline constexpr std::string_view k_comments_skipped = "comments were skipped";
inline constexpr std::string_view k_commas_skipped = "trailing commas were skipped";

struct Scan {
  std::size_t end = 0;  ///< Just past the value.
  std::vector<Extent> comments;
  std::vector<std::size_t> trailing_commas;
  std::optional<Remark> fault;
};

/// `begin` is at the bracket that opens the value.
Scan scan_json(std::string_view text, std::size_t begin, const Limits& limits);
/// Blanks the comments and trailing commas that the scan met.
void apply_repairs(Draft& draft, const Scan& scan);

}  // namespace benchaudit::read
