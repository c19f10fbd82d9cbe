#include "report/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/escape.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

constexpr std::size_t k_longest_value = 72;
constexpr std::size_t k_longest_pointer = 160;
constexpr std::size_t k_most_evidence = 3;
constexpr std::size_t k_most_lines_named = 6;

void add_to_summary(Summary& summary, const ReceiptReport& receipt) {
  ++summary.receipts;
  ++summary.verdicts[static_cast<std::size_t>(receipt.verdict)];
  summary.baselined += receipt.baselined;
  summary.waived += receipt.waived;
  add_claims(summary.claims, receipt.claims);
  for (const Finding& finding : receipt.findings)
    ++summary.findings[static_cast<std::size_t>(finding.severity)];
}

/// A non-finite number reads like the string that the JSON report turns it into.
std::string scalar_phrase(const Scalar& value, int digits) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* text = std::get_if<std::string>(&value)) return clip(valid_utf8(*text), k_longest_value);
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr) return {};
  if (std::isinf(*number)) return *number > 0 ? "Infinity" : "-Infinity";
  return show_number(*number, digits);
}

std::string pointer_phrase(std::string_view pointer) {
  return pointer.empty() ? "the whole receipt" : clip(valid_utf8(pointer), k_longest_pointer);
}

/// The evidence of the group's first finding, without the items of a list that is itself named.
std::vector<std::string_view> own_evidence(const Finding& finding) {
  std::vector<std::string_view> evidence;
  for (const std::string& pointer : finding.related) {
    if (!finding.others.empty() && pointer == finding.others.front().pointer) break;
    if (evidence.empty() || !is_within(pointer, evidence.back())) evidence.emplace_back(pointer);
  }
  return evidence;
}

/// "a, b, c and 4 more"
std::string first_few(const auto& items, std::size_t most, const auto& phrase_of) {
  std::string phrase;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i)
    phrase += (i == 0 ? "" : ", ") + phrase_of(items[i]);
  return items.size() > most ? fmt::format("{} and {} more", phrase, items.size() - most) : phrase;
}

}  // namespace

Summary summarise(const Report& report) {
  Summary summary;
  for (const ReceiptReport& receipt : report.receipts) add_to_summary(summary, receipt);
  return summary;
}

Summary summarise(const ReceiptReport& receipt) {
  Summary summary;
  add_to_summary(summary, receipt);
  return summary;
}

void add_claims(ClaimCounts& total, const ClaimCounts& more) {
  total.verified += more.verified;
  total.refuted += more.refuted;
  total.unverifiable += more.unverifiable;
}

std::string headline(const Summary& summary) {
  if (summary.receipts == 0) return "no receipt to audit";
  std::vector<std::string> verdicts;
  for (const Verdict verdict : k_verdicts) {
    if (summary.of(verdict) > 0)
      verdicts.push_back(fmt::format("{} {}", summary.of(verdict), to_string(verdict)));
  }
  return fmt::format("{} ({}): {}", counted(summary.receipts, "receipt"), join(verdicts, ", "),
                     findings_phrase(summary));
}

std::string findings_phrase(const Summary& summary) {
  std::vector<std::string> parts;
  for (const Severity severity : k_severities) {
    if (summary.of(severity) > 0) parts.push_back(counted(summary.of(severity), to_string(severity)));
  }
  if (parts.empty())
    parts.emplace_back(summary.baselined + summary.waived > 0 ? "no new findings" : "no findings");
  if (summary.baselined > 0) parts.push_back(fmt::format("{} in the baseline", summary.baselined));
  if (summary.waived > 0) parts.push_back(fmt::format("{} waived", summary.waived));
  return join(parts, ", ");
}

std::string claims_phrase(const ClaimCounts& claims) {
  return fmt::format("{} verified, {} refuted, {} unverifiable", claims.verified, claims.refuted,
                     claims.unverifiable);
}

std::string share_phrase(const ClaimCounts& claims) {
  const std::size_t all = claims.verified + claims.refuted + claims.unverifiable;
  return all == 0 ? "no claims" : fmt::format("{} of {} verified", claims.verified, all);
}

bool is_partial(Verdict verdict, const ClaimCounts& claims) {
  return verdict == Verdict::consistent && claims.verified < claims.unverifiable;
}

std::string_view verdict_label(Verdict verdict, const ClaimCounts& claims) {
  return is_partial(verdict, claims) ? "partly verified" : to_string(verdict);
}

std::string runs_phrase(const std::vector<RunReport>& runs) {
  std::size_t flagged = 0;
  std::map<std::pair<Verdict, std::string_view>, std::size_t> others;
  for (const RunReport& run : runs)
    ++(run.reason != nullptr ? flagged : others[{run.verdict, verdict_label(run.verdict, run.claims)}]);
  std::vector<std::string> parts;
  parts.reserve(others.size());
  for (const auto& [kind, count] : others) parts.push_back(fmt::format("{} {}", count, kind.second));
  if (flagged == 0) return fmt::format("{}: {}", counted(runs.size(), "run"), join(parts, ", "));
  return fmt::format("{}: {} a look{}{}", counted(runs.size(), "run"), counted(flagged, "needs", "need"),
                     parts.empty() ? "" : "; of the rest ", join(parts, ", "));
}

