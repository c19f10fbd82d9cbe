// Helpers that join and group rows, in time that is linear in their number.
#include <algorithm>

#include "packs/helpers.h"
#include "packs/row_key.h"
#include "packs/session.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

/// With more matches than this, their key fields would crowd the operands out of a finding's evidence.
constexpr std::size_t k_most_recorded_matches = 8;
constexpr std::size_t k_bytes_per_indexed_row = 96;

/// A string stays valid while Lua holds it.
KeyPart key_part_at(lua_State* lua, int index) {
  if (const auto number = interval_at(lua, index)) return {.kind = Kind::number, .number = number->value};
  if (lua_type(lua, index) == LUA_TSTRING) return {.kind = Kind::string, .text = string_at(lua, index)};
  if (lua_isboolean(lua, index))
    return {.kind = Kind::boolean, .number = lua_toboolean(lua, index) != 0 ? 1.0 : 0.0};
  if (!lua_isnil(lua, index) && !lua_islightuserdata(lua, index))
    luaL_error(lua, "rows cannot be matched by a %s", luaL_typename(lua, index));
  return KeyPart::of(Session::of(lua).node_at(index));
}

Value field_at_path(Session& session, Value row, std::string_view path) {
  while (row) {
    const Value whole = session.member(row, path);
    const std::size_t dot = path.find('.');
    if (whole || dot == std::string_view::npos) return whole;
    row = session.member(row, path.substr(0, dot));
    path.remove_prefix(dot + 1);
  }
  return {};
}

/// The conditions of `where` and `find`: a string names a field that must be as in the current item, and a
/// table gives fields with their values.
class Query {
 public:
  explicit Query(lua_State* lua) : lua_(lua), session_(Session::of(lua)) {
    terms_.reserve(8);
    for (int argument = 2; argument <= lua_gettop(lua); ++argument) add_terms(argument);
    // Lua lists a table's keys in an order that changes from run to run.
    std::sort(terms_.begin(), terms_.end(), [](const Term& a, const Term& b) { return a.path < b.path; });
  }

  std::vector<Value> matches(std::size_t most) {
    std::vector<Value> found;
    const auto consider = [&](Value row) {
      session_.sandbox.tick();
      const auto fits = [&](const Term& term) {
        return KeyPart::of(field_at_path(session_, row, term.path)) == term.wanted;
      };
      if (row && std::all_of(terms_.begin(), terms_.end(), fits)) found.push_back(row);
      return found.size() == most;
    };
    if (const Value list = session_.node_at(1)) {
      for (const NodeId id : candidates(list)) {
        if (consider(list.document()->value(id))) break;
      }
      if (found.empty()) session_.record(list);
    } else {
      each_item(lua_, 1, [&] { return consider(session_.node_at(-1)); });
    }
    if (found.size() <= k_most_recorded_matches) record_keys(found);
    return found;
  }

  std::string describe() const {
    std::vector<std::string> paths;
    paths.reserve(terms_.size());
    for (const Term& term : terms_) paths.push_back("`" + clip(term.path, 40) + "`");
    return join(paths, ", ");
  }

 private:
  struct Term {
    std::string_view path;
    KeyPart wanted;
  };

  void add_terms(int argument) {
    if (!lua_istable(lua_, argument)) {
      const std::string_view path = string_at(lua_, argument);
      const Value own = field_at_path(session_, session_.item(), path);
      if (own) session_.record(own);
      terms_.push_back({path, KeyPart::of(own)});
      return;
    }
    for (lua_pushnil(lua_); lua_next(lua_, argument) != 0; lua_pop(lua_, 1)) {
      luaL_argcheck(lua_, lua_type(lua_, -2) == LUA_TSTRING && terms_.size() < 64, argument,
                    "expected {field = value}");
      terms_.push_back({string_at(lua_, -2), key_part_at(lua_, -1)});
    }
  }

