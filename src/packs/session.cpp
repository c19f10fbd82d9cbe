#include "packs/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "packs/helpers.h"
#include "packs/keys.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

const BuiltinRule k_pack_error({
    .id = "input/pack-error",
    .severity = Severity::error,
    .effect = Verdict::incomplete,
    .summary = "An expression of a rule pack failed on this receipt",
    .explanation =
        "A pack's expression raised an error, so its check was not made. Usually the receipt holds another "
        "type than "
        "the pack expects, such as `\"elements\": true` under `elements / median_s`. For a built-in pack "
        "this is a "
        "warning, because the receipt may come from a version of the harness that the pack does not know.",
    .remedy = "Correct the value, or the expression at the line that is named.",
});

// A handle is a light userdata: the document's number, counted from 1, above the node's id. It needs no
// allocation, and equal values have equal handles. Document 0 is the scope in which bare names are looked up.
static_assert(sizeof(void*) == sizeof(std::uint64_t));
constexpr unsigned k_node_bits = 32;

// Two slots of Lua's registry, which each session overwrites.
const char k_environment_slot = 0;
const char k_results_slot = 0;

constexpr std::size_t k_most_related = 256;
constexpr std::size_t k_longest_text = 500;
constexpr std::size_t k_most_failures = 100;
constexpr std::size_t k_most_meanings = 4096;
/// Products of smaller whole numbers cannot overflow Lua's integers, which would wrap round silently.
constexpr double k_largest_integer = 2147483647;

int index_handle(lua_State* lua) {
  Session& session = Session::of(lua);
  const Value node = session.node_at(1);
  if (lua_type(lua, 2) == LUA_TSTRING) {
    const std::string_view name = string_at(lua, 2);
    node ? session.push_member(node, name) : session.push_name(name);
  } else if (node.is_array()) {
    const Value item = node.at(static_cast<std::size_t>(lua_tointeger(lua, 2)) - 1);
    if (item.is_null()) session.note_missing(fmt::format("`{}` holds a null", node.key()));
    session.push(item);
  } else if (lua_isnil(lua, 2)) {
    lua_pushnil(lua);
  } else {
    session.push_member(node, text_at(lua, 2));
  }
  return 1;
}

int measure_handle(lua_State* lua) {
  Session& session = Session::of(lua);
  session.record(session.node_at(1));
  lua_pushinteger(lua, static_cast<lua_Integer>(session.node_at(1).size()));
  return 1;
}

}  // namespace

void open_handles(lua_State* lua) {
  const luaL_Reg methods[] = {
      {"__index", index_handle},
      {"__len", measure_handle},
      {"__newindex",
       [](lua_State* lua) { return luaL_error(lua, "a receipt cannot be changed; use `local`"); }},
      {nullptr, nullptr}};
  lua_pushlightuserdata(lua, nullptr);
  lua_newtable(lua);
  luaL_setfuncs(lua, methods, 0);
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

Session::Session(Sandbox& sandbox, const Pack& pack, Receipt& receipt, int& line)
    : sandbox(sandbox),
      lua(sandbox.lua()),
      pack(pack),
      receipt(receipt),
      line(line),
      item_(receipt.root()),
      field_(item_),
      documents_{&receipt.document},
      memos_(2 * pack.lets.size()),
      stack_base_(lua_gettop(lua)) {
  for (std::size_t let = 0; let < pack.lets.size(); ++let) {
    const std::string& name = pack.lets[let].first;
    meanings_[name] = {resolve_key(receipt.document, name), static_cast<int>(let)};
  }
  lua_newtable(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &k_results_slot);
  sandbox.push_environment();
  push(receipt.root());
  lua_setfield(lua, -2, "root");
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &k_environment_slot);
  sandbox.session = this;
}

bool Session::load_functions() {
  return !pack.functions || run(pack.functions) != Outcome::failed;
}

void Session::focus(Value item, Value field) {
  sandbox.tick();
  changed_at_[Trace::field] = ++clock_;
  if (item != item_) changed_at_[Trace::item] = clock_;
  item_ = item;
  field_ = field;
  trace.reads.clear();
  trace.lets.clear();
  trace.missing.clear();
  trace.explained = trace.close_call = false;
  lua_settop(lua, stack_base_);
}

