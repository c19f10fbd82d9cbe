// The evaluation of one pack's expressions on one receipt.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "claims/receipt.h"
#include "packs/sandbox.h"

namespace benchaudit::packs {

/// What an evaluation read.
struct Trace {
  /// What the result depends on, and so how long a `let` keeps it.
  enum Reach { receipt, item, field };

  std::vector<Value> reads;
  std::vector<const Trace*> lets;
  std::string missing;      ///< Why the result cannot be trusted; empty if nothing was missing.
  bool explained = false;   ///< `missing` is in the pack's own words.
  bool close_call = false;  ///< Two compared intervals overlapped.
  Reach reach = receipt;
};

/// The rows of one list, by the hash of some of their fields.
using RowIndex = std::unordered_map<std::uint64_t, std::vector<NodeId>>;

/// Lives inside one protected Lua call; its methods may raise Lua errors.
class Session {
 public:
  enum class Outcome { value, missing, failed };

  Session(Sandbox& sandbox, const Pack& pack, Receipt& receipt, int& line);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { sandbox.session = nullptr; }

  static Session& of(lua_State* lua) { return *Sandbox::of(lua).session; }

  Sandbox& sandbox;
  lua_State* const lua;
  const Pack& pack;
  Receipt& receipt;
  Trace trace;
  /// While set, a rounded number is pushed as the interval that it stands for.
  bool with_intervals = false;
  int& line;  ///< Of the pack's table that is running; it outlives the session, for a report of a limit.
  std::map<std::string, RowIndex> indexes;
  std::set<std::string_view> explained;  ///< The reasons of the pack that have been reported.
  std::set<std::string> opened;          ///< The neighbours that have been charged to the memory limit.

  /// Runs the pack's `[functions]`.
  bool load_functions();
  /// Turns to a value: empties the trace, and drops the results on Lua's stack.
  void focus(Value item, Value field);
  Value item();
  Value field();

  /// Pushes the result, or the error. Only a `value` may be relied on.
  Outcome evaluate(Expression expression);
  /// As `evaluate`, but a failure is reported as a finding.
  Outcome run(Expression expression);
  /// Whether a condition is absent or true. A missing field counts as nil.
  bool allows(Expression when);
  /// The result as text, or `fallback` if there is none. A missing field counts as nil.
  std::string text(Expression expression, std::string_view fallback = {});
  void report_failure(std::string_view error);

  /// A container becomes a handle; any other value is copied, and recorded as read.
  void push(Value value);
  /// The value of a handle; missing if `index` holds anything else.
  Value node_at(int index) const;
  Value member(Value object, std::string_view name);
  /// Pushes what a bare name means: a `let`, `it`, `root` or a field of the item.
  void push_name(std::string_view name);
  /// Pushes a member, and notes if it is absent or null.
  void push_member(Value object, std::string_view name);

  void record(Value value) {
    if (trace.reads.size() < k_most_reads) trace.reads.push_back(value);
  }
  void note_missing(std::string reason);
  /// The values that were read, also through `let`.
  std::vector<Value> evidence() const;

 private:
  static constexpr std::size_t k_most_reads = 1024;

  struct Meaning {
    std::optional<KeyId> key;
    int let = -1;
  };
  struct Memo {
    Trace trace;
    std::uint64_t made_at = 0;  ///< On `clock_`; 0 if there is no result yet.
    bool running = false;
    bool failed = false;
  };
  struct NameHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view name) const { return std::hash<std::string_view>()(name); }
  };

  Meaning meaning(std::string_view name);
  void push_found(Value value, std::string_view name);
  bool call(Expression expression);
  void push_let(int let);
  void refresh(Memo& memo, int let, int slot);

  Value item_;
  Value field_;
  std::uint64_t clock_ = 1;
  std::uint64_t changed_at_[3] = {1, 1, 1};  ///< When each `Trace::Reach` last moved on.
  std::vector<const Document*> documents_;
  std::unordered_map<std::string, Meaning, NameHash, std::equal_to<>> meanings_;
  std::array<const std::pair<const std::string, Meaning>*, 256> recent_meanings_{};
  std::vector<Memo> memos_;  ///< Two for each `let`: with plain numbers and with intervals.
  int stack_base_ = 0;
  std::size_t failures_ = 0;
};

/// Gives handles their indexing, length and iteration.
void open_handles(lua_State* lua);

}  // namespace benchaudit::packs
