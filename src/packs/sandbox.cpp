#include "packs/sandbox.h"

#include <fmt/core.h>

#include <cstdlib>
#include <ctime>
#include <new>

#include "packs/helpers.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

constexpr int k_instructions_between_looks = 200;
/// One instruction can copy a long string, so such allocations look at the clock too.
constexpr std::size_t k_large_block = 1 << 16;

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// Leaves the function or the error message on the stack. Chunks are named "#index" for `place_error`.
int load_code(lua_State* lua, const Pack& pack, int index) {
  const std::string& code = pack.code[index].lua;
  const std::string name = fmt::format("=#{}", index);
  const auto load = [&](const std::string& chunk) {
    return luaL_loadbufferx(lua, chunk.data(), chunk.size(), name.c_str(), "t");
  };
  if (index == pack.functions.index) return load("local _ENV = ...; " + code);
  const int status = load("local _ENV, _H = ...; return " + code);
  if (status != LUA_ERRSYNTAX || !contains(code, "return")) return status;
  lua_pop(lua, 1);
  return load("local _ENV, _H = ...; " + code);
}

}  // namespace

Sandbox::Sandbox() {
  lua_ = lua_newstate(&allocate, this);
  if (lua_ == nullptr) throw std::bad_alloc();
  *static_cast<Sandbox**>(lua_getextraspace(lua_)) = this;
  lua_pushcfunction(lua_, [](lua_State* lua) {
    lua_createtable(lua, 0, 1);
    push_helpers(lua);
    lua_setfield(lua, -2, "__index");
    of(lua).inherit_helpers_ = luaL_ref(lua, LUA_REGISTRYINDEX);
    return 0;
  });
  if (lua_pcall(lua_, 0, 0, 0) != LUA_OK) {
    lua_close(lua_);
    throw std::bad_alloc();
  }
  lua_sethook(
      lua_, [](lua_State* lua, lua_Debug*) { of(lua).check_limits(); }, LUA_MASKCOUNT,
      k_instructions_between_looks);
}

Sandbox::~Sandbox() {
  lua_close(lua_);
}

void* Sandbox::allocate(void* sandbox, void* block, std::size_t old_size, std::size_t new_size) {
  Sandbox& self = *static_cast<Sandbox*>(sandbox);
  if (block == nullptr) old_size = 0;
  if (new_size == 0) {
    std::free(block);
    self.used_ -= old_size;
    return nullptr;
  }
  if (new_size > old_size) {
    if (new_size > self.allowed_ || self.used_ + self.charged_ - old_size > self.allowed_ - new_size)
      return nullptr;
    if (new_size > k_large_block && self.out_of_time()) return nullptr;
  }
  void* moved = std::realloc(block, new_size);
  if (moved != nullptr) self.used_ += new_size - old_size;
  return moved;
}

void Sandbox::start(const Budget& budget) {
  // What the last receipt left behind must not count against this one.
  if (used_ > std::size_t{4} << 20U) lua_gc(lua_, LUA_GCCOLLECT);
  charged_ = 0;
  allowed_ = budget.bytes;
  exceeded_ = Exceeded::nothing;
  deadline_ = seconds_on(CLOCK_THREAD_CPUTIME_ID) + budget.seconds;
  next_look_ = seconds_on(CLOCK_MONOTONIC_COARSE) + budget.seconds;
}

bool Sandbox::out_of_time() {
  const double now = seconds_on(CLOCK_MONOTONIC_COARSE);
  if (next_look_ == 0 || now < next_look_) return false;
  // Only processor time counts, so that a busy machine does not change the result.
  const double left = deadline_ - seconds_on(CLOCK_THREAD_CPUTIME_ID);
  next_look_ = now + left;
  if (left <= 0) exceeded_ = Exceeded::time;
  return left <= 0;
}

void Sandbox::note_out_of_memory() {
  if (exceeded_ == Exceeded::nothing) exceeded_ = Exceeded::memory;
}

void Sandbox::check_limits() {
  if (exceeded_ != Exceeded::nothing || out_of_time()) luaL_error(lua_, "over the limit");
}

void Sandbox::charge(std::size_t bytes) {
  charged_ += bytes;
  if (used_ + charged_ > allowed_) lua_gc(lua_, LUA_GCCOLLECT);
  if (used_ + charged_ > allowed_) note_out_of_memory();
  check_limits();
}

void Sandbox::push_code(const Pack& pack, Expression expression) {
  if (current_serial_ != pack.serial) {
    current_ = &compiled_.try_emplace(pack.serial, pack.code.size(), LUA_NOREF).first->second;
    current_serial_ = pack.serial;
  }
  int& reference = (*current_)[expression.index];
  if (reference == LUA_NOREF) {
    if (load_code(lua_, pack, expression.index) != LUA_OK) lua_error(lua_);
    reference = luaL_ref(lua_, LUA_REGISTRYINDEX);
  }
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, reference);
}

void Sandbox::push_environment() {
  lua_newtable(lua_);
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, inherit_helpers_);
  lua_setmetatable(lua_, -2);
}

void check_syntax(const Pack& pack) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), &lua_close);
  if (!lua) throw std::bad_alloc();
  for (int index = 0; index < static_cast<int>(pack.code.size()); ++index) {
    if (load_code(lua.get(), pack, index) != LUA_OK)
      throw Error(place_error(pack, lua_tostring(lua.get(), -1), pack.code[index].line));
    lua_pop(lua.get(), 1);
  }
}

std::string place_error(const Pack& pack, std::string_view error, int line) {
  const auto parts = split(error, ':');
  if (error.starts_with('#') && parts.size() > 2) {
    const double index = parse_number(parts[0].substr(1)).value_or(-1);
    const double offset = parse_number(parts[1]).value_or(0);
    if (index >= 0 && index < static_cast<double>(pack.code.size()) && offset >= 1 && offset < 1e9) {
      line = pack.code[static_cast<std::size_t>(index)].line + static_cast<int>(offset) - 1;
      error = trim(error.substr(parts[0].size() + parts[1].size() + 2));
    }
  }
  return fmt::format("{}:{}: {}", pack.file, line, clip(error, 300));
}

}  // namespace benchaudit::packs
