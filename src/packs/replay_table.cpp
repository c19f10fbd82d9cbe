#include "packs/replay_table.h"

#include <unordered_set>

#include "kernels/kernel.h"
#include "packs/declarations.h"
#include "packs/helpers.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

constexpr int k_deepest_parameter = 8;
constexpr std::size_t k_bytes_per_argument = 128;

/// Adds the value on top of the stack under `name`; a table's members follow the name and a dot.
void add_arguments(Session& session, const std::string& name, replay::BoundClaim& claim, int depth) {
  kernels::Arguments& arguments = claim.parameters;
  lua_State* lua = session.lua;
  luaL_checkstack(lua, 4, nullptr);
  session.sandbox.charge(k_bytes_per_argument + name.size());
  const Value node = session.node_at(-1);
  if (lua_isboolean(lua, -1)) claim.flags.insert(name);
  if (lua_type(lua, -1) == LUA_TNUMBER || lua_isboolean(lua, -1)) {
    arguments[name] = lua_isboolean(lua, -1) ? lua_toboolean(lua, -1) : lua_tonumber(lua, -1);
  } else if (lua_type(lua, -1) == LUA_TSTRING) {
    session.sandbox.charge(string_at(lua, -1).size());
    arguments[name] = std::string(string_at(lua, -1));
  } else if (node.is_array() || (lua_istable(lua, -1) && lua_rawlen(lua, -1) > 0)) {
    std::vector<double> numbers;
    each_item(lua, -1, [&] {
      session.sandbox.charge(sizeof(double));
      numbers.push_back(lua_tonumber(lua, -1));
      return false;
    });
    arguments[name] = std::move(numbers);
  } else if (depth < k_deepest_parameter) {
    const std::string prefix = name.empty() ? name : name + ".";
    for (const Value member : node) {
      session.push(member);
      add_arguments(session, prefix + std::string(member.key()), claim, depth + 1);
      lua_pop(lua, 1);
    }
    if (!lua_istable(lua, -1)) return;
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1))
      add_arguments(session, prefix + text_at(lua, -2), claim, depth + 1);
  }
}

replay::BoundClaim bind_claim(Session& session, const ReplayDeclaration& declared, Value field) {
  lua_State* lua = session.lua;
  replay::BoundClaim claim{.claim = field, .unverifiable = session.text(declared.unverifiable)};
  session.sandbox.charge(sizeof claim);
  bool usable = true;
  // Leaves the result on the stack if there is one.
  const auto gives = [&](Expression expression) {
    if (!expression || !usable) return false;
    usable = session.run(expression) == Session::Outcome::value;
    return usable && !lua_isnil(lua, -1);
  };
  const auto text = [&](Expression expression) {
    return gives(expression) ? text_at(lua, -1) : std::string();
  };
  const auto flag = [&](Expression expression) { return gives(expression) && lua_toboolean(lua, -1) != 0; };
  const auto number = [&](Expression expression) {
    return gives(expression) ? std::optional<double>(lua_tonumber(lua, -1)) : std::nullopt;
  };
  claim.workload = session.text(declared.workload);
  claim.precision = text(declared.precision);
  claim.scale = number(declared.scale).value_or(1);
  claim.absolute = number(declared.absolute);
  claim.relative = number(declared.relative);
  claim.plausibility_only = flag(declared.plausibility_only);
  claim.stored = flag(declared.stored);
  claim.group = text(declared.group);
  if (claim.unverifiable.empty()) {
    claim.kernel = text(declared.kernel);
    session.sandbox.charge(declared.formula.size());
    claim.formula = declared.formula;
    if (gives(declared.parameters)) add_arguments(session, "", claim, 0);
    claim.output = text(declared.output);
    claim.statistic = text(declared.statistic);
  }
  claim.related = session.evidence();
  if (!usable || (claim.kernel.empty() && claim.formula.empty())) {
    claim.kernel.clear();
    claim.formula.clear();
    if (claim.unverifiable.empty()) claim.unverifiable = session.trace.missing;
    if (claim.unverifiable.empty()) claim.unverifiable = "the pack's expressions name no kernel for it";
  }
  return claim;
}

/// A text with `{expression}` parts can be checked only once it is evaluated.
void check_words(const PackTable& table) {
  const auto literal = [&](std::string_view key) {
    return table.has(key) && !contains(table.string(key), "{");
  };
  if (literal("precision") && !kernels::parse_precision(table.string("precision"))) {
    table.reject("precision", "`precision` must be fp64, fp32, fp16, bf16 or exact");
  }
  if (literal("statistic") && !kernels::parse_reduction(table.string("statistic"))) {
    table.reject("statistic", "`statistic` must be sum, norm, max_abs or first");
  }
  if (!literal("kernel")) return;
  table.require("output");
  try {
    kernels::kernel_named(table.string("kernel"));
  } catch (const Error& cause) {
    table.reject("kernel", cause.what());
  }
}

}  // namespace

ReplayDeclaration read_replay(const PackTable& table) {
  table.allow_only({"each", "field", "when", "kernel", "formula", "parameters", "precision", "output",
                    "statistic", "scale", "absolute", "relative", "plausibility_only", "stored",
                    "unverifiable", "group", "workload"});
  if (!table.has("unverifiable") && !table.has("formula")) table.require("kernel");
  if (table.has("formula") && table.has("kernel"))
    table.reject("formula", "a replay has a `kernel` or a `formula`, not both");
  check_words(table);
  ReplayDeclaration declared{table.scope()};
  declared.kernel = table.text("kernel");
  // Braces are Lua's own here, so it is no text with expressions.
  if (table.has("formula")) {
    table.require("output");
    declared.formula = table.string("formula");
  }
  declared.parameters = table.expression("parameters");
  declared.precision = table.text("precision");
  declared.output = table.text("output");
  declared.statistic = table.text("statistic");
  declared.scale = table.expression("scale");
  declared.absolute = table.expression("absolute");
  declared.relative = table.expression("relative");
  declared.plausibility_only = table.expression("plausibility_only");
  declared.stored = table.expression("stored");
  declared.unverifiable = table.text("unverifiable");
  declared.group = table.text("group");
  declared.workload = table.text("workload");
  return declared;
}

std::vector<replay::BoundClaim> bind_replays(Session& session) {
  std::vector<replay::BoundClaim> claims;
  std::unordered_set<NodeId> taken;
  for (const ReplayDeclaration& declared : session.pack.replays) {
    each_subject(session, declared, [&](Value, Value field) {
      if (taken.insert(field.id()).second) claims.push_back(bind_claim(session, declared, field));
    });
  }
  return claims;
}

}  // namespace benchaudit::packs
