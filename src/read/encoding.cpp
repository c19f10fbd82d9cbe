#include "read/encoding.h"

#include <fmt/core.h>
#include <unicode/ucnv.h>

#include <cstdint>

#include "read/json.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

struct ByteOrderMark {
  const char* encoding = nullptr;
  std::int32_t size = 0;
};

ByteOrderMark byte_order_mark(std::string_view bytes) {
  ByteOrderMark mark;
  UErrorCode status = U_ZERO_ERROR;
  mark.encoding = ucnv_detectUnicodeSignature(
      bytes.data(), static_cast<std::int32_t>(bytes.substr(0, 8).size()), &mark.size, &status);
  return mark;
}

Result<std::string> to_utf8(std::string_view bytes, const std::string& encoding) {
  constexpr std::size_t k_most_growth = 3;  // One bad byte becomes U+FFFD.
  UErrorCode status = U_ZERO_ERROR;
  // ICU would look for any other name among its data files.
  if (ucnv_countAliases(encoding.c_str(), &status) == 0)
    return fail(fmt::format("its bag declares the unknown encoding `{}`", clip(encoding, 40)));
  if (bytes.size() > INT32_MAX / k_most_growth)
    return fail("the file is too large to be converted to UTF-8", Failure::Kind::over_limit);
  std::string text(k_most_growth * bytes.size(), '\0');
  text.resize(ucnv_convert("UTF-8", encoding.c_str(), text.data(), static_cast<std::int32_t>(text.size()),
                           bytes.data(), static_cast<std::int32_t>(bytes.size()), &status));
  if (U_FAILURE(status) != 0)
    return fail(fmt::format("the file cannot be read as {}: {}", encoding, u_errorName(status)));
  return text;
}

}  // namespace

bool has_byte_order_mark(std::string_view bytes) {
  return byte_order_mark(bytes).encoding != nullptr;
}

Result<void> decode(Draft& draft, const std::string& declared) {
  const ByteOrderMark mark = byte_order_mark(draft.text);
  if (mark.encoding == nullptr && declared.empty() && is_utf8(draft.text)) return {};
  const std::string encoding = mark.encoding != nullptr ? mark.encoding
                               : declared.empty()       ? "UTF-8"
                                                        : declared;
  auto text = to_utf8(std::string_view(draft.text).substr(mark.size), encoding);
  if (!text) return tl::unexpected(text.error());
  draft.text = std::move(*text);
  if (mark.encoding != nullptr)
    draft.repaired(fmt::format("the file was read as {}, after its byte-order mark (BOM)", encoding), 0);
  if (const std::size_t bad = draft.text.find("\uFFFD"); bad != std::string::npos)
    draft.repaired(fmt::format("bytes that are not {} were read as U+FFFD; save the file as UTF-8", encoding),
                   bad);
  return {};
}

void end_lines_with_line_feeds(Draft& draft) {
  std::string& text = draft.text;
  // A list that ends its records with NUL may hold a carriage return in a name.
  if (text.find('\n') >= text.size() - 1 && !text.ends_with('\0') && text.find('\r') < text.size() - 2)
    std::replace(text.begin(), text.end(), '\r', '\n');
}

void remove_colours(Draft& draft) {
  const std::string_view text = draft.text;
  for (std::size_t at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[", at + 1)) {
    const std::size_t last = text.find_first_not_of("0123456789;?", at + 2);
    if (last == std::string_view::npos || !is_letter(text[last])) continue;
    draft.blank({at, last + 1});
    draft.repaired("terminal colour codes were skipped", at);
  }
}

}  // namespace benchaudit::read
