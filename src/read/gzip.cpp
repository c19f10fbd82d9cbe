#include "read/gzip.h"

#include <fmt/core.h>

#include <utility>

#include "source/decompress.h"
#include "util/function_ref.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

/// Hands the content to `sink` piece by piece, until the end or until `sink` returns false.
Result<void> inflate_members(std::string_view bytes, FunctionRef<bool(std::string_view)> sink) {
  Decompressor content(bytes, [rest = bytes]() mutable { return std::exchange(rest, {}); });
  while (true) {
    const auto piece = content.next();
    if (!piece) return tl::unexpected(piece.error());
    if (piece->empty() || !sink(*piece)) return {};
  }
}

}  // namespace

Result<std::string> gunzip(std::string_view bytes, std::uint64_t limit) {
  // Longer content is measured first and decompressed again, so that a bomb costs no memory.
  constexpr std::uint64_t k_held_unmeasured = 16'000'000;
  constexpr std::size_t k_parser_padding = 64;
  std::string content;
  std::uint64_t size = 0;
  const auto measured = inflate_members(bytes, [&](std::string_view piece) {
    size += piece.size();
    if (size <= k_held_unmeasured) content += piece;
    return size <= limit;
  });
  if (!measured) return tl::unexpected(measured.error());
  if (size > limit) {
    return fail(fmt::format("the file decompresses to more than {} MB (threshold max_receipt_mb)",
                            show_number(static_cast<double>(limit) / 1e6)),
                Failure::Kind::over_limit);
  }
  if (size == content.size()) return content;
  content.clear();
  content.reserve(size + k_parser_padding);
  const auto filled = inflate_members(bytes, [&](std::string_view piece) {
    content += piece;
    return true;
  });
  if (!filled) return tl::unexpected(filled.error());
  return content;
}

std::string gunzip_head(std::string_view head, std::size_t size) {
  std::string content;
  // A head ends early by nature, so the outcome says nothing.
  [[maybe_unused]] const auto outcome = inflate_members(head, [&](std::string_view piece) {
    content += piece.substr(0, size - content.size());
    return content.size() < size;
  });
  return content;
}

}  // namespace benchaudit::read
