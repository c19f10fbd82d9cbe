// The parts of Lua's `math`, `string` and `table` that a pack may use.
#include "packs/helpers.h"
#include "packs/session.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

/// A table with a few scattered keys can claim any length, and these functions would walk all of it.
constexpr lua_Unsigned k_longest_sequence = 1U << 24U;

/// Calls the function that is its upvalue. Each wrapped function is linear in memory that the pack holds.
int call_metered(lua_State* lua) {
  Sandbox::of(lua).check_limits();
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
  return lua_gettop(lua);
}

int call_on_sequence(lua_State* lua) {
  luaL_argcheck(lua, lua_rawlen(lua, 1) <= k_longest_sequence, 1, "the list is too long");
  return call_metered(lua);
}

int repeat_string(lua_State* lua) {
  // Repeating nothing takes no memory, and so would never meet that limit.
  if (!string_at(lua, 1).empty() || (!lua_isnoneornil(lua, 3) && !string_at(lua, 3).empty()))
    return call_metered(lua);
  lua_settop(lua, 1);
  return 1;
}

int format_string(lua_State* lua) {
  const std::string_view format = string_at(lua, 1);
  for (std::size_t at = format.find('%'); at < format.size(); at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #0123456789.", at + 1);
    if (at >= format.size()) break;
    luaL_argcheck(lua, format[at] != 'p', 1, "addresses are not available");
  }
  for (int i = 2; i <= lua_gettop(lua); ++i) {
    if (lua_isstring(lua, i) != 0) continue;
    const auto number = interval_at(lua, i);
    number ? lua_pushnumber(lua, number->value) : push_string(lua, text_at(lua, i));
    lua_replace(lua, i);
  }
  return call_metered(lua);
}

int sort_table(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  sort_sequence(lua, 1, [&] {
    if (lua_isnil(lua, 2)) return sorts_before(lua, -2, -1);
    lua_pushvalue(lua, 2);
    lua_insert(lua, -3);
    lua_call(lua, 2, 1);
    return lua_toboolean(lua, -1) != 0;
  });
  return 0;
}

void wrap(lua_State* lua, std::initializer_list<const char*> names, lua_CFunction wrapper) {
  for (const char* name : names) {
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
  }
}

void withdraw(lua_State* lua, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, name);
  }
}

void open_library(lua_State* lua, lua_CFunction open) {
  lua_pushcfunction(lua, open);
  lua_call(lua, 0, 1);
}

/// Pops a library and stores a read-only view of it in the table below.
void publish(lua_State* lua, const char* name) {
  lua_newuserdatauv(lua, 0, 0);
  lua_createtable(lua, 0, 1);
  lua_pushvalue(lua, -3);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_setfield(lua, -3, name);
  lua_pop(lua, 1);
}

}  // namespace

void add_libraries(lua_State* lua) {
  open_library(lua, luaopen_math);
  withdraw(lua, {"random", "randomseed"});
  lift_math(lua);
  publish(lua, "math");

  open_library(lua, luaopen_string);
  withdraw(lua, {"dump", "pack", "packsize"});
  wrap(lua, {"byte", "lower", "reverse", "sub", "unpack", "upper"}, call_metered);
  wrap(lua, {"rep"}, repeat_string);
  wrap(lua, {"format"}, format_string);
  for (const luaL_Reg& function : pattern_functions()) {
    lua_pushcfunction(lua, function.func);
    lua_setfield(lua, -2, function.name);
  }
  publish(lua, "string");

  open_library(lua, luaopen_table);
  withdraw(lua, {"move"});
  wrap(lua, {"concat", "insert", "remove", "unpack"}, call_on_sequence);
  lua_pushcfunction(lua, sort_table);
  lua_setfield(lua, -2, "sort");
  publish(lua, "table");
}

}  // namespace benchaudit::packs