  std::span<const NodeId> candidates(Value list) {
    const void* handle = lua_touserdata(lua_, 1);
    std::string name(reinterpret_cast<const char*>(&handle), sizeof handle);
    RowKey key;
    key.reserve(terms_.size());
    for (const Term& term : terms_) name.append(term.path).push_back('\0');
    const auto [index, is_new] = session_.indexes.try_emplace(std::move(name));
    if (is_new) {
      session_.sandbox.charge((list.size() + 2) * k_bytes_per_indexed_row + index->first.size());
      for (const Value row : list) {
        session_.sandbox.tick();
        for (const Term& term : terms_) key.push_back(KeyPart::of(field_at_path(session_, row, term.path)));
        index->second[RowKeyHash()(key)].push_back(row.id());
        key.clear();
      }
    }
    for (const Term& term : terms_) key.push_back(term.wanted);
    const auto found = index->second.find(RowKeyHash()(key));
    return found == index->second.end() ? std::span<const NodeId>() : found->second;
  }

  void record_keys(const std::vector<Value>& rows) {
    for (const Value row : rows) {
      for (const Term& term : terms_) {
        if (const Value field = field_at_path(session_, row, term.path)) session_.record(field);
      }
    }
  }

  lua_State* lua_;
  Session& session_;
  std::vector<Term> terms_;
};

int rows_where(lua_State* lua) {
  const std::vector<Value> rows = Query(lua).matches(SIZE_MAX);
  lua_createtable(lua, static_cast<int>(rows.size()), 0);
  lua_Integer count = 0;
  for (const Value row : rows) {
    Session::of(lua).push(row);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int find_row(lua_State* lua) {
  Query query(lua);
  const std::vector<Value> rows = query.matches(1);
  if (rows.empty()) Session::of(lua).note_missing("no row has the matching " + query.describe());
  Session::of(lua).push(rows.empty() ? Value() : rows.front());
  return 1;
}

/// Pushes a list of the groups, or of the first row of each, in order of first appearance.
int partition(lua_State* lua, bool whole_groups) {
  Session& session = Session::of(lua);
  if (lua_gettop(lua) < 2) lua_settop(lua, 2);
  const int last = lua_gettop(lua);
  const int result = last + 1;
  const int anchors = last + 2;  // Keeps alive the strings that keys point at.
  lua_newtable(lua);
  lua_newtable(lua);
  luaL_checkstack(lua, last + 16, nullptr);
  std::unordered_map<RowKey, lua_Integer, RowKeyHash> groups;
  RowKey key;
  each_item(lua, 1, [&] {
    const int row = lua_gettop(lua);
    key.clear();
    for (int how = 2; how <= last; ++how) {
      const Value node = session.node_at(row);
      if (node && lua_type(lua, how) == LUA_TSTRING) {
        session.push(field_at_path(session, node, string_at(lua, how)));
      } else {
        lua_pushvalue(lua, row);
        push_taken(lua, how);
        lua_remove(lua, -2);
      }
      key.push_back(key_part_at(lua, -1));
    }
    const auto [group, is_new] = groups.try_emplace(key, static_cast<lua_Integer>(groups.size()) + 1);
    if (is_new) {
      while (lua_gettop(lua) > row)
        lua_rawseti(lua, anchors, static_cast<lua_Integer>(lua_rawlen(lua, anchors)) + 1);
      whole_groups ? lua_newtable(lua) : lua_pushvalue(lua, row);
      lua_rawseti(lua, result, group->second);
    }
    if (whole_groups) {
      lua_rawgeti(lua, result, group->second);
      lua_pushvalue(lua, row);
      lua_rawseti(lua, -2, static_cast<lua_Integer>(lua_rawlen(lua, -2)) + 1);
    }
    return false;
  });
  lua_settop(lua, result);
  return 1;
}

constexpr luaL_Reg k_lookup_helpers[] = {{"distinct", [](lua_State* lua) { return partition(lua, false); }},
                                         {"find", find_row},
                                         {"group", [](lua_State* lua) { return partition(lua, true); }},
                                         {"where", rows_where}};

}  // namespace

Helpers lookup_helpers() {
  return k_lookup_helpers;
}

}  // namespace benchaudit::packs