Value Session::item() {
  trace.reach = std::max(trace.reach, Trace::item);
  return item_;
}

Value Session::field() {
  trace.reach = Trace::field;
  return field_;
}

bool Session::call(Expression expression) {
  luaL_checkstack(lua, 8, nullptr);
  if (const Code& code = pack.code[expression.index]; code.is_literal) {
    push_string(lua, code.written);
    return true;
  }
  sandbox.push_code(pack, expression);
  if (expression.index == pack.functions.index) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &k_environment_slot);
  } else {
    lua_pushlightuserdata(lua, nullptr);
  }
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &k_environment_slot);
  const int status = lua_pcall(lua, 2, 1, 0);
  if (status == LUA_OK) return true;
  // Any other status is a failed allocation, in Lua or in a helper. The buffers of Lua's string library
  // report theirs as ordinary errors.
  if (status != LUA_ERRRUN || (lua_type(lua, -1) == LUA_TSTRING && string_at(lua, -1) == "not enough memory"))
    sandbox.note_out_of_memory();
  sandbox.check_limits();
  return false;
}

Session::Outcome Session::evaluate(Expression expression) {
  const bool finished = call(expression);
  return !trace.missing.empty() ? Outcome::missing : finished ? Outcome::value : Outcome::failed;
}

Session::Outcome Session::run(Expression expression) {
  const Outcome outcome = evaluate(expression);
  if (outcome == Outcome::failed)
    report_failure(place_error(pack, text_at(lua, -1), pack.code[expression.index].line));
  return outcome;
}

bool Session::allows(Expression when) {
  if (!when) return true;
  const bool finished = call(when);
  if (!finished && trace.missing.empty())
    report_failure(place_error(pack, text_at(lua, -1), pack.code[when.index].line));
  const bool allowed = finished && lua_toboolean(lua, -1) != 0;
  lua_pop(lua, 1);
  trace.missing.clear();
  trace.explained = false;
  return allowed;
}

std::string Session::text(Expression expression, std::string_view fallback) {
  if (!expression) return std::string(fallback);
  if (const Code& code = pack.code[expression.index]; code.is_literal)
    return clip(code.written, k_longest_text);
  std::string missing_before = std::exchange(trace.missing, {});
  const bool finished = call(expression);
  if (!finished && trace.missing.empty())
    report_failure(place_error(pack, text_at(lua, -1), pack.code[expression.index].line));
  std::string result =
      finished && !lua_isnil(lua, -1) ? clip(text_at(lua, -1), k_longest_text) : std::string(fallback);
  lua_pop(lua, 1);
  trace.missing = std::move(missing_before);
  return result;
}

void Session::report_failure(std::string_view error) {
  if (++failures_ > k_most_failures) return;
  receipt.ledger.report(k_pack_error, field_ ? field_ : item_,
                        {.message = std::string(error),
                         .related = evidence(),
                         .severity = pack.builtin ? Severity::warning : Severity::error,
                         .cause = std::string(error)});
}

void Session::push(Value value) {
  if (value.is_container()) {
    auto known = std::find(documents_.begin(), documents_.end(), value.document());
    if (known == documents_.end()) known = documents_.insert(known, value.document());
    const auto number = static_cast<std::uint64_t>(known - documents_.begin()) + 1;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the handle is never dereferenced.
    lua_pushlightuserdata(lua, reinterpret_cast<void*>(number << k_node_bits | value.id()));
    return;
  }
  if (value) record(value);
  if (value.is_number()) {
    if (const Interval interval = with_intervals ? receipt.interval(value) : Interval();
        interval.low < interval.high) {
      push_interval(lua, interval);
    } else if (value.is_integer() && std::abs(value.number()) <= k_largest_integer) {
      lua_pushinteger(lua, static_cast<lua_Integer>(value.number()));
    } else {
      lua_pushnumber(lua, value.number());
    }
  } else if (value.is_string()) {
    push_string(lua, value.text());
  } else if (value.is_boolean()) {
    lua_pushboolean(lua, value.is_true() ? 1 : 0);
  } else {
    lua_pushnil(lua);
  }
}

