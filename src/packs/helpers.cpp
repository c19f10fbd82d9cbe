#include "packs/helpers.h"

#include <algorithm>

#include "packs/session.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

constexpr int k_deepest_comparison = 50;

std::vector<Helpers> helper_groups() {
  return {basic_helpers(),  field_helpers(),     list_helpers(),
          lookup_helpers(), statistic_helpers(), file_helpers()};
}

bool is_sequence(lua_State* lua, int index) {
  return lua_istable(lua, index) || Session::of(lua).node_at(index).is_array();
}

/// Pushes the items at one position of two sequences, and gives what `compare` makes of them.
bool compare_items(lua_State* lua, int a, int b, lua_Integer position, FunctionRef<bool(int, int)> compare) {
  Sandbox::of(lua).tick();
  luaL_checkstack(lua, 4, nullptr);
  lua_geti(lua, a, position);
  lua_geti(lua, b, position);
  const bool result = compare(lua_gettop(lua) - 1, lua_gettop(lua));
  lua_pop(lua, 2);
  return result;
}

}  // namespace

void push_helpers(lua_State* lua) {
  open_handles(lua);
  open_intervals(lua);
  lua_createtable(lua, 0, 96);
  for (const Helpers group : helper_groups()) {
    for (const luaL_Reg& helper : group) {
      lua_pushcfunction(lua, helper.func);
      lua_setfield(lua, -2, helper.name);
    }
  }
  add_libraries(lua);
}

std::vector<std::string_view> helper_names() {
  std::vector<std::string_view> names;
  for (const Helpers group : helper_groups()) {
    for (const luaL_Reg& helper : group) names.emplace_back(helper.name);
  }
  return names;
}

