#include "packs/comparison.h"

#include <algorithm>
#include <cmath>

#include "packs/helpers.h"
#include "packs/keys.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

constexpr int k_deepest_list = 50;

/// JSON has no NaN, so harnesses write null, "" or a word in its place.
bool stands_for_undefined(Value stated) {
  if (stated.is_number()) return !std::isfinite(stated.number());
  const std::string word = to_lower(stated.text());
  return stated.is_null() ||
         (stated.is_string() && (word.empty() || contains(word, "nan") || contains(word, "inf")));
}

class Comparer {
 public:
  Comparer(Session& session, const Check& check, Relation relation)
      : session_(session), lua_(session.lua), check_(check), relation_(relation) {}

  /// False if the pack's tolerance cannot be worked out.
  bool read_tolerance() {
    return read_number(check_.relative, relative_) && read_number(check_.absolute, absolute_);
  }

  void widen(double relative) { relative_ += relative; }

  /// Against the value on top of the stack.
  bool accepts(Value stated, int depth = 0) {
    if (const auto computed = interval_at(lua_, -1)) return accepts_number(stated, *computed);
    if (relation_ != Relation::equal) return false;
    if (const Value node = session_.node_at(-1)) {
      session_.record(node);
      return repeats(session_.receipt, stated, node);
    }
    switch (lua_type(lua_, -1)) {
      case LUA_TNIL:
        return stated.is_null();
      case LUA_TBOOLEAN:
        return stated.is_boolean() && stated.is_true() == (lua_toboolean(lua_, -1) != 0);
      // A reader takes a string of digits for a number.
      case LUA_TSTRING:
        return (stated.is_string() || stated.node().quoted) && stated.text() == string_at(lua_, -1);
      case LUA_TTABLE:
        return depth < k_deepest_list && accepts_table(stated, depth);
      default:
        return false;
    }
  }

 private:
  bool read_number(Expression expression, double& number) {
    if (!expression) return true;
    if (session_.run(expression) != Session::Outcome::value) return false;
    number = std::fmax(lua_tonumber(lua_, -1), 0);
    lua_pop(lua_, 1);
    return true;
  }

  bool accepts_number(Value stated, Interval computed) const {
    if (!std::isfinite(computed.value) && (relation_ == Relation::equal || !stated.is_number()))
      return stands_for_undefined(stated);
    if (!stated.is_number()) return false;
    if (relation_ == Relation::equal && stated.number() == computed.value) return true;
    if (const double slack = absolute_ + relative_ * std::abs(computed.value); std::isfinite(slack)) {
      computed.low -= slack;
      computed.high += slack;
    }
    // A whole number that stands for a fraction has been rounded, unless it is a count.
    const bool exact = family_of(check_.rule->id) == "count" && stated.is_integer();
    const bool fraction = relation_ == Relation::equal && computed.value != std::floor(computed.value);
    const Interval own = exact      ? Interval::exact(stated.number())
                         : fraction ? printed(stated)
                                    : session_.receipt.interval(stated);
    if (relation_ != Relation::equal)
      return relation_ == Relation::at_most ? may_be_at_most(own, computed) : may_be_at_most(computed, own);
    // Floating-point slack must not hide a difference of one between large counts.
    const bool whole = stated.is_integer() && own.low == own.high && computed.low == computed.high &&
                       std::abs(own.value) < 9e15;
    return !(whole && !fraction) && agrees(own, computed);
  }

  bool accepts_table(Value stated, int depth) {
    luaL_checkstack(lua_, 4, nullptr);
    std::size_t size = 0;
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) ++size;
    bool same = stated.is_container() && size == stated.size();
    for (std::size_t i = 0; same && i < size; ++i) {
      session_.sandbox.tick();
      stated.is_array() ? lua_pushinteger(lua_, static_cast<lua_Integer>(i) + 1)
                        : push_string(lua_, stated.at(i).key());
      lua_rawget(lua_, -2);
      same = accepts(stated.at(i), depth + 1);
      if (!same) session_.record(stated.at(i));
      lua_pop(lua_, 1);
    }
    return same;
  }

  Session& session_;
  lua_State* lua_;
  const Check& check_;
  Relation relation_;
  double relative_ = 0;
  double absolute_ = 0;
};

