// Lua's basic functions, in versions that give the same result on every run.
#include "packs/helpers.h"
#include "packs/session.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

/// Its upvalues are the container, its sorted keys if it is a Lua table, and the position.
int next_pair(lua_State* lua) {
  Session& session = Session::of(lua);
  const lua_Integer position = lua_tointeger(lua, lua_upvalueindex(3));
  lua_pushinteger(lua, position + 1);
  lua_replace(lua, lua_upvalueindex(3));
  if (const Value node = session.node_at(lua_upvalueindex(1))) {
    const Value child = node.at(position);
    if (!child) return 0;
    node.is_array() ? lua_pushinteger(lua, position + 1) : push_string(lua, child.key());
    session.push(child);
    return 2;
  }
  if (lua_rawgeti(lua, lua_upvalueindex(2), position + 1) == LUA_TNIL) return 0;
  lua_pushvalue(lua, -1);
  lua_rawget(lua, lua_upvalueindex(1));
  return 2;
}

int list_keys(lua_State* lua) {
  Session& session = Session::of(lua);
  const Value node = session.node_at(1);
  lua_settop(lua, 1);
  lua_newtable(lua);
  lua_Integer count = 0;
  if (node) {
    session.record(node);
    for (const Value child : node) {
      session.sandbox.tick();
      node.is_array() ? lua_pushinteger(lua, count + 1) : push_string(lua, child.key());
      lua_rawseti(lua, 2, ++count);
    }
    return 1;
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  for (lua_pushnil(lua); lua_next(lua, 1) != 0;) {
    session.sandbox.tick();
    if (lua_isstring(lua, -2) == 0 && !lua_isboolean(lua, -2))
      luaL_error(lua, "keys must be strings or numbers");
    lua_copy(lua, -2, -1);
    lua_rawseti(lua, 2, ++count);
  }
  sort_sequence(lua, 2, [&] { return sorts_before(lua, -2, -1); });
  return 1;
}

int ordered_pairs(lua_State* lua) {
  if (const Value node = Session::of(lua).node_at(1)) {
    Session::of(lua).record(node);
    lua_settop(lua, 2);
  } else {
    list_keys(lua);
  }
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_pair, 3);
  return 1;
}

int indexed_pairs(lua_State* lua) {
  // A null in a receipt's list does not end it.
  if (Session::of(lua).node_at(1).is_array()) return ordered_pairs(lua);
  luaL_argexpected(lua, lua_istable(lua, 1), 1, "list");
  lua_pushcfunction(lua, [](lua_State* lua) {
    const auto position = static_cast<lua_Integer>(static_cast<lua_Unsigned>(luaL_checkinteger(lua, 2)) + 1);
    lua_pushinteger(lua, position);
    return lua_geti(lua, 1, position) == LUA_TNIL ? 1 : 2;
  });
  lua_pushvalue(lua, 1);
  lua_pushinteger(lua, 0);
  return 3;
}

int type_name(lua_State* lua) {
  luaL_checkany(lua, 1);
  const bool container = lua_islightuserdata(lua, 1);
  lua_pushstring(lua, container ? "table" : interval_at(lua, 1) ? "number" : luaL_typename(lua, 1));
  return 1;
}

int to_number(lua_State* lua) {
  Sandbox::of(lua).check_limits();
  if (interval_at(lua, 1)) {
    lua_settop(lua, 1);
  } else if (lua_type(lua, 1) != LUA_TSTRING || lua_stringtonumber(lua, lua_tostring(lua, 1)) == 0) {
    lua_pushnil(lua);
  }
  return 1;
}

int joined_text(lua_State* lua) {
  const int count = lua_gettop(lua);
  luaL_Buffer buffer;
  luaL_buffinit(lua, &buffer);
  for (int i = 1; i <= count; ++i) {
    Sandbox::of(lua).check_limits();
    const std::string part = text_at(lua, i);
    luaL_addlstring(&buffer, part.data(), part.size());
  }
  luaL_pushresult(&buffer);
  return 1;
}

int raise_error(lua_State* lua) {
  return luaL_error(lua, "%s", clip(text_at(lua, 1), 300).c_str());
}

int assert_true(lua_State* lua) {
  if (lua_toboolean(lua, 1) != 0) return lua_gettop(lua);
  return luaL_error(lua, "%s", luaL_optstring(lua, 2, "assertion failed"));
}

constexpr luaL_Reg k_basic_helpers[] = {
    {"assert", assert_true}, {"error", raise_error},    {"ipairs", indexed_pairs},
    {"keys", list_keys},     {"pairs", ordered_pairs},  {"text", joined_text},
    {"tonumber", to_number}, {"tostring", joined_text}, {"type", type_name}};

}  // namespace

Helpers basic_helpers() {
  return k_basic_helpers;
}

}  // namespace benchaudit::packs
