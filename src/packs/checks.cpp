#include "packs/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "packs/comparison.h"
#include "packs/helpers.h"
#include "packs/keys.h"
#include "packs/row_key.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

const BuiltinRule k_evidence_not_kept({
    .id = "input/evidence-not-kept",
    .severity = Severity::note,
    .summary = "The harness did not record the evidence for its statistics",
    .explanation =
        "A rule pack knows how to recompute these values, but the samples are not in the file, as after "
        "`pytest --benchmark-save` without `--benchmark-save-data`. The values are unverifiable.",
    .remedy = "Run the benchmark with the option that the message names.",
});

/// Past this many findings of one check, the rest are entered without their evidence.
constexpr std::size_t k_most_detailed = 200;
constexpr std::size_t k_bytes_per_finding = 512;
constexpr std::size_t k_longest_formula = 60;
constexpr std::size_t k_most_operands = 4;

std::string name_of(Value value) {
  if (!value.parent()) return "the receipt";
  if (!value.parent().is_array()) return fmt::format("`{}`", clip(value.key(), 80));
  return fmt::format("`{}[{}]`", clip(value.parent().key(), 80), value.index());
}

std::string show_scalar(const Scalar& scalar) {
  if (const auto* number = std::get_if<double>(&scalar)) return show_number(*number);
  if (const auto* flag = std::get_if<bool>(&scalar)) return *flag ? "true" : "false";
  return std::holds_alternative<std::string>(scalar) ? std::get<std::string>(scalar) : "null";
}

class CheckRunner {
 public:
  CheckRunner(Session& session, const Check& check)
      : session_(session), ledger_(session.receipt.ledger), check_(check) {}

  void run(Value item) {
    session_.line = check_.line;
    if (check_.fields.empty()) run(item, item);
    for (const Selector& selector : check_.fields) {
      fields_.clear();
      select(selector, item, fields_);
      for (const Value field : fields_) run(item, field);
      if (fields_.empty() && !check_.optional && !check_.forbids) note_absent(item, selector);
    }
  }

 private:
  void run(Value item, Value field) {
    session_.focus(item, field);
    if (!session_.allows(check_.when)) return;
    if (check_.equals) {
      if (compare(field, Relation::equal, check_.equals)) ledger_.verified(*check_.rule, field);
    } else if (check_.at_least || check_.at_most) {
      if (compare(field, Relation::at_least, check_.at_least) &&
          compare(field, Relation::at_most, check_.at_most))
        ledger_.verified(*check_.rule, field);
    } else if (check_.holds) {
      test_holds(field);
    } else if (check_.forbids) {
      test_forbids(field);
    } else if (check_.repeats) {
      test_repeats(field);
    } else if (check_.unverifiable) {
      ledger_.unverifiable(*check_.rule, field,
                           session_.text(check_.unverifiable, "the evidence is not here"));
    } else {
      test_required(field);
      test_ordered(field);
      if (!check_.unique.empty()) test_unique(field);
    }
  }

  void note_absent(Value item, const Selector& selector) {
    session_.focus(item, {});
    if (session_.allows(check_.when))
      ledger_.unverifiable(*check_.rule, item, fmt::format("`{}` is missing", selector.text));
  }

  void leave_open(Value claim) {
    const Trace& trace = session_.trace;
    const std::string_view reason = trace.missing.empty() ? "the pack's expression failed"
                                    : trace.explained || check_.reason.empty()
                                        ? std::string_view(trace.missing)
                                        : check_.reason;
    ledger_.unverifiable(*check_.rule, claim, reason);
    if (reason == check_.reason && session_.explained.insert(check_.reason).second)
      ledger_.report(
          k_evidence_not_kept, claim,
          {.message = fmt::format("{} and values like it are unverifiable: {}", name_of(claim), reason)});
  }

  /// The expression if it reads as a formula; empty if it is a piece of program.
  std::string written(Expression expression) const {
    std::string text;
    for (const char c : trim(session_.pack.code[expression.index].written)) {
      if (!is_space(c) || !text.ends_with(' ')) text += is_space(c) ? ' ' : c;
    }
    const bool is_program =
        text.size() > k_longest_formula || contains(text, "function") || contains(text, "return");
    return is_program ? "" : text;
  }

