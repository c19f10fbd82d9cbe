#include "checks/pattern/pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "checks/derived/judge.h"
#include "checks/pattern/identity.h"
#include "util/text.h"

namespace benchaudit::pattern {
namespace {

const Threshold k_pattern_rows("pattern_min_rows", 6,
                               "Fewest rows in which a pattern is looked for (at least 4)");

const BuiltinRule k_formula_rule({
    .id = "pattern/formula",
    .severity = Severity::warning,
    .summary = "A row breaks a formula that nearly all other rows keep",
    .explanation = "Whatever its columns are called, a table is searched for copies, multiples, products, "
                   "quotients, sums, "
                   "midpoints and relative changes. If `total = setup + run` in 19 of 20 rows, to more "
                   "digits than chance "
                   "allows, the twentieth is reported. Any of the values in that row may be the wrong one.",
    .remedy = "Regenerate the row, or record in it what makes it different.",
});

const BuiltinRule k_order_rule({
    .id = "pattern/order",
    .severity = Severity::warning,
    .summary = "A value leaves the range that it keeps to in nearly all other rows",
    .explanation =
        "If `lo <= estimate <= hi` in 19 of 20 rows, and the bounds of one row do not fit the values of the "
        "others, the twentieth is reported. Lying between two bounds does not count as verified.",
    .remedy = "Regenerate the row; the value and its bounds seem to come from different runs.",
});

const BuiltinRule k_list_rule({
    .id = "pattern/list",
    .severity = Severity::warning,
    .summary = "A value is not the statistic of its row's list that it is in nearly all other rows",
    .explanation = "A column may be the length, sum, mean, median, extreme, deviation or geometric mean of a "
                   "list in its "
                   "row, whatever the two are called. If `score` is the median of `laps` in 19 of 20 rows, "
                   "the twentieth "
                   "is reported.",
    .remedy = "Recompute the value from the list, or restore the list that it was computed from.",
});

const BuiltinRule k_repeated_rule({
    .id = "pattern/repeated",
    .severity = Severity::warning,
    .summary = "A value differs from the one that it repeats from another table",
    .explanation = "A summary often repeats values from a table of results. If `summary[].ms` equals "
                   "`results[].median_ms` "
                   "of the row with the same `name` in 19 of 20 rows, the twentieth is reported.",
    .remedy = "Generate both tables from the same run.",
});

const BuiltinRule k_flag_rule({
    .id = "pattern/flag",
    .severity = Severity::warning,
    .summary = "A flag contradicts the comparison that it follows in all other rows",
    .explanation =
        "If `wins` is true exactly where `new_ms < old_ms` in 59 of 60 rows, and the sixtieth is no close "
        "call, that row is reported. The compared values may lie in a table that this one repeats.",
    .remedy = "Compute the flag from the values that the receipt records.",
});

const Rule& rule_of(const Identity& identity) {
  using enum Identity::Shape;
  if (identity.shape == formula) return k_formula_rule;
  if (identity.shape == flag) return k_flag_rule;
  if (identity.shape == bracket) return k_order_rule;
  return identity.shape == list ? k_list_rule : k_repeated_rule;
}

std::string explain_break(const Identity& identity, const Identity::Break& broken, Value stated) {
  const Table& table = identity.pool->table;
  const auto label = [&](const Column* column) {
    return column != nullptr ? clip(table.label(*column), 80) : "";
  };
  const std::string a = label(identity.a);
  const std::string formula = spell(identity, a, label(identity.b), label(identity.c));
  const std::string support = fmt::format("holds in {} of {} rows{}{}", identity.kept.size() + identity.near,
                                          identity.tested, identity.group.empty() ? "" : " ", identity.group);
  if (identity.shape == Identity::Shape::bracket) {
    return fmt::format("{} is {}, outside {} to {}; {} {}", a, stated.text(), broken.b.text(),
                       broken.c.text(), formula, support);
  }
  if (identity.shape == Identity::Shape::flag) {
    return fmt::format("{} is {}, but the values are {} and {}; {} = {} {}", a, show(stated), broken.b.text(),
                       broken.c.text(), a, formula, support);
  }
  if (identity.shape == Identity::Shape::join) {
    return fmt::format("{} is {}, but {} is {}; {} = {} of the row with the same key {}", a, stated.text(),
                       clip(broken.b.pointer(), 120), broken.b.text(), a, formula, support);
  }
  return fmt::format("{} is {}, but its row gives {}; {} = {} {}", a, stated.text(),
                     show_number(broken.computed), a, formula, support);
}

/// The claims that the stage before this one entered.
class DerivedClaims {
 public:
  explicit DerivedClaims(const Ledger& ledger) : ledger_(ledger) {
    const Rule* known = nullptr;
    for (auto claim = ledger.claims().rbegin(); claim != ledger.claims().rend(); ++claim) {
      if (claim->rule != known && family_of(claim->rule->id) != "derived") break;
      known = claim->rule;
      rules_.emplace_back(claim->node, known);
    }
    std::sort(rules_.begin(), rules_.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  }

  /// Null if the value has none.
  const Rule* rule_of(Value value) const {
    if (!ledger_.has_claim(value)) return nullptr;
    const auto found = std::partition_point(rules_.begin(), rules_.end(),
                                            [&](const auto& entry) { return entry.first < value.id(); });
    return found != rules_.end() && found->first == value.id() ? found->second : nullptr;
  }

 private:
  const Ledger& ledger_;
  std::vector<std::pair<NodeId, const Rule*>> rules_;
};

/// Reports each wrong value once, though it may break several identities or have been found by name.
class BreakReporter {
 public:
  explicit BreakReporter(Receipt& receipt) : receipt_(receipt), failed_(receipt) {
    for (const Ledger::Entry& finding : receipt.ledger.findings()) {
      const std::string_view family = family_of(finding.rule->id);
      if (finding.severity() == Severity::note ||
          (family != "derived" && family != "stats" && family != "count") ||
          !receipt.settings.enabled(finding.rule->id))
        continue;
      reported_.insert(finding.at.id());
      if (family != "derived") continue;
      for (const Value value : finding.detail.related) reported_.insert(value.id());
    }
  }