std::vector<std::string> footnotes(const Report& report) {
  std::vector<std::string> notes;
  if (report.skipped > 0) {
    notes.push_back(fmt::format("Skipped {}.", counted(report.skipped, "data file that is not a receipt",
                                                       "data files that are not receipts")));
  }
  if (!report.replay_hardware.empty())
    notes.push_back(fmt::format("Replayed on {}.", report.replay_hardware));
  if (report.shard) {
    notes.push_back(
        fmt::format("This is shard {}/{}; `benchaudit merge` joins the shards and compares their receipts.",
                    report.shard->index, report.shard->count));
  }
  return notes;
}

std::string_view waiver_status(const WaiverUse& waiver) {
  if (waiver.expired) return "expired";
  return waiver.findings > 0 ? "used" : "unused";
}

std::string waiver_phrase(const WaiverUse& waiver) {
  const std::string_view status = waiver_status(waiver);
  std::string phrase =
      fmt::format("{} of {}", status == "used" ? "waiver" : fmt::format("{} waiver", status), waiver.rule);
  if (!waiver.path.empty()) phrase += " in " + waiver.path;
  if (!waiver.pointer.empty()) phrase += " at " + waiver.pointer;
  if (!waiver.expires.empty()) phrase += " until " + waiver.expires;
  if (waiver.findings > 0) phrase += fmt::format(" ({})", counted(waiver.findings, "finding"));
  return phrase + ": " + waiver.reason;
}

std::string message_phrase(const Finding& finding) {
  const bool says_so = finding.others.empty() && contains(finding.message, std::to_string(finding.count));
  return finding.count > 1 && !says_so ? fmt::format("{} ({} in all)", finding.message, finding.count)
                                       : finding.message;
}

std::string values_phrase(const Finding& finding) {
  const bool look_alike = scalar_phrase(finding.stated, 9) == scalar_phrase(finding.computed, 9);
  const int digits = look_alike ? 17 : 9;
  std::vector<std::string> parts;
  if (finding.stated.index() != 0) parts.push_back("stated " + scalar_phrase(finding.stated, digits));
  if (finding.computed.index() != 0) parts.push_back("computed " + scalar_phrase(finding.computed, digits));
  return join(parts, ", ");
}

std::string evidence_phrase(const Finding& finding) {
  const std::vector<std::string_view> evidence = own_evidence(finding);
  if (finding.pointer.empty() && evidence.empty() && finding.others.empty()) return {};
  std::string phrase = "at " + pointer_phrase(finding.pointer);
  if (!evidence.empty()) phrase += ", with " + first_few(evidence, k_most_evidence, pointer_phrase);
  // In a minified receipt every member is on one line.
  if (!finding.others.empty() && finding.others.back().line == finding.line) {
    phrase += "; also at " + first_few(finding.others, k_most_evidence, [](const GroupMember& member) {
                return pointer_phrase(member.pointer);
              });
  } else if (!finding.others.empty()) {
    phrase += finding.others.size() == 1 ? "; also on line " : "; also on lines ";
    phrase += first_few(finding.others, k_most_lines_named,
                        [](const GroupMember& member) { return std::to_string(member.line); });
  }
  return phrase;
}

std::string full_message(const Finding& finding) {
  std::string message = message_phrase(finding);
  for (const std::string& part : {values_phrase(finding), evidence_phrase(finding)}) {
    if (!part.empty()) message += "; " + part;
  }
  return message;
}

const RuleInfo& rule_of(const Report& report, const Finding& finding) {
  static const RuleInfo undescribed;
  const auto found = std::partition_point(report.rules.begin(), report.rules.end(),
                                          [&](const RuleInfo& rule) { return rule.id < finding.rule; });
  return found != report.rules.end() && found->id == finding.rule ? *found : undescribed;
}

const std::string& checkout_path(const ReceiptReport& receipt) {
  // Whichever is higher up is taken for the top: the working directory or the audit root.
  const bool root_is_below = receipt.path.ends_with("/" + receipt.root_path) &&
                             !receipt.path.starts_with('/') && !receipt.path.starts_with("../");
  return root_is_below || receipt.root_path.empty() ? receipt.path : receipt.root_path;
}

std::vector<const ReceiptReport*> worst_first(const Report& report) {
  std::vector<const ReceiptReport*> order;
  order.reserve(report.receipts.size());
  for (const ReceiptReport& receipt : report.receipts) order.push_back(&receipt);
  std::stable_sort(order.begin(), order.end(),
                   [](const ReceiptReport* a, const ReceiptReport* b) { return a->verdict < b->verdict; });
  return order;
}

Excerpt split_excerpt(const Finding& finding) {
  std::string line = valid_utf8(finding.excerpt);
  std::replace(line.begin(), line.end(), '\t', ' ');
  const auto columns = [](int from, int to) { return static_cast<std::size_t>(std::max(0, to - from)); };
  std::string_view before = first_code_points(line, columns(finding.excerpt_column, finding.column));
  const std::string_view rest = std::string_view(line).substr(before.size());
  const std::string_view marked = first_code_points(rest, columns(finding.column, finding.end_column));
  while (before.starts_with(' ')) before.remove_prefix(1);
  return {(finding.excerpt_column > 1 ? "..." : "") + std::string(before), std::string(marked),
          std::string(rest.substr(marked.size()))};
}

}  // namespace benchaudit::report