  Detail detail(const std::string& fallback_message) {
    session_.sandbox.charge(k_bytes_per_finding);
    Detail detail{.severity = check_.severity};
    if (++findings_ <= k_most_detailed) detail.related = session_.evidence();
    detail.message = session_.text(check_.message, fallback_message);
    return detail;
  }

  /// Enters the claim unless the relation holds.
  bool compare(Value stated, Relation relation, Expression expression) {
    if (!expression) return true;
    Judgement judgement = judge(session_, check_, stated, relation, expression);
    if (judgement.status == Judgement::agrees) return true;
    if (judgement.status != Judgement::differs) {
      leave_open(stated);
      return false;
    }
    const std::string formula = written(expression);
    const std::string result = show_scalar(judgement.computed);
    const bool constant = formula == result || parse_number(formula) || formula == "'" + result + "'";
    const char* bound = relation == Relation::equal     ? ""
                        : relation == Relation::at_most ? "at most "
                                                        : "at least ";
    const std::string expected =
        constant          ? fmt::format("must be {}{}", bound, result)
        : formula.empty() ? fmt::format("its evidence gives {}{}{}", bound, result, operands(stated))
        : relation == Relation::equal ? fmt::format("`{}` gives {}", formula, result)
                                      : fmt::format("must be {}`{}`, which is {}", bound, formula, result);
    // Two lists are shown by their sizes, which may be equal.
    Detail finding = detail(show(stated) == result
                                ? fmt::format("{} differs from {}", name_of(stated),
                                              formula.empty() ? "its evidence" : "`" + formula + "`")
                                : fmt::format("{} is {}, but {}", name_of(stated), show(stated), expected));
    finding.stated = scalar_of(stated);
    finding.computed = std::move(judgement.computed);
    ledger_.refuted(*check_.rule, stated, std::move(finding));
    return false;
  }

  /// The first few values that an expression read, other than `named`, each kind of them once.
  std::string operands(Value named = {}) const {
    std::vector<std::string> parts;
    std::vector<KeyId> keys;
    for (const Value value : session_.evidence()) {
      const Value keyed = value.parent().is_array() ? value.parent() : value;
      if (value == named || value.is_object() || std::ranges::count(keys, keyed.key_id()) > 0) continue;
      keys.push_back(keyed.key_id());
      parts.push_back(keyed.is_container() ? fmt::format("the list {}", clip(keyed.pointer(), 80))
                                           : fmt::format("{} is {}", name_of(value), show(value)));
      if (parts.size() == k_most_operands) break;
    }
    return parts.empty() ? "" : ": " + join(parts, ", ");
  }

  /// A condition that is too long to read is known by its rule's summary.
  std::string broken_condition(Expression expression, std::string_view verb) const {
    const std::string formula = written(expression);
    std::string what =
        formula.empty() ? std::string(check_.rule->summary) : fmt::format("`{}` {}", formula, verb);
    if (what.empty()) what = "the pack's condition " + std::string(verb);
    if (what.size() > 1 && what[1] == to_lower(what[1])) what[0] = to_lower(what[0]);
    return what + operands();
  }

  void test_holds(Value claim) {
    if (session_.run(check_.holds) != Session::Outcome::value) return leave_open(claim);
    if (lua_toboolean(session_.lua, -1) != 0) return ledger_.verified(*check_.rule, claim);
    Detail finding = detail(broken_condition(check_.holds, "does not hold"));
    if (!claim.is_container()) finding.stated = scalar_of(claim);
    ledger_.refuted(*check_.rule, claim, std::move(finding));
  }

  void test_forbids(Value at) {
    if (!session_.allows(check_.forbids)) return;
    ledger_.report(*check_.rule, at, detail(broken_condition(check_.forbids, "must not hold")));
  }