Value Session::node_at(int index) const {
  if (lua_type(lua, index) != LUA_TLIGHTUSERDATA) return {};
  const auto handle = reinterpret_cast<std::uint64_t>(lua_touserdata(lua, index));
  return handle == 0 ? Value() : documents_[(handle >> k_node_bits) - 1]->value(static_cast<NodeId>(handle));
}

Session::Meaning Session::meaning(std::string_view name) {
  // Lua keeps one copy of each short string, so its address is a quick first guess.
  auto*& recent =
      recent_meanings_[(reinterpret_cast<std::uintptr_t>(name.data()) >> 4U) % recent_meanings_.size()];
  if (recent != nullptr && recent->first == name) return recent->second;
  if (const auto known = meanings_.find(name); known != meanings_.end()) {
    recent = &*known;
    return known->second;
  }
  sandbox.check_limits();
  const Meaning found{.key = resolve_key(receipt.document, name)};
  if (meanings_.size() < k_most_meanings && name.size() < 256) meanings_.emplace(name, found);
  return found;
}

Value Session::member(Value object, std::string_view name) {
  if (object.document() != &receipt.document) return member_named(object, name);
  const auto key = meaning(name).key;
  return key ? member_of(object, *key) : Value();
}

void Session::push_found(Value value, std::string_view name) {
  if ((!value || value.is_null()) && trace.missing.empty())
    trace.missing = fmt::format("`{}` is {}", clip(name, 80), value ? "null" : "missing");
  push(value);
}

void Session::push_member(Value object, std::string_view name) {
  push_found(member(object, name), name);
}

void Session::push_name(std::string_view name) {
  if (name == "it") return push(item());
  if (name == "root") return push(receipt.root());
  const Meaning found = meaning(name);
  if (found.let >= 0) return push_let(found.let);
  const Value object = item();
  push_found(found.key ? member_of(object, *found.key) : Value(), name);
}

void Session::note_missing(std::string reason) {
  if (trace.missing.empty()) trace.missing = std::move(reason);
}

void Session::refresh(Memo& memo, int let, int slot) {
  if (memo.running) luaL_error(lua, "`%s` is defined in terms of itself", pack.lets[let].first.c_str());
  memo.trace.reads.clear();
  memo.trace.lets.clear();
  memo.trace.missing.clear();
  memo.trace.explained = memo.trace.close_call = false;
  memo.trace.reach = Trace::receipt;
  memo.running = true;
  memo.made_at = 0;
  std::swap(trace, memo.trace);
  // `call` raises only for a limit, which ends the session, or for a full stack, which leaves `running` set.
  memo.failed = !call(pack.lets[let].second);
  std::swap(trace, memo.trace);
  memo.running = false;
  memo.made_at = clock_;
  lua_rawseti(lua, -2, slot + 1);
}

void Session::push_let(int let) {
  const int slot = 2 * let + (with_intervals ? 1 : 0);
  Memo& memo = memos_[slot];
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &k_results_slot);
  if (memo.made_at < changed_at_[memo.trace.reach]) refresh(memo, let, slot);
  lua_rawgeti(lua, -1, slot + 1);
  lua_remove(lua, -2);
  if (std::find(trace.lets.begin(), trace.lets.end(), &memo.trace) == trace.lets.end())
    trace.lets.push_back(&memo.trace);
  trace.reach = std::max(trace.reach, memo.trace.reach);
  trace.close_call = trace.close_call || memo.trace.close_call;
  if (trace.missing.empty() && !memo.trace.missing.empty()) {
    trace.missing = memo.trace.missing;
    trace.explained = memo.trace.explained;
  }
  if (memo.failed) lua_error(lua);
}

std::vector<Value> Session::evidence() const {
  std::vector<Value> values;
  std::unordered_set<NodeId> seen;
  std::vector<const Trace*> traces{&trace};
  for (std::size_t i = 0; i < traces.size(); ++i) {
    for (const Value value : traces[i]->reads) {
      if (values.size() == k_most_related) return values;
      if (value.document() == &receipt.document && seen.insert(value.id()).second) values.push_back(value);
    }
    for (const Trace* inner : traces[i]->lets) {
      if (std::find(traces.begin(), traces.end(), inner) == traces.end()) traces.push_back(inner);
    }
  }
  return values;
}

}  // namespace benchaudit::packs
