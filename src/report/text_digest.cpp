// The text report of an archive. Its length does not grow with the archive's.
#include <algorithm>
#include <map>
#include <span>

#include "report/escape.h"
#include "report/summary.h"
#include "report/text_writer.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

constexpr std::size_t k_most_errors_in_full = 7;
/// The rules of one severity that are shown with places, and the places that they share.
constexpr std::size_t k_most_rules_shown = 7;
constexpr std::size_t k_most_places_shown = 18;
constexpr std::size_t k_most_places_of_warning = 4;
constexpr std::size_t k_most_rules_counted = 15;
constexpr std::size_t k_rules_counted_per_line = 3;
constexpr std::size_t k_most_runs_ranked = 10;
constexpr std::size_t k_longest_reason = 150;

struct Place {
  const ReceiptReport* receipt;
  const Finding* finding;
};

/// The findings of one rule and severity.
struct RuleGroup {
  std::string_view rule;
  std::size_t findings = 0;
  std::vector<Place> places;  ///< The largest finding of each receipt.
};

/// The most widespread rule first.
std::vector<RuleGroup> group_by_rule(const Report& report, Severity severity) {
  std::map<std::string_view, RuleGroup> by_rule;
  for (const ReceiptReport& receipt : report.receipts) {
    for (const Finding& finding : receipt.findings) {
      if (finding.severity != severity) continue;
      RuleGroup& group = by_rule[finding.rule];
      group.rule = finding.rule;
      ++group.findings;
      if (group.places.empty() || group.places.back().receipt != &receipt)
        group.places.push_back({&receipt, &finding});
      if (finding.count > group.places.back().finding->count) group.places.back().finding = &finding;
    }
  }
  std::vector<RuleGroup> groups;
  groups.reserve(by_rule.size());
  for (auto& [rule, group] : by_rule) groups.push_back(std::move(group));
  std::stable_sort(groups.begin(), groups.end(),
                   [](const RuleGroup& a, const RuleGroup& b) { return a.findings > b.findings; });
  return groups;
}

/// The places that stand for the most values. One message in many files is one cause, and is shown once.
std::vector<Place> worst_places(std::vector<Place> places, std::size_t most) {
  std::stable_sort(places.begin(), places.end(),
                   [](const Place& a, const Place& b) { return a.finding->count > b.finding->count; });
  std::set<std::string_view> messages;
  std::erase_if(places, [&](const Place& place) {
    return messages.size() == most || !messages.insert(place.finding->message).second;
  });
  return places;
}

void write_group(TextWriter& text, const RuleGroup& group, std::size_t most_places) {
  const Finding& first = *group.places.front().finding;
  const std::vector<Place> places = worst_places(group.places, most_places);
  if (group.findings > 1) {
    const std::string amount = fmt::format("{} in {}:", counted(group.findings, to_string(first.severity)),
                                           counted(group.places.size(), "receipt"));
    const std::string& summary = rule_of(text.report, first).summary;
    text.out.print("{} {}\n", text.paint(ansi::of(first.severity), amount),
                   text.paint(ansi::k_bold, printable(summary.empty() ? first.rule : summary)));
  }
  for (const Place& place : places) text.write_headline(*place.receipt, *place.finding);
  text.write_help(first);
  text.out << "\n";
}

void write_counts(TextWriter& text, std::string_view heading, std::span<const RuleGroup> groups) {
  if (groups.empty()) return;
  text.out << text.paint(ansi::k_bold, heading);
  for (std::size_t i = 0; i < std::min(groups.size(), k_most_rules_counted); ++i) {
    const bool ends_line = (i + 1) % k_rules_counted_per_line == 0 || i + 1 == groups.size();
    text.out.print("{}{:>6} {:<{}}", i % k_rules_counted_per_line == 0 ? "\n" : "", groups[i].findings,
                   printable(groups[i].rule), ends_line ? 0 : 34);
  }
  if (groups.size() > k_most_rules_counted)
    text.out.print(" and {}", counted(groups.size() - k_most_rules_counted, "more rule"));
  text.out << "\n\n";
}

void write_groups(TextWriter& text, Severity severity) {
  const std::vector<RuleGroup> groups = group_by_rule(text.report, severity);
  const std::size_t shown = std::min(groups.size(), k_most_rules_shown);
  const std::size_t most = severity == Severity::error ? k_most_places_shown : k_most_places_of_warning;
  for (std::size_t i = 0; i < shown; ++i)
    write_group(text, groups[i], std::min(most, k_most_places_shown / shown));
  write_counts(text, fmt::format("More {}s:", to_string(severity)), std::span(groups).subspan(shown));
}

void write_errors_in_full(TextWriter& text) {
  for (const ReceiptReport& receipt : text.report.receipts) {
    for (const Finding& finding : receipt.findings) {
      if (finding.severity != Severity::error) continue;
      text.write_finding(receipt, finding, true);
      text.out << "\n";
    }
  }
}

void write_ranked_runs(TextWriter& text) {
  const std::vector<RunReport> runs = runs_of(text.report);
  text.out << text.paint(ansi::k_bold, runs_phrase(runs)) << "\n";
  std::size_t shown = 0;
  for (const RunReport& run : runs) {
    if (run.reason == nullptr || ++shown > k_most_runs_ranked) break;
    text.out.print("  {} {} ({})\n",
                   text.paint(ansi::of(run.verdict, run.claims),
                              fmt::format("{:<11}", verdict_label(run.verdict, run.claims))),
                   printable(run.path), share_phrase(run.claims));
    text.out.print("{:14}{} {}\n", "",
                   printable_at_line_start(clip(valid_utf8(message_phrase(*run.reason)), k_longest_reason)),
                   text.paint(ansi::k_dim, "[" + printable(run.reason->rule) + "]"));
  }
  if (shown > 0) text.out << "\n";
}

}  // namespace

void write_digest(TextWriter& text) {
  const Summary summary = summarise(text.report);
  if (summary.of(Severity::error) <= k_most_errors_in_full) {
    write_errors_in_full(text);
  } else {
    write_groups(text, Severity::error);
  }
  write_groups(text, Severity::warning);
  write_counts(text, "Notes:", group_by_rule(text.report, Severity::note));
  write_ranked_runs(text);
  if (summary.findings != Summary().findings)
    text.out << "--full lists every finding, and --format html every run.\n";
}

}  // namespace benchaudit::report