  void test_repeats(Value copy) {
    if (session_.run(check_.repeats) != Session::Outcome::value) return leave_open(copy);
    const Value original = session_.node_at(-1);
    if (!original.is_object()) {
      return session_.report_failure(
          place_error(session_.pack, "`repeats` must give an object of a receipt", check_.line));
    }
    for (const Value stated : copy) {
      // A copy usually keeps the order of the keys.
      const Value opposite = original.at(stated.index());
      const Value source =
          opposite && opposite.key() == stated.key() ? opposite : member_named(original, stated.key());
      if (!source) continue;
      if (repeats(session_.receipt, stated, source)) {
        ledger_.verified(*check_.rule, stated);
        continue;
      }
      Detail finding = detail(fmt::format("{} is {}, but the row that it repeats has {}", name_of(stated),
                                          show(stated), show(source)));
      finding.related.insert(finding.related.begin(), source);
      finding.stated = scalar_of(stated);
      finding.computed = scalar_of(source);
      ledger_.refuted(*check_.rule, stated, std::move(finding));
    }
  }

  void test_required(Value item) {
    for (const Selector& selector : check_.required) {
      if (select_first(selector, item)) continue;
      Detail finding = detail(fmt::format("{} lacks the required field `{}`", name_of(item), selector.text));
      finding.cause = selector.text;
      ledger_.report(*check_.rule, item, std::move(finding));
    }
  }

  void test_ordered(Value item) {
    std::vector<Value>& values = ordered_;
    values.clear();
    for (const Selector& selector : check_.ordered) select(selector, item, values);
    std::erase_if(values, [](Value value) { return !std::isfinite(value.number()); });
    for (std::size_t i = 1; i < values.size(); ++i) {
      const Value low = values[i - 1];
      const Value high = values[i];
      if (low.number() <= high.number() ||
          may_be_at_most(session_.receipt.interval(low), session_.receipt.interval(high)))
        continue;
      session_.record(high);
      ledger_.report(*check_.rule, low,
                     detail(fmt::format("{} is {}, which is above {} at {}", name_of(low), show(low),
                                        name_of(high), show(high))));
    }
  }

  /// Items are compared with the others of the same list.
  void test_unique(Value item) {
    RowKey key{{.kind = Kind::number, .number = static_cast<double>(item.parent().id())}};
    key.reserve(check_.unique.size() + 1);
    for (const Selector& selector : check_.unique) key.push_back(KeyPart::of(select_first(selector, item)));
    const auto [first, is_new] = seen_.try_emplace(std::move(key), item);
    if (is_new) return;
    std::vector<std::string> parts;
    for (const Selector& selector : check_.unique) {
      const Value part = select_first(selector, item);
      if (!part) continue;
      session_.record(part);
      session_.record(select_first(selector, first->second));
      parts.push_back(fmt::format("{} {}", selector.text, show(part)));
    }
    session_.record(first->second);
    ledger_.report(
        *check_.rule, item,
        detail(fmt::format("{} repeats {}: {}", name_of(item), name_of(first->second), join(parts, ", "))));
  }

  Session& session_;
  Ledger& ledger_;
  const Check& check_;
  std::vector<Value> fields_, ordered_;  ///< Kept between items, to save allocations.
  std::unordered_map<RowKey, Value, RowKeyHash> seen_;
  std::size_t findings_ = 0;
};

}  // namespace

void run_checks(Session& session) {
  // Checks with the same `each` run item by item, so that they share its selection and the results of `let`.
  std::vector<std::pair<const Selector*, std::vector<CheckRunner>>> groups;
  std::map<std::string_view, std::size_t> positions;
  for (const Check& check : session.pack.checks) {
    const auto [position, is_new] = positions.try_emplace(check.each.text, groups.size());
    if (is_new) groups.emplace_back(&check.each, std::vector<CheckRunner>());
    groups[position->second].second.emplace_back(session, check);
  }
  const Ledger& ledger = session.receipt.ledger;
  for (auto& [each, runners] : groups) {
    session.sandbox.check_limits();
    for (const Value item : select(*each, session.receipt.root())) {
      const std::size_t before = ledger.claims().size();
      for (CheckRunner& runner : runners) runner.run(item);
      session.sandbox.charge((ledger.claims().size() - before) * sizeof(Ledger::Claim));
    }
  }
}

}  // namespace benchaudit::packs
