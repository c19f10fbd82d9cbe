#include "engine/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "checks/input/input.h"
#include "claims/run.h"
#include "engine/finding.h"
#include "util/text.h"

namespace benchaudit::engine {
namespace {

const BuiltinRule k_unchecked({
    .id = "input/unchecked",
    .severity = Severity::warning,
    .effect = Verdict::unchecked,
    .summary = "Nothing in the receipt could be verified",
    .explanation =
        R"(No value of the receipt could be recomputed from evidence. That is not a pass: a file that holds only `{"median_ms": 12}` would read the same if it were invented. It is a warning for a file that was named or changed, and once for an audit that verifies nothing at all; in a walk it is a note. Raw rows are evidence, and owe no claim.)",
    .remedy = "Record the raw samples beside each statistic, or describe the receipt in a rule pack.",
});

/// Beyond this many findings of one rule, the rest are reported as one.
constexpr std::size_t k_most_alike = 20;

using Entries = std::vector<Ledger::Entry>;

bool is_reported(const Settings& settings, const Rule& rule) {
  // An unreadable file must not pass because only some rules were selected.
  return settings.enabled(rule.id) ||
         (rule.effect == Verdict::unreadable &&
          std::none_of(settings.ignore.begin(), settings.ignore.end(),
                       [&](const std::string& s) { return selects(s, rule.id); }));
}

void tally_claims(const Receipt& receipt, ReceiptReport& report) {
  const Ledger& ledger = receipt.ledger;
  const auto claims = std::span(ledger.claims());
  // The claims on one value form a short chain, in which the strongest of each rule is kept.
  constexpr auto k_end = static_cast<std::uint32_t>(-1);
  std::vector<std::uint32_t> newest(receipt.document.node_count(), k_end);
  std::vector<std::pair<const Ledger::Claim*, std::uint32_t>> kept;
  kept.reserve(claims.size());
  const bool filtered = !receipt.settings.select.empty() || !receipt.settings.ignore.empty();
  for (const Ledger::Claim& claim : claims) {
    if (filtered && !receipt.settings.enabled(claim.rule->id)) continue;
    std::uint32_t twin = newest[claim.node];
    while (twin != k_end && kept[twin].first->rule->id != claim.rule->id) twin = kept[twin].second;
    if (twin == k_end) {
      kept.emplace_back(&claim, newest[claim.node]);
      newest[claim.node] = static_cast<std::uint32_t>(kept.size() - 1);
    } else if (claim.status == ClaimStatus::refuted ||
               (claim.status == ClaimStatus::verified &&
                kept[twin].first->status == ClaimStatus::unverifiable)) {
      kept[twin].first = &claim;
    }
  }
  for (const auto& [claim, previous] : kept) {
    ++(claim->status == ClaimStatus::verified  ? report.claims.verified
       : claim->status == ClaimStatus::refuted ? report.claims.refuted
                                               : report.claims.unverifiable);
  }
  if (!receipt.settings.keep_claims) return;
  const auto offset = [&](const auto& link) { return receipt.document.value(link.first->node).offset(); };
  std::stable_sort(kept.begin(), kept.end(),
                   [&](const auto& a, const auto& b) { return offset(a) < offset(b); });
  for (const auto& [claim, previous] : kept) {
    report.checks.push_back({std::string(claim->rule->id), receipt.document.value(claim->node).pointer(),
                             claim->status, std::string(ledger.reason(*claim))});
  }
}

struct EntryGroup {
  Ledger::Entry first;
  Entries others;
};

void absorb(EntryGroup& group, Ledger::Entry member) {
  Detail& detail = group.first.detail;
  detail.count += member.detail.count;
  detail.related.push_back(member.at);
  detail.related.insert(detail.related.end(), member.detail.related.begin(), member.detail.related.end());
  group.others.push_back(std::move(member));
}

/// `entries` are in source order, and so is the result.
std::vector<EntryGroup> group_by_cause(Entries entries) {
  std::vector<EntryGroup> groups;
  std::map<std::tuple<std::string_view, Severity, std::string>, std::size_t> by_cause;
  std::map<std::pair<std::string_view, Severity>, std::pair<std::size_t, std::size_t>> count_and_last;
  for (Ledger::Entry& entry : entries) {
    const auto cause = std::tuple(entry.rule->id, entry.severity(), entry.detail.cause);
    auto& [count, last] = count_and_last[{entry.rule->id, entry.severity()}];
    if (count > 0 && groups[last].first.at == entry.at &&
        groups[last].first.detail.message == entry.detail.message)
      continue;
    if (const auto found = by_cause.find(cause); found != by_cause.end()) {
      absorb(groups[found->second], std::move(entry));
    } else if (count == k_most_alike) {
      absorb(groups[last], std::move(entry));
    } else {
      ++count;
      last = groups.size();
      if (!entry.detail.cause.empty()) by_cause.emplace(cause, last);
      groups.push_back({std::move(entry)});
    }
  }
  return groups;
}

void report_unchecked(Receipt& receipt, std::size_t open_claims) {
  // What the receipt lost says more than that nothing is left to verify.
  if (!receipt.facts.failures.empty() || input::is_bare_header(receipt.document)) return;
  // A value that draws a warning because it does not fit its evidence has been checked.
  const auto was_recomputed = [](const auto& finding) {
    return !std::holds_alternative<std::monostate>(finding.detail.computed) &&
           finding.detail.severity == Severity::warning;
  };
  if (std::ranges::any_of(receipt.ledger.findings(), was_recomputed)) return;
  const bool is_raw = open_claims == 0 && receipt.root().is_array();
  receipt.ledger.report(
      k_unchecked, receipt.root(),
      {.message = is_raw ? "nothing was verified: these are raw rows, which state no claim"
                  : open_claims == 0
                      ? "nothing was verified: no value here has evidence to be checked against"
                      : fmt::format("nothing was verified: {} no evidence here",
                                    counted(open_claims, "claim has", "claims have")),
       .severity = is_raw ? Severity::note : Severity::warning});
}

void place_in_run(const Receipt& receipt, ReceiptReport& report) {
  report.run = receipt.source.display(run_of(receipt.source, receipt.path).path);
  RunContext context = context_of(receipt);
  report.date = std::move(context.date);
  report.commit = std::move(context.commit);
  report.machine = std::move(context.machine);
}

}  // namespace

std::optional<Severity> configured_severity(const Settings& settings, std::string_view rule_id,
                                            Severity natural) {
  if (!settings.enabled(rule_id)) return std::nullopt;
  for (const auto& [selector, severity] : settings.severities) {
    if (selector == rule_id) return severity;
    if (selects(selector, rule_id)) natural = severity;
  }
  return natural;
}

Verdict verdict_of(const Rule& rule, Severity severity) {
  if (rule.effect == Verdict::unreadable) return Verdict::unreadable;
  if (severity == Severity::error) return Verdict::refuted;
  return severity == Severity::warning ? rule.effect : Verdict::consistent;
}

ReceiptReport conclude(Receipt& receipt) {
  ReceiptReport report{.path = receipt.source.display(receipt.path),
                       .root_path = receipt.path,
                       .format = std::string(receipt.document.format()),
                       .verdict = Verdict::consistent,
                       .packs = receipt.facts.packs,
                       .failures = receipt.facts.failures};
  for (const Value limitation : receipt.facts.limitations) report.limitations.emplace_back(limitation.text());
  report.limitations.insert(report.limitations.end(), receipt.facts.limitations_beside.begin(),
                            receipt.facts.limitations_beside.end());
  place_in_run(receipt, report);
  tally_claims(receipt, report);
  if (report.claims.verified == 0) report.verdict = Verdict::unchecked;
  // Disclosing a failure softens its finding, but the run stays incomplete.
  if (!receipt.facts.failures.empty()) report.verdict = Verdict::incomplete;
  if (report.claims.verified == 0 && report.claims.refuted == 0 && receipt.root())
    report_unchecked(receipt, report.claims.unverifiable);

  Entries entries = receipt.ledger.findings();
  std::erase_if(entries,
                [&](const Ledger::Entry& entry) { return !is_reported(receipt.settings, *entry.rule); });
  std::stable_sort(entries.begin(), entries.end(),
                   [](const auto& a, const auto& b) { return offset_of(a) < offset_of(b); });
  for (const auto& [entry, others] : group_by_cause(std::move(entries))) {
    // The verdict says what was found. A configured severity only decides what fails the run.
    report.verdict = std::min(report.verdict, verdict_of(*entry.rule, entry.severity()));
    Finding finding = make_finding(receipt.document, entry, others);
    finding.severity =
        configured_severity(receipt.settings, entry.rule->id, entry.severity()).value_or(entry.severity());
    report.findings.push_back(std::move(finding));
  }
  std::stable_sort(report.findings.begin(), report.findings.end(),
                   [](const Finding& a, const Finding& b) { return a.severity > b.severity; });
  return report;
}

}  // namespace benchaudit::engine
