#include "learn/notation.h"

#include <fmt/core.h>

#include <algorithm>

#include "claims/table.h"
#include "util/text.h"

namespace benchaudit::learn {
namespace {

bool is_root(Value value) {
  return !value.parent();
}

constexpr std::size_t k_longest_key = 100;
constexpr std::size_t k_longest_selector = 800;

bool is_control(char c) {
  return static_cast<unsigned char>(c) < ' ' || c == '\x7f';
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) &&
         std::ranges::all_of(text, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
}

bool is_lua_name(std::string_view text) {
  constexpr std::string_view k_keywords =
      " and break do else elseif end false for function goto if in local nil not or repeat return then true "
      "until while ";
  return is_identifier(text) && !contains(k_keywords, fmt::format(" {} ", text));
}

/// Whether the bare name means the field, and not something that the pack language provides.
bool is_bare_field(std::string_view key) {
  return is_lua_name(key) && !key.starts_with('_') && !key.starts_with(k_own_prefix) &&
         !contains(" it root math string table ", fmt::format(" {} ", key));
}

std::string in_quotes(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) {
    if (c == quote || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + quote;
}

/// What tells `row` from `item` in their table, and what they share: the arguments of `find`.
std::optional<std::string> row_description(Value row, Value item) {
  std::string shared;
  std::string label;
  for (const Value field : row) {
    const std::optional<std::string> setting = lua_setting(field);
    const Value own = item.member(field.key_id());
    if (!setting || !own || !is_identifier(field.key())) continue;
    if (same_content(own, field)) {
      shared += ", " + lua_string(field.key());
    } else if (label.empty() && !field.is_number()) {
      label = fmt::format(", {{{}{}}}", lua_assignment(field.key()), *setting);
    }
  }
  return label.empty() && (shared.empty() || row.parent() == item.parent()) ? std::nullopt
                                                                            : std::optional(shared + label);
}

}  // namespace

bool is_quotable(std::string_view text) {
  return !text.empty() && text.size() <= k_longest_key && std::ranges::none_of(text, is_control);
}

std::string toml_string(std::string_view text) {
  const bool plain = std::ranges::none_of(text, is_control);
  if (plain && contains(text, "\"") && !contains(text, "'")) return fmt::format("'{}'", text);
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += is_control(c) ? fmt::format("\\u{:04X}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

std::string comment_text(std::string_view text) {
  std::string line = clip(text, 160);
  // Some parsers take Unicode line separators for line ends, and a file name need not be valid UTF-8.
  std::replace_if(
      line.begin(), line.end(), [](char c) { return is_control(c) || static_cast<unsigned char>(c) >= 0x80; },
      '?');
  return line;
}

std::string lua_string(std::string_view text) {
  return in_quotes(text, '\'');
}

std::string lua_member(std::string_view key) {
  return is_lua_name(key) ? fmt::format(".{}", key) : fmt::format("[{}]", lua_string(key));
}

std::string lua_assignment(std::string_view key) {
  return is_lua_name(key) ? fmt::format("{} = ", key) : fmt::format("[{}] = ", lua_string(key));
}

std::string lua_field(std::span<const std::string_view> keys) {
  std::string text =
      is_bare_field(keys.front()) ? std::string(keys.front()) : "it" + lua_member(keys.front());
  for (const std::string_view key : keys.subspan(1)) text += lua_member(key);
  return text;
}

std::optional<std::string> lua_setting(Value value) {
  if (value.is_string() && is_quotable(value.text())) return lua_string(value.text());
  if (value.is_boolean()) return value.is_true() ? "true" : "false";
  return value.is_integer() ? std::optional(show_number(value.number())) : std::nullopt;
}

std::string selector_step(std::string_view key) {
  return is_identifier(key) ? fmt::format(".{}", key) : fmt::format("[{}]", in_quotes(key, '\''));
}

std::string selector_choice(std::span<const std::string> keys) {
  std::string text;
  for (const std::string& key : keys) text += (text.empty() ? "[" : ",") + in_quotes(key, '\'');
  return text + "]";
}

std::string relative_selector(std::span<const std::string_view> keys) {
  std::string text;
  for (const std::string_view key : keys) text += selector_step(key);
  return text.starts_with('.') ? text.substr(1) : text;
}

std::string lua_ancestor(std::size_t levels) {
  std::string text;
  for (std::size_t i = 0; i < levels; ++i) text = fmt::format("parent({})", text);
  return levels == 0 ? "it" : text;
}

bool Places::has_rows(Value container) {
  if (container.is_array()) return true;
  const auto [entry, added] = has_rows_.try_emplace(container.id(), false);
  if (!added || !is_table(container)) return entry->second;
  entry->second = true;
  for (const Value row : container) entry->second = entry->second && row.is_object();
  return entry->second;
}

/// The root first.
std::vector<Value> Places::way_to(Value value) const {
  std::vector<Value> way{value};
  while (!is_root(way.back())) way.push_back(way.back().parent());
  std::ranges::reverse(way);
  return way;
}

std::optional<std::string> Places::selector(Value value, bool general) {
  std::string text = "$";
  for (const Value child : way_to(value)) {
    if (is_root(child)) continue;
    if (child.parent().is_array()) {
      text += "[*]";
    } else if (general && has_rows(child.parent())) {
      text += ".*";
    } else if (is_quotable(child.key())) {
      text += selector_step(child.key());
    } else {
      return std::nullopt;
    }
  }
  return text.size() <= k_longest_selector ? std::optional(text) : std::nullopt;
}

std::optional<std::string> Places::step(const std::string& from, Value child, Value item) {
  if (child.parent().is_object()) {
    // Parallel maps share their keys, so the item's own key leads to its counterpart.
    const auto own = lua_own_key(item, [&](Value mine) {
      return !is_root(mine) && mine.key_id() == child.key_id() && has_rows(mine.parent());
    });
    if (own && from != "it") return fmt::format("{}[{}]", from, *own);
    if (!is_quotable(child.key())) return std::nullopt;
    const std::string_view key = child.key();
    return from == "it" ? lua_field({&key, 1}) : from + lua_member(key);
  }
  if (const auto row = child.is_object() && item.is_object() && child.size() <= 64
                           ? row_description(child, item)
                           : std::nullopt)
    return fmt::format("find({}{})", from, *row);
  return child.index() == 0 ? std::optional(from + "[1]") : std::nullopt;
}

std::optional<std::string> Places::expression(Value item, Value target) {
  if (target.document() != item.document()) return std::nullopt;
  const std::vector<Value> here = way_to(item);
  const std::vector<Value> there = way_to(target);
  const auto shared = static_cast<std::size_t>(
      std::mismatch(here.begin(), here.end(), there.begin(), there.end()).first - here.begin());
  if (shared == 0) return std::nullopt;
  const std::size_t levels = here.size() - shared;
  std::optional<std::string> text = levels > 0 && shared == 1 ? "root" : lua_ancestor(levels);
  for (std::size_t i = shared; i < there.size() && text; ++i) text = step(*text, there[i], item);
  return text;
}

}  // namespace benchaudit::learn
