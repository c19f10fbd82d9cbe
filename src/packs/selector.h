// Selectors: a subset of JSONPath (RFC 9535).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"
#include "util/result.h"

namespace benchaudit::packs {

/// `@.a.b`, alone or compared with a literal.
struct Condition {
  enum class Test { exists, absent, equal, unequal, less, at_most, greater, at_least };
  std::vector<std::string> path;
  Test test = Test::exists;
  Kind kind = Kind::null;  ///< Of the literal.
  double number = 0;
  std::string text;
};

struct Step {
  bool descends = false;  ///< Written with "..".
  bool wildcard = false;
  std::vector<std::string> names;
  std::vector<std::int64_t> indices;
  std::optional<std::pair<std::int64_t, std::int64_t>> slice;
  std::vector<std::vector<Condition>> filter;  ///< Any one of these groups must hold in full.

  bool is_one_name() const { return names.size() == 1 && !descends && indices.empty() && !slice; }
};

struct Selector {
  std::string text;
  bool from_root = false;
  std::vector<Step> steps;
};

/// Text that starts with neither '$' nor '@' is a path from the current item, such as "stats.mean".
Result<Selector> parse_selector(std::string_view text);

/// Appends each selected value once. The cost is linear in the document for each step.
void select(const Selector& selector, Value current, std::vector<Value>& found);
std::vector<Value> select(const Selector& selector, Value current);
/// The first value that `select` would give, found without listing the others where that is possible.
Value select_first(const Selector& selector, Value current);

}  // namespace benchaudit::packs
