// Holds the stated limitations against the findings of the other rules.
#include "checks/limitation/limitation.h"

#include <fmt/core.h>

#include <algorithm>

#include "checks/limitation/stated.h"
#include "claims/cases.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::limitation {
namespace {

const BuiltinRule k_undisclosed({
    .id = "limitation/undisclosed",
    .severity = Severity::note,
    .summary = "A weakness of the run is not among its limitations",
    .explanation = "When a limitation discloses a weakness, such as noise, a shared host, few samples or "
                   "failures, the warning "
                   "about it becomes a note that quotes the sentence. This note lists a sentence for each "
                   "weakness that is not "
                   "disclosed. A denial, as in `\"limitations\": [\"No noise was seen.\"]`, discloses "
                   "nothing, and no sentence "
                   "lowers an error.",
    .remedy = "Remove the weakness, or add the sentence to the receipt's `limitations`.",
});

constexpr std::size_t k_longest_quote = 240;

bool is_ignored(const Settings& settings, const Rule& rule) {
  return !settings.enabled(rule.id) &&
         std::any_of(settings.ignore.begin(), settings.ignore.end(),
                     [&](const std::string& selector) { return selects(selector, rule.id); });
}

/// The statements that disclose the weakness, the most telling first.
std::vector<const Statement*> disclosures(const std::vector<Statement>& statements,
                                          const std::string& weakness) {
  std::vector<const Statement*> found;
  for (const std::string& phrase : phrases(weakness + ".phrases")) {
    for (const Statement& statement : statements) {
      if (!statement.sentence.affirms(phrase)) continue;
      found.push_back(&statement);
      if (!statement.scope) return found;
    }
  }
  return found;
}

/// A remark in one row does not excuse the others.
bool covers(const Statement& statement, const Ledger::Entry& entry) {
  const auto in_scope = [&](Value value) { return lies_within(value, statement.scope); };
  const auto& related = entry.detail.related;
  return !statement.scope || (in_scope(entry.at) && (entry.detail.count == 1 ||
                                                     std::all_of(related.begin(), related.end(), in_scope)));
}

void soften(Ledger::Entry& entry, const Statement& statement) {
  entry.detail.severity = Severity::note;
  entry.detail.message +=
      fmt::format("; disclosed: \"{}\"", clip(statement.sentence.text(), k_longest_quote));
  if (statement.source) entry.detail.related.push_back(statement.source);
}

/// Softens the warnings about one weakness that are disclosed, and returns the places of the others.
std::vector<Value> hold_against_findings(Receipt& receipt, const std::vector<Statement>& statements,
                                         const std::string& weakness) {
  const auto rules = phrases(weakness + ".rules");
  std::optional<std::vector<const Statement*>> disclosing;
  std::vector<Value> undisclosed;
  for (Ledger::Entry& entry : receipt.ledger.findings()) {
    if (entry.severity() != Severity::warning ||
        std::find(rules.begin(), rules.end(), entry.rule->id) == rules.end())
      continue;
    if (!disclosing) disclosing = disclosures(statements, weakness);
    const auto found = std::find_if(disclosing->begin(), disclosing->end(),
                                    [&](const Statement* statement) { return covers(*statement, entry); });
    if (found != disclosing->end()) {
      soften(entry, **found);
    } else if (!is_ignored(receipt.settings, *entry.rule)) {
      undisclosed.push_back(entry.at);
    }
  }
  return undisclosed;
}

}  // namespace

void check(Receipt& receipt) {
  const std::vector<Statement> statements = read_statements(receipt);
  soften_withdrawn(receipt);
  const auto& findings = receipt.ledger.findings();
  if (std::none_of(findings.begin(), findings.end(),
                   [](const Ledger::Entry& entry) { return entry.severity() == Severity::warning; }))
    return;
  std::vector<std::string> suggestions;
  std::vector<Value> places;
  for (const std::string& name : phrases("weakness.all")) {
    const std::string weakness = "weakness." + name;
    const std::vector<Value> undisclosed = hold_against_findings(receipt, statements, weakness);
    if (undisclosed.empty()) continue;
    suggestions.push_back('"' + phrases(weakness + ".suggestion")[0] + '"');
    places.insert(places.end(), undisclosed.begin(), undisclosed.end());
  }
  if (suggestions.empty()) return;
  receipt.ledger.report(k_undisclosed,
                        receipt.facts.limitations.empty() ? receipt.root() : receipt.facts.limitations[0],
                        {.message = fmt::format("{} not disclosed; add to the limitations: {}",
                                                counted(suggestions.size(), "weakness is", "weaknesses are"),
                                                join(suggestions, " ")),
                         .related = std::move(places)});
}

}  // namespace benchaudit::limitation
