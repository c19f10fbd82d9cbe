// The primitives as Lua functions. The library, in the .lua files of this folder, builds on them.
#pragma once

#include <lua.hpp>
#include <vector>

#include "tensor/graph.h"

namespace benchaudit::tensor {

/// Pushes the table of primitives. Its `methods` is the metatable of tensors.
void push_primitives(lua_State* lua);

/// A whole number becomes an integer, so that it can count and index.
void push_number(lua_State* lua, double number);
void push_list(lua_State* lua, const std::vector<double>& numbers);
/// A constant is pushed as a plain number.
void push_term(lua_State* lua, Term term);
/// From a tensor, a number, true or false, or nested lists of numbers. Throws `Error` for anything else.
Term term_at(lua_State* lua, int index);

}  // namespace benchaudit::tensor
