// string.find, match, gmatch and gsub, as Lua's manual defines them.
#include <algorithm>
#include <cstring>

#include "packs/helpers.h"
#include "packs/pattern_matcher.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

/// The optional third argument, as an offset.
std::size_t search_start(lua_State* lua) {
  const auto size = static_cast<lua_Integer>(string_at(lua, 1).size());
  const lua_Integer first = luaL_optinteger(lua, 3, 1);
  return static_cast<std::size_t>(first > 0    ? first - 1
                                  : first == 0 ? 0
                                               : std::max<lua_Integer>(size + first, 0));
}

int push_no_match(lua_State* lua) {
  lua_pushnil(lua);
  return 1;
}

int push_span(lua_State* lua, std::size_t start, std::size_t end) {
  lua_pushinteger(lua, static_cast<lua_Integer>(start) + 1);
  lua_pushinteger(lua, static_cast<lua_Integer>(end));
  return 2;
}

int find_pattern(lua_State* lua) {
  const std::string_view subject = string_at(lua, 1);
  const std::string_view pattern = string_at(lua, 2);
  const std::size_t from = search_start(lua);
  if (from > subject.size()) return push_no_match(lua);
  if (lua_toboolean(lua, 4) != 0) {
    Sandbox::of(lua).check_limits();
    const void* found = memmem(subject.data() + from, subject.size() - from, pattern.data(), pattern.size());
    if (found == nullptr) return push_no_match(lua);
    const auto start = static_cast<std::size_t>(static_cast<const char*>(found) - subject.data());
    return push_span(lua, start, start + pattern.size());
  }
  PatternMatcher matcher(lua, subject, pattern);
  if (!matcher.search(from)) return push_no_match(lua);
  const int count = push_span(lua, matcher.start(), matcher.end());
  return count + (matcher.capture_count() > 0 ? matcher.push_captures() : 0);
}

int match_pattern(lua_State* lua) {
  PatternMatcher matcher(lua, string_at(lua, 1), string_at(lua, 2));
  return matcher.search(search_start(lua)) ? matcher.push_captures() : push_no_match(lua);
}

/// Its upvalues are the subject, the pattern, where to go on, and where the last match ended.
int next_match(lua_State* lua) {
  PatternMatcher matcher(lua, string_at(lua, lua_upvalueindex(1)), string_at(lua, lua_upvalueindex(2)));
  if (!matcher.search(lua_tointeger(lua, lua_upvalueindex(3)), lua_tointeger(lua, lua_upvalueindex(4))))
    return 0;
  lua_pushinteger(lua, static_cast<lua_Integer>(matcher.end()));
  lua_copy(lua, -1, lua_upvalueindex(3));
  lua_copy(lua, -1, lua_upvalueindex(4));
  return matcher.push_captures();
}

int each_match(lua_State* lua) {
  string_at(lua, 2);
  const std::size_t from = search_start(lua);
  lua_settop(lua, 2);
  lua_pushinteger(lua, static_cast<lua_Integer>(from));
  lua_pushinteger(lua, -1);
  lua_pushcclosure(lua, next_match, 4);
  return 1;
}

void add_replacement(lua_State* lua, luaL_Buffer& out, const PatternMatcher& matcher,
                     std::string_view matched) {
  if (lua_isstring(lua, 3) != 0) {
    const std::string_view replacement = string_at(lua, 3);
    for (std::size_t i = 0; i < replacement.size(); ++i) {
      Sandbox::of(lua).tick();
      const bool escaped = replacement[i] == '%' && i + 1 < replacement.size();
      const char c = replacement[escaped ? ++i : i];
      if (escaped && is_digit(c)) {
        c == '0' ? push_string(lua, matched) : matcher.push_capture(c - '1');
        luaL_addvalue(&out);
      } else {
        luaL_addlstring(&out, &c, 1);
      }
    }
    return;
  }
  if (lua_isfunction(lua, 3)) {
    lua_pushvalue(lua, 3);
    lua_call(lua, matcher.push_captures(), 1);
  } else {
    matcher.push_capture(0);
    lua_gettable(lua, 3);
  }
  push_string(lua, lua_toboolean(lua, -1) != 0 ? text_at(lua, -1) : std::string(matched));
  lua_remove(lua, -2);
  luaL_addvalue(&out);
}

int replace_matches(lua_State* lua) {
  const std::string_view subject = string_at(lua, 1);
  PatternMatcher matcher(lua, subject, string_at(lua, 2));
  luaL_checkany(lua, 3);
  const lua_Integer most =
      std::min(luaL_optinteger(lua, 4, LUA_MAXINTEGER), matcher.anchored() ? 1 : LUA_MAXINTEGER);
  luaL_Buffer out;
  luaL_buffinit(lua, &out);
  std::size_t copied = 0;
  lua_Integer count = 0;
  for (; count < most && matcher.search(copied, count == 0 ? PatternMatcher::k_no_match : copied); ++count) {
    luaL_addlstring(&out, subject.data() + copied, matcher.start() - copied);
    add_replacement(lua, out, matcher, subject.substr(matcher.start(), matcher.end() - matcher.start()));
    copied = matcher.end();
  }
  luaL_addlstring(&out, subject.data() + copied, subject.size() - copied);
  luaL_pushresult(&out);
  lua_pushinteger(lua, count);
  return 2;
}

constexpr luaL_Reg k_pattern_functions[] = {
    {"find", find_pattern}, {"gmatch", each_match}, {"gsub", replace_matches}, {"match", match_pattern}};

}  // namespace

Helpers pattern_functions() {
  return k_pattern_functions;
}

}  // namespace benchaudit::packs
