#include "tensor/lua/script.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "tensor/gradient.h"
#include "tensor/lua/primitives.h"
#include "util/suggest.h"
#include "util/text.h"

namespace benchaudit::tensor {
namespace {

constexpr std::string_view k_library_source =
#include "arrays.lua.inc"
#include "einsum.lua.inc"
#include "kernels.lua.inc"
#include "layers.lua.inc"
    ;

constexpr const char* k_formula_chunk = "=formula";
constexpr int k_instructions_per_look = 1000;
constexpr double k_work_per_instruction = 150;
constexpr double k_work_per_byte = 10;
/// A formula has no use for long strings, and one instruction can copy or compare a whole one.
constexpr std::size_t k_longest_string = 2048;
/// A few instructions are slow whatever their count says, such as passing on very many arguments. So the
/// processor's time has a limit too, which even a very slow machine reaches only in that way.
constexpr double k_slowest_work_per_second = 1e9;
constexpr double k_spare_seconds = 2;
constexpr int k_deepest_search = 100;

double processor_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// The innermost line of the formula that is running, and the function that it called.
std::pair<int, std::string> running_place(lua_State* lua) {
  std::string called;
  lua_Debug frame{};
  for (int level = 0; level < k_deepest_search && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sln", &frame);
    if (std::string_view(frame.source) == k_formula_chunk) return {frame.currentline, called};
    const bool named = frame.name != nullptr && std::string_view(frame.namewhat) == "global";
    called = named ? frame.name : "";
  }
  return {0, ""};
}

/// Lua starts its own messages with "chunk:line: ".
std::string placed(std::string_view message, int line, std::string_view called) {
  const auto parts = split(message, ':');
  if (parts.size() > 2 && (parts[0] == "formula" || parts[0] == "library") && is_decimal(parts[1])) {
    if (line == 0 && parts[0] == "formula") line = static_cast<int>(parse_number(parts[1]).value_or(0));
    message = trim(message.substr(parts[0].size() + parts[1].size() + 2));
  }
  return fmt::format("{}the formula{}: {}", line > 0 ? fmt::format("line {} of ", line) : "",
                     called.empty() ? "" : fmt::format(", in `{}`", clip(called, 40)), clip(message, 300));
}

int explain_error(lua_State* lua) {
  const auto [line, called] = running_place(lua);
  const char* message = lua_isstring(lua, 1) != 0 ? lua_tostring(lua, 1) : "it raised an error";
  lua_pushstring(lua, placed(message, line, called).c_str());
  return 1;
}

/// The `__index` of the formula's globals. Its upvalues are the inputs with the parameters, and the library.
int look_up(lua_State* lua) {
  std::vector<std::string_view> known;
  for (const int table : {lua_upvalueindex(1), lua_upvalueindex(2)}) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, table) != LUA_TNIL) return 1;
  }
  for (const int table : {1, lua_upvalueindex(1), lua_upvalueindex(2)}) {
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
      if (lua_type(lua, -2) == LUA_TSTRING) known.emplace_back(lua_tostring(lua, -2));
    }
  }
  std::sort(known.begin(), known.end());
  const std::string_view name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
  throw Error(
      fmt::format("`{}` is no input, parameter or function{}", clip(name, 40), did_you_mean(name, known)));
}

/// Pushes the functions that a formula may call.
void push_library(lua_State* lua) {
  lua_newtable(lua);
  luaL_requiref(lua, "_G", luaopen_base, 0);
  for (const char* name : {"assert", "error", "ipairs", "select", "type"}) {
    lua_getfield(lua, -1, name);
    lua_setfield(lua, -3, name);
  }
  lua_pop(lua, 1);
  luaL_requiref(lua, "math", luaopen_math, 0);
  for (const char* name : {"random", "randomseed"}) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, name);
  }
  lua_setfield(lua, -2, "math");
  if (luaL_loadbufferx(lua, k_library_source.data(), k_library_source.size(), "=library", "t") != LUA_OK)
    lua_error(lua);
  lua_pushvalue(lua, -2);
  lua_setupvalue(lua, -2, 1);
  push_primitives(lua);
  lua_call(lua, 1, 0);
}

}  // namespace

Script::Script(Graph& graph, const Formula& formula, const kernels::Cost& limit)
    : graph(graph),
      formula(formula),
      limit_(limit),
      deadline_(processor_seconds() + k_spare_seconds + limit.work / k_slowest_work_per_second) {
  for (const auto& [name, input] : formula.inputs)
    inputs_[name] = graph.input(input.shape, {name, input.whole, input.rounded});
  const std::unique_ptr<lua_State, decltype(&lua_close)> state(lua_newstate(&allocate, this), &lua_close);
  lua_State* lua = state.get();
  const auto out_of_memory = [&] { return OverLimit({graph.spent().work, 2 * limit.bytes}); };
  if (lua == nullptr) throw out_of_memory();
  *static_cast<Script**>(lua_getextraspace(lua)) = this;
  lua_sethook(
      lua, [](lua_State* lua, lua_Debug*) { guarded(lua, meter); }, LUA_MASKCOUNT, k_instructions_per_look);
  lua_pushcfunction(lua, explain_error);
  lua_pushcfunction(lua, [](lua_State* lua) { return guarded(lua, run); });
  const int status = lua_pcall(lua, 0, 0, 1);
  if (stopped_) std::rethrow_exception(stopped_);
  if (status == LUA_ERRMEM) throw out_of_memory();
  if (status != LUA_OK)
    throw Error(lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "the formula failed");
}

