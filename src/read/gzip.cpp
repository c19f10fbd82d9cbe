#include "read/gzip.h"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>
#undef ZLIB_CONST

#include <array>
#include <memory>
#include <new>

#include "util/function_ref.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

/// Hands the content to `sink` piece by piece, until the end or until `sink` returns false.
Result<void> inflate_members(std::string_view bytes, FunctionRef<bool(std::string_view)> sink) {
  constexpr int k_gzip_only = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, k_gzip_only) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> closer(&stream, &inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  std::array<char, 1 << 16> piece;
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (!sink({piece.data(), piece.size() - stream.avail_out})) return {};
    if (status == Z_OK) continue;
    if (status == Z_BUF_ERROR) return fail("the file is cut off: its gzip stream ends early");
    if (status != Z_STREAM_END)
      return fail(
          fmt::format("the gzip stream is damaged: {}", stream.msg != nullptr ? stream.msg : zError(status)));
    // Tape and block devices pad with zeros. Anything else must be a further member.
    if (bytes.find_first_not_of('\0', bytes.size() - stream.avail_in) == std::string_view::npos) return {};
    inflateReset(&stream);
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
