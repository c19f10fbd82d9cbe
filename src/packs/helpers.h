// The functions that expressions may call, and what their implementations share.
#pragma once

#include <lua.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "claims/tolerance.h"
#include "util/function_ref.h"

namespace benchaudit::packs {

using Helpers = std::span<const luaL_Reg>;

Helpers basic_helpers();
Helpers field_helpers();
Helpers list_helpers();
Helpers lookup_helpers();
Helpers statistic_helpers();
Helpers file_helpers();
/// `find`, `match`, `gmatch` and `gsub`, in versions that stop at the time limit.
Helpers pattern_functions();

/// Pushes the table of all helpers and of the safe parts of Lua's libraries.
void push_helpers(lua_State* lua);
/// Adds `math`, `string` and `table`, read-only, to the table on top of the stack.
void add_libraries(lua_State* lua);
bool is_helper(std::string_view name);
std::vector<std::string_view> helper_names();

/// Raises an error unless the argument is a string or a number.
std::string_view string_at(lua_State* lua, int index);
void push_string(lua_State* lua, std::string_view text);
/// Any value as text. It never shows an address.
std::string text_at(lua_State* lua, int index);

// Intervals are a Lua type with arithmetic. Comparisons use the best value, so that an expression takes the
// same branches with intervals as with plain numbers.
void open_intervals(lua_State* lua);
/// Makes the functions of the `math` table on top of the stack take intervals.
void lift_math(lua_State* lua);
/// An exact interval is pushed as a plain number.
void push_interval(lua_State* lua, const Interval& interval);
/// Nothing unless the value is a number or an interval.
std::optional<Interval> interval_at(lua_State* lua, int index);
Interval check_interval(lua_State* lua, int index);

/// Calls `visit` with each item of the list at `index` on top of the stack, until it returns true. A list is
/// a list or an object of the receipt, or a Lua sequence. The stack is restored after each item.
void each_item(lua_State* lua, int index, FunctionRef<bool()> visit);
/// Pushes what the argument at `how` takes from the value on top of the stack: the field at a dotted path, a
/// function's result, or without such an argument the value itself.
void push_taken(lua_State* lua, int how);
/// Notes why a claim cannot be verified, and ends the evaluation.
int give_up(lua_State* lua, std::string reason);
/// Whether two values have the same content. Lists are compared item by item.
bool same_at(lua_State* lua, int a, int b, int depth = 0);
/// Whether the first sorts before the second: numbers, then strings, then lists item by item.
bool sorts_before(lua_State* lua, int a, int b, int depth = 0);
/// Sorts the Lua sequence at `index`, keeping the order of equal items. `before` compares the top two values.
void sort_sequence(lua_State* lua, int index, FunctionRef<bool()> before);

}  // namespace benchaudit::packs