  void report(const Identity& identity, const Identity::Break& broken) {
    const Value stated = identity.pool->table.cell(*identity.a, broken.row);
    std::vector<Value> values{stated, broken.b};
    if (broken.c) values.push_back(broken.c);
    const auto known = [&](Value value) { return reported_.contains(value.id()); };
    if (std::any_of(values.begin(), values.end(), known) || failed_.hold(stated) ||
        !receipt_.settings.enabled(rule_of(identity).id))
      return;
    for (const Value value : values) reported_.insert(value.id());
    Detail detail{.message = explain_break(identity, broken, stated),
                  .stated = scalar_of(stated),
                  .computed = stated.is_boolean() ? Scalar(stated.is_false()) : Scalar(broken.computed),
                  .related = std::move(values)};
    if (identity.shape == Identity::Shape::bracket) {
      receipt_.ledger.report(k_order_rule, stated, std::move(detail));
    } else {
      receipt_.ledger.refuted(rule_of(identity), stated, std::move(detail));
    }
  }

  bool has_reported(Value value) const { return !reported_.empty() && reported_.contains(value.id()); }

 private:
  Receipt& receipt_;
  derived::FailedRows failed_;
  std::unordered_set<NodeId> reported_;
};

}  // namespace

void check(Receipt& receipt) {
  if (receipt.covered("pattern")) return;
  const auto least_rows = static_cast<std::size_t>(std::clamp(receipt.settings[k_pattern_rows], 4.0, 1e9));
  const std::vector<Pool> pools = find_pools(receipt, least_rows);
  if (pools.empty()) return;
  const auto is_open = [&](Value value) { return !receipt.ledger.is_settled(value); };
  const DerivedClaims by_name(receipt.ledger);
  const auto is_recomputed = [&](Value value) {
    return by_name.rule_of(value) != nullptr && !is_open(value);
  };
  Search search{receipt, least_rows, is_open, is_recomputed};
  find_identities(search, pools);
  if (search.found.empty()) return;
  BreakReporter reporter(receipt);
  for (const Identity& identity : search.found) {
    for (const Identity::Break& broken : identity.breaks) reporter.report(identity, broken);
  }
  for (const Identity& identity : search.found) {
    if (identity.shape == Identity::Shape::bracket) continue;
    for (const std::uint32_t row : identity.kept) {
      const Value value = identity.pool->table.cell(*identity.a, row);
      if (!is_open(value) || reporter.has_reported(value)) continue;
      // A claim that names could not bind is settled now, and must not be counted as open too.
      const Rule* open_rule = by_name.rule_of(value);
      receipt.ledger.verified(open_rule != nullptr ? *open_rule : rule_of(identity), value);
    }
  }
}

}  // namespace benchaudit::pattern
