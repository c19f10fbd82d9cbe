#include "packs/declarations.h"

#include <algorithm>

#include "packs/helpers.h"

namespace benchaudit::packs {
namespace {

const BuiltinRule k_harness_failure({
    .id = "failure/harness",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "The harness recorded a failed, skipped or empty run",
    .explanation =
        "A rule pack knows how this kind of receipt marks a case that gave no sound result, such as "
        "`\"error_occurred\": true` in Google Benchmark or a non-zero entry in hyperfine's `exit_codes`. The "
        "receipt is honest about it, so it is incomplete and not refuted.",
    .remedy = "Repair the case and run it again, or say in the results that it is missing.",
});

constexpr std::size_t k_bytes_per_fact = 1024;

void declare_commits(const std::vector<Selector>& selectors, Value root, std::vector<Value>& commits) {
  for (const Selector& selector : selectors) select(selector, root, commits);
  std::erase_if(commits, [](Value commit) { return commit.text().empty(); });
}

std::vector<Value> samples_of(Session& session, const SeriesDeclaration& declared, Value item) {
  std::vector<Value> values;
  if (declared.samples && !declared.rows) select(*declared.samples, item, values);
  if (declared.samples && declared.rows && session.run(declared.rows) == Session::Outcome::value &&
      (lua_istable(session.lua, -1) || session.node_at(-1))) {
    each_item(session.lua, -1, [&] {
      select(*declared.samples, session.node_at(-1), values);
      return false;
    });
  }
  if (values.size() == 1 && values.front().is_array())
    values = select({.steps = {{.wildcard = true}}}, values.front());
  std::erase_if(values,
                [&](Value value) { return !value.is_number() || value.document() != item.document(); });
  return values;
}

/// The innermost value that holds both.
Value common_container(Value first, Value last) {
  for (Value outer = first.parent(); outer; outer = outer.parent()) {
    for (Value other = last.parent(); other; other = other.parent()) {
      if (other == outer) return outer;
    }
  }
  return {};
}

void declare_series(Session& session, const SeriesDeclaration& declared, Value item) {
  Facts& facts = session.receipt.facts;
  const auto number = [&](const std::optional<Selector>& selector) {
    const Value value = selector ? select_first(*selector, item) : Value();
    return value.is_number() ? value : Value();
  };
  Summary summary{.owner = item,
                  .mean = number(declared.mean),
                  .median = number(declared.median),
                  .minimum = number(declared.minimum),
                  .maximum = number(declared.maximum),
                  .deviation = number(declared.deviation),
                  .low = number(declared.low),
                  .high = number(declared.high),
                  .count = number(declared.count),
                  .unit = session.receipt.name("value " + session.text(declared.unit)).unit};
  const std::string label = session.text(declared.label);
  if (!label.empty()) facts.labels.emplace(item.id(), label);
  summary.is_time = summary.unit.dimension == Dimension::time;
  std::vector<Value> values = samples_of(session, declared, item);
  session.sandbox.charge(k_bytes_per_fact + values.size() * sizeof(Value));
  if (!values.empty()) {
    summary.series = facts.series.size();
    const Value container = common_container(values.front(), values.back());
    facts.series.push_back({container, std::move(values), summary.unit, summary.is_time});
    if (!label.empty() && container.document() == item.document())
      facts.labels.emplace(container.id(), label);
  }
  if (summary.mean || summary.median || summary.minimum || summary.maximum)
    facts.summaries.push_back(summary);
}

void declare_failure(Session& session, const FailureDeclaration& declared, Value item, Value field) {
  Receipt& receipt = session.receipt;
  session.sandbox.charge(k_bytes_per_fact);
  std::string message = session.text(declared.message, "a case failed");
  if (item != receipt.root()) receipt.facts.failed_rows.push_back(item);
  receipt.facts.failures.push_back(message);
  receipt.ledger.report(declared.rule != nullptr ? *declared.rule : k_harness_failure, field,
                        {.message = message, .severity = Severity::warning, .cause = message});
}

}  // namespace

void each_subject(Session& session, const Scope& scope, FunctionRef<void(Value, Value)> visit) {
  session.line = scope.line;
  session.sandbox.check_limits();
  std::vector<Value> fields;
  for (const Value item : select(scope.each, session.receipt.root())) {
    fields.clear();
    if (scope.fields.empty()) fields.push_back(item);
    for (const Selector& selector : scope.fields) {
      session.sandbox.tick();
      select(selector, item, fields);
    }
    for (const Value field : fields) {
      session.focus(item, field);
      if (session.allows(scope.when)) visit(item, field);
    }
  }
}

void declare_facts(Session& session) {
  Facts& facts = session.receipt.facts;
  declare_commits(session.pack.own_commits, session.receipt.root(), facts.own_commits);
  declare_commits(session.pack.foreign_commits, session.receipt.root(), facts.foreign_commits);
  for (const SeriesDeclaration& series : session.pack.series)
    each_subject(session, series, [&](Value item, Value) { declare_series(session, series, item); });
  for (const FailureDeclaration& failure : session.pack.failures)
    each_subject(session, failure,
                 [&](Value item, Value field) { declare_failure(session, failure, item, field); });
}

}  // namespace benchaudit::packs
