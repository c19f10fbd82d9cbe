// A rule pack, as read from its file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "claims/rule.h"
#include "packs/selector.h"

namespace benchaudit::packs {

/// A piece of Lua. Texts with `{...}` in them and plain numbers become Lua too.
struct Code {
  std::string written;  ///< As in the pack, for messages.
  std::string lua;
  int line = 0;
  bool is_literal = false;  ///< A text without `{...}`, which needs no Lua: it is `written` itself.
};

/// Names one of `Pack::code`, or nothing where the pack leaves a key out.
struct Expression {
  int index = -1;
  explicit operator bool() const { return index >= 0; }
};

/// The values that one table of a pack is about.
struct Scope {
  Selector each;
  std::vector<Selector> fields;  ///< From each item; with none, the item itself is meant.
  Expression when;
  int line = 0;
};

struct Check : Scope {
  const Rule* rule = nullptr;
  Expression equals, at_least, at_most, holds, forbids, repeats, unverifiable;
  std::vector<Selector> required;
  std::vector<Selector> unique;
  std::vector<Selector> ordered;
  Expression relative, absolute;
  Expression message;
  std::string reason;  ///< Why the claim is unverifiable when a field is missing.
  std::optional<Severity> severity;
  bool optional = false;  ///< An item without the field makes no claim.
  bool rounded = true;    ///< Operands stand for intervals.
};

struct SeriesDeclaration : Scope {
  Expression rows, label, unit;
  std::optional<Selector> samples, mean, median, minimum, maximum, deviation, low, high, count;
};

struct FailureDeclaration : Scope {
  const Rule* rule = nullptr;
  Expression message;
};

struct ReplayDeclaration : Scope {
  Expression kernel, parameters, precision, output, statistic, scale, absolute, relative;
  std::string formula;
  Expression plausibility_only, stored, unverifiable, group, workload;
};

struct Match {
  std::vector<std::string> formats;
  std::vector<Selector> has;
  std::vector<Selector> any;
  std::vector<Selector> lacks;
};

struct Pack {
  std::uint64_t serial = 0;  ///< Unique in the process; compiled code is kept under it.
  std::string file;
  std::string name;
  bool builtin = false;
  std::optional<Match> match;
  std::vector<std::string> covers;

  std::vector<Code> code;
  Expression functions;
  std::vector<std::pair<std::string, Expression>> lets;

  std::vector<Check> checks;
  std::vector<SeriesDeclaration> series;
  std::vector<FailureDeclaration> failures;
  std::vector<ReplayDeclaration> replays;
  std::vector<Selector> own_commits, foreign_commits;
};

}  // namespace benchaudit::packs
