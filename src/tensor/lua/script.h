// Runs a formula's Lua, which writes a graph. The Lua is untrusted: it has no access to the system, and its
// instructions and memory count against the graph's limit.
#pragma once

#include <exception>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "tensor/formula.h"

struct lua_State;

namespace benchaudit::tensor {

class Script {
 public:
  /// Throws `Error` with the line of a mistake, and `OverLimit`.
  Script(Graph& graph, const Formula& formula, const kernels::Cost& limit);

  static bool library_has_kernel(std::string_view name);

  const std::map<std::string, Term, std::less<>>& inputs() const { return inputs_; }
  /// What the formula assigned to a global; empty if that is no tensor, number or list of numbers.
  Term output(std::string_view name) const;
  /// Of the globals that hold a tensor.
  std::vector<std::string> output_names() const;
  bool came_from_grad(Term term) const { return from_grad_.contains(term.id); }
  /// How often it took a gradient by something made since the gradient before.
  int steps() const { return steps_; }

  // For the functions that Lua calls.
  static Script& of(lua_State* lua);
  /// Calls `function`, and turns what it throws into a Lua error.
  static int guarded(lua_State* lua, int (*function)(lua_State*));
  /// The line of the formula that is running, or 0.
  static int line(lua_State* lua);
  void note_gradients(const std::vector<Term>& by, const std::vector<Term>& found);

  Graph& graph;
  const Formula& formula;

 private:
  static void* allocate(void* script, void* block, std::size_t old_size, std::size_t new_size);
  static int meter(lua_State* lua);
  static int run(lua_State* lua);
  void push_scope(lua_State* lua);
  void collect_outputs(lua_State* lua);

  kernels::Cost limit_;
  double deadline_;  ///< On the thread's processor clock.
  std::size_t held_ = 0;
  double unpaid_work_ = 0;
  std::exception_ptr stopped_;
  std::map<std::string, Term, std::less<>> inputs_;
  std::map<std::string, Term, std::less<>> outputs_;
  std::set<Id> from_grad_;
  Id last_gradient_ = 0;
  int steps_ = 0;
};

}  // namespace benchaudit::tensor
