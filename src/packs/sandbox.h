// A Lua state without access to the system, under limits on time and memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lua.hpp>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "packs/pack.h"

namespace benchaudit::packs {

class Session;

struct Budget {
  double seconds = 0;  ///< Of this thread's processor time.
  std::size_t bytes = 0;
};

/// A pack can change nothing in it that outlives a session, so one serves many receipts.
class Sandbox {
 public:
  enum class Exceeded { nothing, time, memory };

  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  static Sandbox& of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }
  lua_State* lua() const { return lua_; }

  void start(const Budget& budget);
  Exceeded exceeded() const { return exceeded_; }
  std::size_t allowed_bytes() const { return allowed_; }
  void note_out_of_memory();
  /// Raises a Lua error once a limit is passed. Every helper that can run for long calls it.
  void check_limits();
  /// As `check_limits`, for each turn of a tight loop.
  void tick() {
    if (++ticks_ % 64 == 0) check_limits();
  }
  /// Counts memory that a helper holds outside Lua until the session ends.
  void charge(std::size_t bytes);

  /// Pushes the compiled code, which takes `_ENV` and `_H`.
  void push_code(const Pack& pack, Expression expression);
  /// Pushes a fresh table for a pack's globals, which inherits the helpers.
  void push_environment();
  /// Whether the code of many packs has piled up.
  bool is_worn() const { return compiled_.size() > 200; }

  Session* session = nullptr;

 private:
  static void* allocate(void* sandbox, void* block, std::size_t old_size, std::size_t new_size);
  bool out_of_time();

  std::size_t used_ = 0;
  std::size_t charged_ = 0;
  std::size_t allowed_ = SIZE_MAX;
  double deadline_ = 0;   ///< On the thread's processor clock.
  double next_look_ = 0;  ///< On the wall clock, which is much cheaper to read; 0 before `start`.
  unsigned ticks_ = 0;
  Exceeded exceeded_ = Exceeded::nothing;
  int inherit_helpers_ = LUA_NOREF;
  std::unordered_map<std::uint64_t, std::vector<int>> compiled_;  ///< References, by pack and expression.
  std::uint64_t current_serial_ = 0;
  std::vector<int>* current_ = nullptr;
  lua_State* lua_ = nullptr;
};

/// Throws `Error` for the first piece of Lua that does not compile.
void check_syntax(const Pack& pack);
/// A Lua error as "file:line: text". `line` is used if the error names no place.
std::string place_error(const Pack& pack, std::string_view error, int line);

}  // namespace benchaudit::packs
