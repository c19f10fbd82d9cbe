#include "read/encoding.h"

#include <fmt/core.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "benchaudit/status.h"
#include "read/json.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view k_utf8_mark = "\xEF\xBB\xBF";

/// The name of the 16- or 32-bit encoding that `bytes` are in, if any.
const char* wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  // Without a mark, ASCII text shows by every other byte being zero.
  if (bytes.size() < 4 || (bytes[0] == '\0') == (bytes[1] == '\0')) return nullptr;
  const std::size_t zero = bytes[0] == '\0' ? 0 : 1;
  for (std::size_t i = 0; i < std::min<std::size_t>(bytes.size(), 8); ++i) {
    if ((bytes[i] == '\0') != (i % 2 == zero)) return nullptr;
  }
  return zero == 0 ? "UTF-16BE" : "UTF-16LE";
}

/// A unit of `unit_size` bytes that means nothing in the encoding becomes U+FFFD.
std::string to_utf8(std::string& bytes, const char* encoding, std::size_t unit_size) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw Error(fmt::format("it is in {}, which this system cannot convert", encoding));
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, &iconv_close);
  std::string text;
  text.reserve(bytes.size() / unit_size + bytes.size() / 16 + 128);
  char* in = bytes.data();
  std::size_t in_left = bytes.size();
  std::array<char, 4096> piece;
  while (in_left >= unit_size) {
    char* out = piece.data();
    std::size_t out_left = piece.size();
    const bool stuck =
        iconv(opened, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) && errno != E2BIG;
    text.append(piece.data(), out);
    if (!stuck || in_left < unit_size) continue;
    text += "\uFFFD";
    in += unit_size;
    in_left -= unit_size;
  }
  return text;
}

}  // namespace

bool is_marked_or_wide(std::string_view bytes) {
  return bytes.starts_with(k_utf8_mark) || wide_encoding(bytes) != nullptr;
}

void decode(Draft& draft) {
  std::string& text = draft.text;
  const char* const wide = wide_encoding(text);
  if (wide != nullptr) {
    text = to_utf8(text, wide, contains(wide, "32") ? 4 : 2);
    draft.repaired(fmt::format("the file was read as {}", wide), 0);
  }
  if (text.starts_with(k_utf8_mark)) {
    text.erase(0, k_utf8_mark.size());
    if (wide == nullptr) draft.repaired("a byte-order mark (BOM) was skipped", 0);
  }
  if (!is_utf8(text)) {
    text = to_utf8(text, "CP1252", 1);
    draft.repaired("the file is not UTF-8, and was read as Latin-1 (Windows-1252)", 0);
  }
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
