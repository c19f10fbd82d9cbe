#include "report/escape.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdint>

#include "util/text.h"

namespace benchaudit::report {
namespace {

struct Character {
  std::int32_t code;
  std::string_view bytes;  ///< Always valid UTF-8.
};

/// Removes the first character of `text`, which must not be empty.
Character take_character(std::string_view& text) {
  std::int32_t code = static_cast<unsigned char>(text.front());
  utf8proc_ssize_t size = 1;
  if (code >= 0x80) {
    size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                            static_cast<utf8proc_ssize_t>(text.size()), &code);
  }
  if (size <= 0) {
    text.remove_prefix(1);
    return {0xFFFD, "\xEF\xBF\xBD"};
  }
  const Character taken{code, text.substr(0, static_cast<std::size_t>(size))};
  text.remove_prefix(taken.bytes.size());
  return taken;
}

/// Whether showing the character could move the cursor, reorder the line or hide something.
bool is_unprintable(std::int32_t code) {
  if (code < 0x80) return code < 0x20 || code == 0x7F;
  const utf8proc_category_t category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP || code == 0xFFFE ||
         code == 0xFFFF;
}

/// CI runners obey "##[", "##vso[" and "##teamcity[" anywhere in a line of a log.
bool opens_log_command(std::int32_t code, std::string_view rest) {
  return code == '#' &&
         (rest.starts_with("#[") || rest.starts_with("#vso[") || rest.starts_with("#teamcity["));
}

std::string escape_sequence(std::int32_t code) {
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code == '\t') return "\\t";
  if (code <= 0xFFFF) return fmt::format("\\u{:04x}", code);
  return fmt::format("\\u{:04x}\\u{:04x}", 0xD800 + (code - 0x10000) / 0x400, 0xDC00 + code % 0x400);
}

bool is_alphanumeric(char c) {
  return is_letter(c) || is_digit(c);
}

/// Most bytes need no escape in any format, and are copied in runs.
constexpr auto is_always_plain = [](char c) {
  return c == ' ' || (c >= '(' && c <= '~' && c != '<' && c != '>' && c != '\\');
};

/// `replacement` gives what stands for a character, or nothing to keep it.
template <typename Replacement>
std::string rewritten(std::string_view text, Replacement replacement) {
  std::string result;
  result.reserve(text.size() + 2);
  while (!text.empty()) {
    const auto plain =
        static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_always_plain) - text.begin());
    result += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const auto [code, bytes] = take_character(text);
    if (is_unprintable(code) || opens_log_command(code, text)) {
      result += escape_sequence(code);
    } else if (const char* replaced = replacement(code)) {
      result += replaced;
    } else {
      result += bytes;
    }
  }
  return result;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) result += take_character(text).bytes;
  return result;
}

std::string printable(std::string_view text) {
  return rewritten(text, [](std::int32_t) -> const char* { return nullptr; });
}

std::string printable_at_line_start(std::string_view text) {
  std::string result = printable(text);
  // A runner trims white space, Unicode's too, before it looks for a command.
  std::string_view rest = result;
  while (!rest.empty() && !rest.starts_with("::")) {
    if (utf8proc_category(take_character(rest).code) != UTF8PROC_CATEGORY_ZS) return result;
  }
  if (!rest.empty()) result.replace(result.size() - rest.size(), 1, escape_sequence(':'));
  return result;
}

std::string json_string(std::string_view text) {
  std::string quoted = rewritten(text, [](std::int32_t code) -> const char* {
    return code == '"' ? "\\\"" : code == '\\' ? "\\\\" : code == '<' ? "\\u003c" : nullptr;
  });
  quoted.insert(quoted.begin(), '"');
  quoted.push_back('"');
  return quoted;
}

std::string markup_text(std::string_view text) {
  return rewritten(text, [](std::int32_t code) -> const char* {
    switch (code) {
      case '&':
        return "&amp;";
      case '<':
        return "&lt;";
      case '>':
        return "&gt;";
      case '"':
        return "&quot;";
      case '\'':
        return "&#39;";
      default:
        return nullptr;
    }
  });
}

std::string markdown_text(std::string_view text) {
  std::string result;
  const std::string plain = printable(text);
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const std::string_view before = std::string_view(plain).substr(0, i);
    const char c = plain[i];
    // GitHub makes links of bare addresses, mentions and issue numbers even if they are escaped; an empty
    // comment cuts them in two.
    if (before.ends_with('@') || (before.ends_with('#') && is_digit(c)) ||
        (before.ends_with("www") && c == '.') || (before.ends_with(':') && (c == '/' || c == ':'))) {
      result += "<!---->";
    }
    const bool inside_word =
        c == '_' && i > 0 && is_alphanumeric(plain[i - 1]) && is_alphanumeric(plain[i + 1]);
    if (!inside_word && contains("\\`*_[]<>|~&$#!", std::string_view(&c, 1))) result += '\\';
    result += c;
  }
  return result;
}

std::string with_code_spans(std::string_view text, std::string (*plain)(std::string_view),
                            std::string (*code)(std::string_view)) {
  const std::vector<std::string_view> parts = split(text, '`');
  if (parts.size() % 2 == 0 || contains(text, "``")) return plain(text);
  std::string result;
  for (std::size_t i = 0; i < parts.size(); ++i) result += i % 2 == 0 ? plain(parts[i]) : code(parts[i]);
  return result;
}

std::string uri_path(std::string_view path) {
  std::string result;
  for (const char c : path) {
    if (is_alphanumeric(c) || contains("/-._~", std::string_view(&c, 1))) {
      result += c;
    } else {
      result += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return result;
}

std::string_view first_code_points(std::string_view text, std::size_t count) {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) take_character(rest);
  return text.substr(0, text.size() - rest.size());
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const std::int32_t code = take_character(text).code;
    width += code < 0x80 ? 1 : static_cast<std::size_t>(std::max(0, utf8proc_charwidth(code)));
  }
  return width;
}

}  // namespace benchaudit::report
