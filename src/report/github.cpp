// Workflow commands, which GitHub Actions shows as annotations.
#include <algorithm>

#include "report/escape.h"
#include "report/formats.h"
#include "report/summary.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

/// Of each severity in one step; GitHub drops the rest without a word.
constexpr std::size_t k_most_annotations = 10;

std::string percent_encoded(std::string_view text, std::string_view special) {
  std::string encoded;
  for (const char c : printable(text)) {
    if (special.find(c) == std::string_view::npos) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

void write_annotation(const Report& report, const ReceiptReport& receipt, const Finding& finding,
                      Output& out) {
  const std::string& remedy = rule_of(report, finding).remedy;
  out.print("::{0} file={1},line={2},endLine={2},col={3},endColumn={4},title={5}::{6}{7}\n",
            finding.severity == Severity::note ? "notice" : to_string(finding.severity),
            percent_encoded(checkout_path(receipt), "%:,"), finding.line, finding.column,
            std::max(finding.end_column, finding.column), percent_encoded(finding.rule, "%:,"),
            percent_encoded(full_message(finding), "%"),
            remedy.empty() ? "" : "%0A" + percent_encoded(remedy, "%"));
}

}  // namespace

void write_github(const Report& report, Output& out) {
  const Summary summary = summarise(report);
  const std::vector<const ReceiptReport*> receipts = worst_first(report);
  for (const Severity severity : k_severities) {
    std::size_t written = 0;
    for (const ReceiptReport* receipt : receipts) {
      for (const Finding& finding : receipt->findings) {
        if (finding.severity == severity && ++written <= k_most_annotations)
          write_annotation(report, *receipt, finding, out);
      }
    }
  }
  for (const Severity severity : k_severities) {
    if (summary.of(severity) <= k_most_annotations) continue;
    out.print("{} not annotated, since GitHub shows {} in a step; the other formats list them.\n",
              counted(summary.of(severity) - k_most_annotations, fmt::format("more {}", to_string(severity))),
              k_most_annotations);
  }
  for (const WaiverUse& waiver : report.waivers) out << printable(waiver_phrase(waiver)) << "\n";
  for (const std::string& note : footnotes(report)) out << printable(note) << "\n";
  out.print("Claims: {}.\n{}\n", claims_phrase(summary.claims), headline(summary));
}

}  // namespace benchaudit::report