bool Script::library_has_kernel(std::string_view name) {
  return contains(k_library_source, fmt::format("function written_out.{}(", name));
}

Script& Script::of(lua_State* lua) {
  return **static_cast<Script**>(lua_getextraspace(lua));
}

int Script::line(lua_State* lua) {
  return running_place(lua).first;
}

int Script::guarded(lua_State* lua, int (*function)(lua_State*)) {
  std::string message;
  try {
    return function(lua);
  } catch (const OverLimit&) {
    of(lua).stopped_ = std::current_exception();
  } catch (const Bypassed&) {
    of(lua).stopped_ = std::current_exception();
  } catch (const std::exception& cause) {
    message = clip(cause.what(), k_longest_string / 2);
  }
  lua_pushstring(lua, message.c_str());
  return lua_error(lua);
}

void* Script::allocate(void* script, void* block, std::size_t old_size, std::size_t new_size) {
  Script& self = *static_cast<Script*>(script);
  // For a new block, Lua passes the kind of object in place of a size.
  if (block == nullptr && old_size == LUA_TSTRING && new_size > k_longest_string) return nullptr;
  if (block == nullptr) old_size = 0;
  if (new_size == 0) {
    std::free(block);
    self.held_ -= old_size;
    return nullptr;
  }
  const auto wanted = static_cast<double>(self.held_ - old_size) + static_cast<double>(new_size);
  if (new_size > old_size && wanted + self.graph.spent().bytes > self.limit_.bytes) {
    // Lua collects all its garbage now, and tries again.
    self.unpaid_work_ += k_work_per_byte * wanted;
    return nullptr;
  }
  void* moved = std::realloc(block, new_size);
  if (moved == nullptr) return nullptr;
  self.held_ += new_size - old_size;
  self.unpaid_work_ += k_work_per_byte * static_cast<double>(new_size);
  return moved;
}

int Script::meter(lua_State* lua) {
  Script& self = of(lua);
  if (processor_seconds() > self.deadline_) self.unpaid_work_ += self.limit_.work;
  self.graph.spend(k_instructions_per_look * k_work_per_instruction + std::exchange(self.unpaid_work_, 0));
  return 0;
}

void Script::push_scope(lua_State* lua) {
  lua_newtable(lua);
  for (const auto& [name, value] : formula.parameters) {
    if (inputs_.contains(name))
      throw Error(fmt::format("`{}` is both an input and a parameter", clip(name, 40)));
    if (const auto* word = std::get_if<std::string>(&value)) {
      lua_pushstring(lua, clip(*word, k_longest_string / 2).c_str());
    } else if (const auto* list = std::get_if<std::vector<double>>(&value)) {
      push_list(lua, *list);
    } else if (formula.flags.contains(name)) {
      lua_pushboolean(lua, std::get<double>(value) != 0 ? 1 : 0);
    } else {
      push_number(lua, std::get<double>(value));
    }
    lua_setfield(lua, -2, name.c_str());
  }
  for (const auto& [name, term] : inputs_) {
    push_term(lua, term);
    lua_setfield(lua, -2, name.c_str());
  }
}

int Script::run(lua_State* lua) {
  Script& self = of(lua);
  push_library(lua);
  lua_newtable(lua);
  lua_newtable(lua);
  self.push_scope(lua);
  lua_pushvalue(lua, 1);
  lua_pushcclosure(lua, [](lua_State* lua) { return guarded(lua, look_up); }, 2);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, 2);
  const std::string& text = self.formula.text;
  if (luaL_loadbufferx(lua, text.data(), text.size(), k_formula_chunk, "t") != LUA_OK) lua_error(lua);
  lua_pushvalue(lua, 2);
  lua_setupvalue(lua, -2, 1);
  lua_call(lua, 0, 0);
  self.collect_outputs(lua);
  return 0;
}

void Script::collect_outputs(lua_State* lua) {
  // Lua's own order of keys changes from run to run, and the graph must not.
  std::set<std::string> names;
  for (lua_pushnil(lua); lua_next(lua, 2) != 0; lua_pop(lua, 1)) {
    if (lua_type(lua, -2) == LUA_TSTRING) names.insert(lua_tostring(lua, -2));
  }
  for (const std::string& name : names) {
    lua_pushstring(lua, name.c_str());
    const int type = lua_rawget(lua, 2);
    const bool asked_for = formula.outputs.contains(name) && (type == LUA_TNUMBER || type == LUA_TTABLE);
    if (type == LUA_TUSERDATA || asked_for) outputs_[name] = term_at(lua, -1);
    lua_pop(lua, 1);
  }
}

Term Script::output(std::string_view name) const {
  const auto found = outputs_.find(name);
  return found != outputs_.end() ? found->second : Term{};
}

std::vector<std::string> Script::output_names() const {
  std::vector<std::string> names;
  names.reserve(outputs_.size());
  for (const auto& [name, term] : outputs_) names.push_back(name);
  return names;
}

void Script::note_gradients(const std::vector<Term>& by, const std::vector<Term>& found) {
  const auto is_new = [&](Term x) { return x.id >= last_gradient_; };
  steps_ += std::any_of(by.begin(), by.end(), is_new) ? 1 : 0;
  last_gradient_ = graph.size();
  for (const Term gradient : found) from_grad_.insert(gradient.id);
}

}  // namespace benchaudit::tensor