bool is_helper(std::string_view name) {
  static const std::vector<std::string_view> names = helper_names();
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string_view string_at(lua_State* lua, int index) {
  std::size_t length = 0;
  const char* bytes = luaL_checklstring(lua, index, &length);
  return {bytes, length};
}

void push_string(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

std::string text_at(lua_State* lua, int index) {
  if (const auto number = interval_at(lua, index)) return show_number(number->value);
  if (const Value node = Session::of(lua).node_at(index)) return show(node);
  if (lua_isstring(lua, index) != 0) return std::string(string_at(lua, index));
  if (lua_isboolean(lua, index)) return lua_toboolean(lua, index) != 0 ? "true" : "false";
  if (lua_istable(lua, index)) return "a list of " + counted(lua_rawlen(lua, index), "item");
  return luaL_typename(lua, index);
}

void each_item(lua_State* lua, int index, FunctionRef<bool()> visit) {
  Session& session = Session::of(lua);
  index = lua_absindex(lua, index);
  const Value node = session.node_at(index);
  if (!node) luaL_argexpected(lua, lua_istable(lua, index), index, "list");
  luaL_checkstack(lua, 10, nullptr);
  if (node) session.record(node);
  const int top = lua_gettop(lua);
  const std::size_t size = node ? node.size() : lua_rawlen(lua, index);
  bool done = false;
  for (std::size_t i = 0; i < size && !done; ++i) {
    session.sandbox.tick();
    if (node) {
      session.push(node.at(i));
    } else {
      lua_rawgeti(lua, index, static_cast<lua_Integer>(i) + 1);
    }
    done = visit();
    lua_settop(lua, top);
  }
}

void push_taken(lua_State* lua, int how) {
  if (lua_isfunction(lua, how)) {
    lua_pushvalue(lua, how);
    lua_pushvalue(lua, -2);
    lua_call(lua, 1, 1);
    return;
  }
  lua_pushvalue(lua, -1);
  if (lua_isnil(lua, how)) return;
  Session& session = Session::of(lua);
  for (std::string_view path = string_at(lua, how); !path.empty() && !lua_isnil(lua, -1);) {
    session.sandbox.tick();
    const Value node = session.node_at(-1);
    // A key may itself hold a dot.
    const bool whole = !contains(path, ".") || session.member(node, path);
    const std::string_view name = whole ? path : path.substr(0, path.find('.'));
    path.remove_prefix(whole ? path.size() : name.size() + 1);
    if (lua_istable(lua, -1)) {
      push_string(lua, name);
      lua_gettable(lua, -2);
    } else {
      session.push_member(node, name);
    }
    lua_remove(lua, -2);
  }
}

int give_up(lua_State* lua, std::string reason) {
  Session::of(lua).note_missing(std::move(reason));
  return luaL_error(lua, "unverifiable");
}

bool same_at(lua_State* lua, int a, int b, int depth) {
  Session& session = Session::of(lua);
  a = lua_absindex(lua, a);
  b = lua_absindex(lua, b);
  if (const auto x = interval_at(lua, a), y = interval_at(lua, b); x && y) return x->value == y->value;
  if (const Value x = session.node_at(a), y = session.node_at(b); x && y) {
    session.sandbox.check_limits();
    session.record(x);
    session.record(y);
    return same_content(x, y);
  }
  if (!is_sequence(lua, a) || !is_sequence(lua, b)) return lua_rawequal(lua, a, b) != 0;
  if (depth > k_deepest_comparison) luaL_error(lua, "the lists are nested too deeply to compare");
  const lua_Integer size = luaL_len(lua, a);
  bool same = size == luaL_len(lua, b);
  for (lua_Integer i = 1; same && i <= size; ++i)
    same = compare_items(lua, a, b, i, [&](int x, int y) { return same_at(lua, x, y, depth + 1); });
  return same;
}

bool sorts_before(lua_State* lua, int a, int b, int depth) {
  a = lua_absindex(lua, a);
  b = lua_absindex(lua, b);
  const auto rank = [&](int index) {
    if (lua_isnil(lua, index) || lua_isboolean(lua, index))
      return lua_isnil(lua, index) ? 0 : 1 + lua_toboolean(lua, index);
    if (interval_at(lua, index)) return 3;
    if (lua_type(lua, index) == LUA_TSTRING) return 4;
    return is_sequence(lua, index) ? 5 : luaL_error(lua, "only numbers, strings and lists have an order");
  };
  if (rank(a) != rank(b) || rank(a) < 3) return rank(a) < rank(b);
  if (rank(a) == 3) return check_interval(lua, a).value < check_interval(lua, b).value;
  Sandbox::of(lua).check_limits();
  if (rank(a) == 4) return string_at(lua, a) < string_at(lua, b);
  if (depth > k_deepest_comparison) luaL_error(lua, "the lists are nested too deeply to compare");
  const lua_Integer size_a = luaL_len(lua, a);
  const lua_Integer size_b = luaL_len(lua, b);
  for (lua_Integer i = 1; i <= std::min(size_a, size_b); ++i) {
    if (compare_items(lua, a, b, i, [&](int x, int y) { return same_at(lua, x, y, depth + 1); })) continue;
    return compare_items(lua, a, b, i, [&](int x, int y) { return sorts_before(lua, x, y, depth + 1); });
  }
  return size_a < size_b;
}

void sort_sequence(lua_State* lua, int index, FunctionRef<bool()> before) {
  // A merge sort: Lua's own picks pivots by the clock, and the standard library's trusts the comparison.
  int from = lua_absindex(lua, index);
  const auto size = static_cast<lua_Integer>(lua_rawlen(lua, from));
  const int original = from;
  lua_newtable(lua);
  int to = lua_gettop(lua);
  const auto right_goes_first = [&](lua_Integer left, lua_Integer right) {
    lua_rawgeti(lua, from, right + 1);
    lua_rawgeti(lua, from, left + 1);
    const bool result = before();
    lua_settop(lua, std::max(from, to));
    return result;
  };
  for (lua_Integer width = 1; width < size || from != original; width *= 2, std::swap(from, to)) {
    for (lua_Integer start = 0; start < size; start += 2 * width) {
      const lua_Integer middle = std::min(start + width, size);
      const lua_Integer end = std::min(middle + width, size);
      for (lua_Integer left = start, right = middle, out = start; out < end; ++out) {
        Sandbox::of(lua).tick();
        const bool take_right = left == middle || (right < end && right_goes_first(left, right));
        lua_rawgeti(lua, from, take_right ? ++right : ++left);
        lua_rawseti(lua, to, out + 1);
      }
    }
  }
  lua_pop(lua, 1);
}

}  // namespace benchaudit::packs
