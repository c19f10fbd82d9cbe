// Strict JSON, plus bare non-finite numbers, through simdjson.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "document/builder.h"
#include "read/draft.h"

namespace benchaudit::read {

/// Adds the object or list in each extent to `builder`, or stops at the first fault and returns it. The text
/// only gains spare capacity.
std::optional<Remark> parse_json(Draft& draft, std::span<const Extent> extents, DocumentBuilder& builder);

Remark nested_too_deeply(const Limits& limits, std::size_t offset);
bool is_utf8(std::string_view bytes);

}  // namespace benchaudit::read
