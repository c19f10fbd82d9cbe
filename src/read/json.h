// Strict JSON, plus the bare NaN and Infinity that Python writes.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "document/builder.h"
#include "read/read.h"

namespace benchaudit::read {

/// The bytes [begin, end) of a text.
struct Extent {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Adds the object or list in each extent to `builder`, or stops at the first fault and returns it. `text`
/// only gains spare capacity.
std::optional<Remark> parse_json(std::string& text, std::span<const Extent> extents, DocumentBuilder& builder,
                                 const Limits& limits);

}  // namespace benchaudit::read
