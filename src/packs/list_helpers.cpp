// Helpers that walk a list once.
#include <cstring>

#include "packs/helpers.h"
#include "packs/session.h"

namespace benchaudit::packs {
namespace {

/// Pushes a new list, with `append` adding the value on top of the stack to it.
class ListBuilder {
 public:
  explicit ListBuilder(lua_State* lua) : lua_(lua), index_(lua_gettop(lua) + 1) { lua_newtable(lua); }

  void append() { lua_isnil(lua_, -1) ? lua_pop(lua_, 1) : lua_rawseti(lua_, index_, ++size_); }

 private:
  lua_State* lua_;
  int index_;
  lua_Integer size_ = 0;
};

/// Whether the item on top passes argument 2. A field that is named there may be absent.
bool item_passes(lua_State* lua) {
  std::string& missing = Session::of(lua).trace.missing;
  const bool forgiven = missing.empty() && lua_type(lua, 2) == LUA_TSTRING;
  if (forgiven) missing = "-";
  push_taken(lua, 2);
  if (forgiven) missing.clear();
  const bool passes = lua_toboolean(lua, -1) != 0;
  lua_pop(lua, 1);
  return passes;
}

int map_list(lua_State* lua) {
  lua_settop(lua, 2);
  ListBuilder result(lua);
  each_item(lua, 1, [&] {
    push_taken(lua, 2);
    result.append();
    return false;
  });
  return 1;
}

int filter_list(lua_State* lua) {
  lua_settop(lua, 2);
  ListBuilder result(lua);
  each_item(lua, 1, [&] {
    if (item_passes(lua)) result.append();
    return false;
  });
  return 1;
}

int flatten_list(lua_State* lua) {
  lua_settop(lua, 2);
  ListBuilder result(lua);
  each_item(lua, 1, [&] {
    push_taken(lua, 2);
    each_item(lua, -1, [&] {
      result.append();
      return false;
    });
    return false;
  });
  return 1;
}

int count_items(lua_State* lua) {
  lua_settop(lua, 2);
  lua_Integer count = 0;
  each_item(lua, 1, [&] {
    count += (lua_isnil(lua, 2) ? !lua_isnil(lua, -1) : item_passes(lua)) ? 1 : 0;
    return false;
  });
  lua_pushinteger(lua, count);
  return 1;
}

bool some_item(lua_State* lua, FunctionRef<bool()> test) {
  lua_settop(lua, 2);
  bool found = false;
  each_item(lua, 1, [&] { return found = test(); });
  return found;
}

int any_passes(lua_State* lua) {
  lua_pushboolean(lua, some_item(lua, [&] { return item_passes(lua); }) ? 1 : 0);
  return 1;
}

int all_pass(lua_State* lua) {
  lua_pushboolean(lua, some_item(lua, [&] { return !item_passes(lua); }) ? 0 : 1);
  return 1;
}

int contains_value(lua_State* lua) {
  bool found = false;
  if (lua_type(lua, 1) == LUA_TSTRING) {
    Sandbox::of(lua).check_limits();
    const std::string_view text = string_at(lua, 1);
    const std::string_view part = string_at(lua, 2);
    found = memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
  } else {
    found = some_item(lua, [&] { return same_at(lua, -1, 2); });
  }
  lua_pushboolean(lua, found ? 1 : 0);
  return 1;
}

int sorted_list(lua_State* lua) {
  lua_settop(lua, 2);
  ListBuilder result(lua);
  each_item(lua, 1, [&] {
    result.append();
    return false;
  });
  sort_sequence(lua, 3, [&] {
    if (lua_isnil(lua, 2)) return sorts_before(lua, -2, -1);
    push_taken(lua, 2);
    lua_pushvalue(lua, -3);
    push_taken(lua, 2);
    return sorts_before(lua, -1, -3);
  });
  return 1;
}

int join_list(lua_State* lua) {
  const std::string_view separator = lua_isnoneornil(lua, 2) ? ", " : string_at(lua, 2);
  lua_settop(lua, 2);
  ListBuilder parts(lua);
  each_item(lua, 1, [&] {
    push_string(lua, text_at(lua, -1));
    parts.append();
    return false;
  });
  const auto count = static_cast<lua_Integer>(lua_rawlen(lua, 3));
  luaL_Buffer out;
  luaL_buffinit(lua, &out);
  for (lua_Integer i = 1; i <= count; ++i) {
    if (i > 1) luaL_addlstring(&out, separator.data(), separator.size());
    lua_rawgeti(lua, 3, i);
    luaL_addvalue(&out);
  }
  luaL_pushresult(&out);
  return 1;
}

constexpr luaL_Reg k_list_helpers[] = {
    {"all", all_pass},      {"any", any_passes},     {"contains", contains_value},
    {"count", count_items}, {"filter", filter_list}, {"flatten", flatten_list},
    {"join", join_list},    {"map", map_list},       {"sorted", sorted_list}};

}  // namespace

Helpers list_helpers() {
  return k_list_helpers;
}

}  // namespace benchaudit::packs