Scalar scalar_on_top(lua_State* lua) {
  if (lua_type(lua, -1) == LUA_TNUMBER) return lua_tonumber(lua, -1);
  if (lua_isboolean(lua, -1)) return lua_toboolean(lua, -1) != 0;
  if (!lua_istable(lua, -1) || lua_rawlen(lua, -1) == 0 || lua_rawlen(lua, -1) > 12)
    return lua_isnil(lua, -1) ? "null" : clip(text_at(lua, -1), 200);
  std::vector<std::string> items;
  each_item(lua, -1, [&] {
    items.push_back(clip(text_at(lua, -1), 40));
    return false;
  });
  return "[" + join(items, ", ") + "]";
}

/// A first-order bound for products and quotients, for an expression that cannot be run on intervals.
double relative_rounding(const Session& session) {
  double total = 0;
  double largest = 0;
  for (const Value value : session.evidence()) {
    if (!value.is_number() || value.number() == 0) continue;
    const double own = (session.receipt.interval(value).high - value.number()) / std::abs(value.number());
    total += own;
    largest = std::fmax(largest, own);
  }
  return std::fmin(total, 4 * largest);
}

/// The plain result is on top of the stack.
Judgement::Status judge_with_intervals(Session& session, Comparer& comparer, Value stated,
                                       Expression expression) {
  lua_State* lua = session.lua;
  session.with_intervals = true;
  const bool finished = session.evaluate(expression) == Session::Outcome::value;
  session.with_intervals = false;
  session.trace.missing.clear();
  const auto plain = interval_at(lua, -2);
  const auto rounded = interval_at(lua, -1);
  // An interval is never `==` to a number, nor a usable key, so the expression may have gone another way.
  if (!finished || (plain && !(rounded && agrees(*plain, Interval::exact(rounded->value))))) {
    lua_pop(lua, 1);
    comparer.widen(relative_rounding(session));
    return comparer.accepts(stated) ? Judgement::agrees : Judgement::differs;
  }
  const bool discrete = lua_isboolean(lua, -2) || lua_type(lua, -1) == LUA_TNUMBER || lua_isnil(lua, -2);
  if (discrete && session.trace.close_call) {
    session.note_missing("the result depends on digits that were not printed");
    return Judgement::undecided;
  }
  return (plain || lua_istable(lua, -2)) && comparer.accepts(stated) ? Judgement::agrees : Judgement::differs;
}

}  // namespace

Judgement judge(Session& session, const Check& check, Value stated, Relation relation,
                Expression expression) {
  const Session::Outcome outcome = session.run(expression);
  if (outcome != Session::Outcome::value)
    return {outcome == Session::Outcome::missing ? Judgement::undecided : Judgement::failed};
  Comparer comparer(session, check, relation);
  if (comparer.accepts(stated)) return {};
  if (!comparer.read_tolerance())
    return {session.trace.missing.empty() ? Judgement::failed : Judgement::undecided};
  if (comparer.accepts(stated)) return {};
  Scalar computed = scalar_on_top(session.lua);
  return {check.rounded ? judge_with_intervals(session, comparer, stated, expression) : Judgement::differs,
          std::move(computed)};
}

bool repeats(const Receipt& receipt, Value a, Value b) {
  if (a.is_number() && b.is_number())
    return a.number() == b.number() || agrees(receipt.interval(a), receipt.interval(b));
  if (!a.is_container() || a.kind() != b.kind() || a.size() != b.size()) return same_content(a, b);
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!repeats(receipt, a.at(i), a.is_array() ? b.at(i) : member_named(b, a.at(i).key()))) return false;
  }
  return true;
}

}  // namespace benchaudit::packs
