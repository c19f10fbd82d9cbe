// The Lua type that carries rounding through a formula.
#include <algorithm>
#include <cmath>

#include "packs/helpers.h"
#include "packs/session.h"

namespace benchaudit::packs {
namespace {

constexpr const char* k_interval_type = "number";

int push_result(lua_State* lua, const Interval& result) {
  push_interval(lua, result);
  return 1;
}

/// The range of a function that is monotonic on each side of zero.
Interval image(const Interval& x, FunctionRef<double(double)> function) {
  const double value = function(x.value);
  Interval result = Interval::exact(value);
  for (const double end : {x.low, x.high, std::clamp(0.0, x.low, std::max(x.low, x.high))}) {
    result.low = std::fmin(result.low, function(end));
    result.high = std::fmax(result.high, function(end));
  }
  return result;
}

int power(lua_State* lua) {
  const Interval base = check_interval(lua, 1);
  const Interval exponent = check_interval(lua, 2);
  const Interval low = image(base, [&](double x) { return std::pow(x, exponent.low); });
  const Interval high = image(base, [&](double x) { return std::pow(x, exponent.high); });
  return push_result(lua, {std::pow(base.value, exponent.value), std::min(low.low, high.low),
                           std::max(low.high, high.high)});
}

Interval floored_quotient(lua_State* lua) {
  return image(check_interval(lua, 1) / check_interval(lua, 2), [](double x) { return std::floor(x); });
}

int compare(lua_State* lua, bool or_equal) {
  const Interval a = check_interval(lua, 1);
  const Interval b = check_interval(lua, 2);
  if (a.low < b.high && b.low < a.high) Session::of(lua).trace.close_call = true;
  lua_pushboolean(lua, a.value < b.value || (or_equal && a.value == b.value) ? 1 : 0);
  return 1;
}

/// Wraps a function of `math`, which is its upvalue.
int call_lifted(lua_State* lua) {
  const int count = lua_gettop(lua);
  const auto call = [&](int results, FunctionRef<double(const Interval&)> pick) {
    luaL_checkstack(lua, count + 1, nullptr);
    lua_pushvalue(lua, lua_upvalueindex(1));
    for (int i = 1; i <= count; ++i) {
      lua_type(lua, i) == LUA_TUSERDATA ? lua_pushnumber(lua, pick(check_interval(lua, i)))
                                        : lua_pushvalue(lua, i);
    }
    lua_call(lua, count, results);
  };
  bool rounded = false;
  for (int i = 1; i <= count; ++i) rounded = rounded || lua_type(lua, i) == LUA_TUSERDATA;
  call(rounded ? 1 : LUA_MULTRET, [](const Interval& x) { return x.value; });
  if (!rounded || lua_type(lua, -1) != LUA_TNUMBER) return lua_gettop(lua) - count;
  call(1, [](const Interval& x) { return x.low; });
  call(1, [](const Interval& x) { return x.high; });
  call(1, [](const Interval& x) { return std::clamp(0.0, x.low, std::max(x.low, x.high)); });
  Interval result = Interval::exact(lua_tonumber(lua, count + 1));
  for (int end = count + 2; end <= count + 4; ++end) {
    result.low = std::fmin(result.low, lua_tonumber(lua, end));
    result.high = std::fmax(result.high, lua_tonumber(lua, end));
  }
  return push_result(lua, result);
}

}  // namespace

void open_intervals(lua_State* lua) {
  const luaL_Reg methods[] = {
      {"__add",
       [](lua_State* lua) { return push_result(lua, check_interval(lua, 1) + check_interval(lua, 2)); }},
      {"__sub",
       [](lua_State* lua) { return push_result(lua, check_interval(lua, 1) - check_interval(lua, 2)); }},
      {"__mul",
       [](lua_State* lua) { return push_result(lua, check_interval(lua, 1) * check_interval(lua, 2)); }},
      {"__div",
       [](lua_State* lua) { return push_result(lua, check_interval(lua, 1) / check_interval(lua, 2)); }},
      {"__unm",
       [](lua_State* lua) { return push_result(lua, Interval::exact(-1) * check_interval(lua, 1)); }},
      {"__idiv", [](lua_State* lua) { return push_result(lua, floored_quotient(lua)); }},
      {"__mod",
       [](lua_State* lua) {
         return push_result(lua, check_interval(lua, 1) - floored_quotient(lua) * check_interval(lua, 2));
       }},
      {"__pow", power},
      {"__lt", [](lua_State* lua) { return compare(lua, false); }},
      {"__le", [](lua_State* lua) { return compare(lua, true); }},
      {"__eq",
       [](lua_State* lua) {
         lua_pushboolean(lua, same_at(lua, 1, 2) ? 1 : 0);
         return 1;
       }},
      {"__concat",
       [](lua_State* lua) {
         push_string(lua, text_at(lua, 1) + text_at(lua, 2));
         return 1;
       }},
      {nullptr, nullptr}};
  luaL_newmetatable(lua, k_interval_type);
  luaL_setfuncs(lua, methods, 0);
  lua_pop(lua, 1);
}

void lift_math(lua_State* lua) {
  for (const char* name : {"abs", "acos", "asin", "atan", "ceil", "cos", "exp", "floor", "fmod", "log", "max",
                           "min", "modf", "sin", "sqrt", "tan", "tointeger", "type"}) {
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, call_lifted, 1);
    lua_setfield(lua, -2, name);
  }
}

void push_interval(lua_State* lua, const Interval& interval) {
  if (!(interval.low < interval.high)) return lua_pushnumber(lua, interval.value);
  *static_cast<Interval*>(lua_newuserdatauv(lua, sizeof(Interval), 0)) = interval;
  luaL_setmetatable(lua, k_interval_type);
}

std::optional<Interval> interval_at(lua_State* lua, int index) {
  const int type = lua_type(lua, index);
  if (type == LUA_TNUMBER) return Interval::exact(lua_tonumber(lua, index));
  const void* interval = type == LUA_TUSERDATA ? luaL_testudata(lua, index, k_interval_type) : nullptr;
  if (interval == nullptr) return {};
  return *static_cast<const Interval*>(interval);
}

Interval check_interval(lua_State* lua, int index) {
  const auto interval = interval_at(lua, index);
  luaL_argexpected(lua, interval.has_value(), index, "number");
  return interval.value_or(Interval());
}

}  // namespace benchaudit::packs
