// Helpers for optional fields, for the place of a value, and for comparing.
#include <cmath>

#include "packs/helpers.h"
#include "packs/session.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

int push_truth(lua_State* lua, bool truth) {
  lua_pushboolean(lua, truth ? 1 : 0);
  return 1;
}

/// Lets the first argument be left out where it would be `it`.
void default_to_item(lua_State* lua) {
  if (lua_gettop(lua) > 0 && lua_type(lua, 1) != LUA_TSTRING) return;
  Session::of(lua).push(Session::of(lua).item());
  lua_insert(lua, 1);
}

/// Pushes the field of argument 1 that argument 2 names; its absence is not held against the claim.
void push_optional(lua_State* lua) {
  Trace& trace = Session::of(lua).trace;
  luaL_checkstring(lua, 2);
  const bool clean = trace.missing.empty();
  // With a reason in place, none is composed.
  if (clean) trace.missing = "-";
  lua_pushvalue(lua, 1);
  push_taken(lua, 2);
  if (clean) trace.missing.clear();
}

int get_field(lua_State* lua) {
  default_to_item(lua);
  lua_settop(lua, 3);
  push_optional(lua);
  if (lua_isnil(lua, -1)) lua_pushvalue(lua, 3);
  return 1;
}

int has_field(lua_State* lua) {
  default_to_item(lua);
  push_optional(lua);
  return push_truth(lua, !lua_isnil(lua, -1));
}

Value subject_of(lua_State* lua) {
  Session& session = Session::of(lua);
  if (lua_gettop(lua) == 0) return session.item();
  luaL_argexpected(lua, bool(session.node_at(1)), 1, "list or object of a receipt");
  return session.node_at(1);
}

int push_key(lua_State* lua, Value value) {
  value.parent().is_array() ? lua_pushinteger(lua, static_cast<lua_Integer>(value.index()) + 1)
                            : push_string(lua, value.key());
  return 1;
}

int parent_of(lua_State* lua) {
  Session::of(lua).push(subject_of(lua).parent());
  return 1;
}

int stated_value(lua_State* lua) {
  Session::of(lua).push(Session::of(lua).field());
  return 1;
}

int kind_of(lua_State* lua) {
  const Value node = Session::of(lua).node_at(1);
  const char* kind = lua_isnoneornil(lua, 1) ? "null"
                     : interval_at(lua, 1)   ? "number"
                                             : luaL_typename(lua, 1);
  lua_pushstring(lua, node.is_object() ? "object" : node || lua_istable(lua, 1) ? "list" : kind);
  return 1;
}

int select_values(lua_State* lua) {
  default_to_item(lua);
  Session& session = Session::of(lua);
  const auto selector = parse_selector(string_at(lua, 2));
  if (!selector) return luaL_error(lua, "%s", selector.error().message.c_str());
  session.sandbox.check_limits();
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const Value value : select(*selector, subject_of(lua))) {
    if (value.is_null()) continue;
    session.push(value);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int is_near(lua_State* lua) {
  const Interval a = check_interval(lua, 1);
  const Interval b = check_interval(lua, 2);
  const double relative = lua_isnoneornil(lua, 3) ? 0 : check_interval(lua, 3).value;
  const double absolute = lua_isnoneornil(lua, 4) ? 0 : check_interval(lua, 4).value;
  const double slack = relative * std::max(std::abs(a.value), std::abs(b.value)) + absolute;
  return push_truth(lua, agrees(a, {b.value, b.low - slack, b.high + slack}));
}

int is_finite_number(lua_State* lua) {
  const auto number = interval_at(lua, 1);
  return push_truth(lua, number && std::isfinite(number->value));
}

int declare_unverifiable(lua_State* lua) {
  Trace& trace = Session::of(lua).trace;
  trace.missing.clear();
  trace.explained = true;
  return give_up(lua, lua_isnoneornil(lua, 1) || string_at(lua, 1).empty() ? "the evidence is not here"
                                                                           : clip(string_at(lua, 1), 300));
}

constexpr luaL_Reg k_field_helpers[] = {
    {"field_name", [](lua_State* lua) { return push_key(lua, Session::of(lua).field()); }},
    {"finite", is_finite_number},
    {"get", get_field},
    {"has", has_field},
    {"key", [](lua_State* lua) { return push_key(lua, subject_of(lua)); }},
    {"kind", kind_of},
    {"near", is_near},
    {"parent", parent_of},
    {"same", [](lua_State* lua) { return lua_settop(lua, 2), push_truth(lua, same_at(lua, 1, 2)); }},
    {"select", select_values},
    {"stated", stated_value},
    {"unverifiable", declare_unverifiable}};

}  // namespace

Helpers field_helpers() {
  return k_field_helpers;
}

}  // namespace benchaudit::packs
