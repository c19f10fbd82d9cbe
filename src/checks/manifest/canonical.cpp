#include "checks/manifest/canonical.h"

#include <algorithm>

namespace benchaudit::manifest {
namespace {

struct JsonStyle {
  std::string_view comma;
  std::string_view colon;
  bool sorted;
};

/// The string token that starts at `offset`, with its escapes as the file has them.
std::string_view token_at(std::string_view text, std::size_t offset) {
  std::size_t end = offset + 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return text.substr(std::min(offset, text.size()), end + 1 - offset);
}

void serialise(Value value, const JsonStyle& style, std::string& out) {
  if (!value.is_container()) {
    const std::string_view word = value.is_null()    ? "null"
                                  : value.is_true()  ? "true"
                                  : value.is_false() ? "false"
                                                     : value.text();
    out +=
        value.is_string() || value.node().quoted ? token_at(value.document()->text(), value.offset()) : word;
    return;
  }
  std::vector<Value> children;
  children.reserve(value.size());
  for (const Value child : value) children.push_back(child);
  if (style.sorted && value.is_object())
    std::stable_sort(children.begin(), children.end(), [](Value a, Value b) { return a.key() < b.key(); });
  out += value.is_object() ? '{' : '[';
  for (const Value child : children) {
    if (child != children.front()) out += style.comma;
    if (value.is_object()) out.append("\"").append(child.key()).append("\"").append(style.colon);
    serialise(child, style, out);
  }
  out += value.is_object() ? '}' : ']';
}

}  // namespace

bool is_digest_of_value(Value value, const Pin& pin) {
  if (!value.is_container()) return value.is_string() && digest_of(value.text(), pin.algorithm) == pin.stated;
  for (const JsonStyle& style :
       {JsonStyle{",", ":", false}, {",", ":", true}, {", ", ": ", false}, {", ", ": ", true}}) {
    std::string text;
    serialise(value, style, text);
    if (digest_of(text, pin.algorithm) == pin.stated) return true;
  }
  return false;
}

}  // namespace benchaudit::manifest
