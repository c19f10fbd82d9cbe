// Spells keys and places as selectors, Lua and TOML. Keys come from receipts, and may hold anything.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "document/document.h"

namespace benchaudit::learn {

/// Names that the pack defines start with this, so a field that does is never written as a bare name.
inline constexpr std::string_view k_own_prefix = "learned_";

/// Whether a key or a label is short and plain enough to go into a pack at all.
bool is_quotable(std::string_view text);
std::string toml_string(std::string_view text);
/// On one line, whatever `text` holds.
std::string comment_text(std::string_view text);
std::string lua_string(std::string_view text);
/// `.key` or `["key"]`.
std::string lua_member(std::string_view key);
/// `key = ` or `["key"] = `, for a table constructor.
std::string lua_assignment(std::string_view key);
/// A field of the current item.
std::string lua_field(std::span<const std::string_view> keys);
/// A label, a flag or a whole number as Lua.
std::optional<std::string> lua_setting(Value value);
/// `.key` or `['key']`.
std::string selector_step(std::string_view key);
/// `['a','b']`.
std::string selector_choice(std::span<const std::string> keys);
/// A selector that starts at the current item.
std::string relative_selector(std::span<const std::string_view> keys);

/// The places of one receipt.
class Places {
 public:
  /// Whether the children of `container` are rows, which one wildcard stands for.
  bool has_rows(Value container);
  /// From the root, with a wildcard for each list and, if `general`, for each map of rows. Nothing if some
  /// key cannot be quoted.
  std::optional<std::string> selector(Value value, bool general);
  /// Lua for `target`, as seen from `item` and from every like item.
  std::optional<std::string> expression(Value item, Value target);

 private:
  std::vector<Value> way_to(Value value) const;
  std::optional<std::string> step(const std::string& from, Value child, Value item);

  std::unordered_map<NodeId, bool> has_rows_;
};

/// `it`, `parent()`, `parent(parent())` and so on.
std::string lua_ancestor(std::size_t levels);
/// Lua for the key or position of `item` or of an ancestor, if `matches` accepts that one.
template <typename Test>
std::optional<std::string> lua_own_key(Value item, Test matches) {
  for (std::size_t levels = 0; item.parent(); ++levels, item = item.parent()) {
    if (matches(item)) return levels == 0 ? "key()" : "key(" + lua_ancestor(levels) + ")";
  }
  return std::nullopt;
}

}  // namespace benchaudit::learn
