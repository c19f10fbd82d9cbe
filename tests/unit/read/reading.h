// Reads small texts with the real vocabulary, and shows the outcome in one line.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>

#include "claims/limits.h"
#include "read/read.h"
#include "util/text.h"

namespace benchaudit::testing {

inline read::Reading reading_of(std::string bytes, std::string_view path = "receipt") {
  return read::read_document(std::move(bytes), path, reading_limits(Settings{}));
}

/// JSON without spaces, with bare keys and single quotes.
inline std::string compact(Value value) {
  if (value.is_string()) return "'" + std::string(value.text()) + "'";
  if (value.is_number()) return show_number(value.number(), 12);
  if (!value.is_container()) return show(value);
  std::vector<std::string> parts;
  for (const Value child : value)
    parts.push_back((value.is_object() ? std::string(child.key()) + ":" : "") + compact(child));
  return value.is_object() ? "{" + join(parts, ",") + "}" : "[" + join(parts, ",") + "]";
}

inline std::string tree_of(std::string bytes, std::string_view path = "receipt") {
  return compact(reading_of(std::move(bytes), path).document->root());
}

/// The remarks of one kind, as "line:column message" on a line each.
inline std::string remarks_of(const read::Reading& reading, read::Remark::Kind kind) {
  std::string lines;
  for (const read::Remark& remark : reading.remarks) {
    if (remark.kind != kind) continue;
    const Position at = reading.document->position(remark.offset);
    lines += std::to_string(at.line) + ":" + std::to_string(at.column) + " " + remark.message + "\n";
  }
  return lines;
}

/// The bytes give `tree`, with a remark of that kind that holds `words`, and no warning besides.
inline void check_read_as(const std::string& bytes, std::string_view path, const std::string& tree,
                          std::string_view words, read::Remark::Kind kind = read::Remark::Kind::repaired) {
  const read::Reading reading = reading_of(bytes, path);
  INFO(bytes, "\n", remarks_of(reading, kind), remarks_of(reading, read::Remark::Kind::unreadable));
  CHECK(compact(reading.document->root()) == tree);
  CHECK(contains(remarks_of(reading, kind), words));
  if (kind != read::Remark::Kind::ambiguous) CHECK(remarks_of(reading, read::Remark::Kind::ambiguous) == "");
}

inline void check_refused(const std::string& bytes, std::string_view path, std::string_view words) {
  check_read_as(bytes, path, "nothing", words, read::Remark::Kind::unreadable);
}

}  // namespace benchaudit::testing
