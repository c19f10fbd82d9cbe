// GitHub's Markdown, for a job summary or a comment.
#include <set>

#include "report/changes.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/summary.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

/// A job summary above 1 MiB is not shown at all. Each of the three lists stops at a share of that.
constexpr std::size_t k_markdown_list_bytes = 250'000;
constexpr std::size_t k_most_markdown_items = 300;
constexpr std::size_t k_longest_markdown_text = 600;

class CappedList {
 public:
  explicit CappedList(Output& out) : out_(out) {}

  void add(const auto& make_item) {
    if (++items_ > k_most_markdown_items || bytes_ > k_markdown_list_bytes) {
      ++left_out_;
      return;
    }
    const std::string item = make_item();
    bytes_ += item.size();
    out_ << item;
  }

  void close(std::string_view noun) {
    if (left_out_ == 0) return;
    out_.print("\nAnd {}; the HTML and JSON reports list all.\n",
               counted(left_out_, fmt::format("more {}", noun)));
  }

 private:
  Output& out_;
  std::size_t items_ = 0;
  std::size_t bytes_ = 0;
  std::size_t left_out_ = 0;
};

std::string markdown_phrase(std::string_view text) {
  return markdown_text(clip(valid_utf8(text), k_longest_markdown_text));
}

/// What stands between backticks is set as code.
std::string markdown_prose(std::string_view text) {
  const std::string clipped = clip(valid_utf8(text), k_longest_markdown_text);
  return with_code_spans(clipped, markdown_text, [](std::string_view code) {
    // Between backticks nothing can be escaped, yet a bar would still end a table's cell.
    const bool is_plain = code.find_first_of("|<\\") == std::string_view::npos;
    return is_plain ? "`" + printable(code) + "`" : "<code>" + markdown_text(code) + "</code>";
  });
}

void write_markdown_runs(const std::vector<RunReport>& runs, Output& out) {
  out.print("\n{}.\n", runs_phrase(runs));
  if (runs.front().reason == nullptr) return;
  out << "\n| Run | Verdict | Claims | Reason |\n|---|---|---|---|\n";
  CappedList rows(out);
  for (const RunReport& run : runs) {
    if (run.reason == nullptr) break;
    rows.add([&] {
      return fmt::format("| {} | {} | {} | {} |\n", markdown_phrase(run.path),
                         verdict_label(run.verdict, run.claims), share_phrase(run.claims),
                         markdown_prose(message_phrase(*run.reason)));
    });
  }
  rows.close("run");
}

void write_markdown_receipts(const std::vector<const ReceiptReport*>& receipts, Output& out) {
  out << "\n| Receipt | Verdict | Verified | Refuted | Unverifiable | Findings "
         "|\n|---|---|--:|--:|--:|---|\n";
  for (const ReceiptReport* receipt : receipts) {
    out.print("| {0} | {1}{2}{1} | {3} | {4} | {5} | {6} |\n", markdown_phrase(receipt->path),
              receipt->verdict <= Verdict::refuted ? "**" : "",
              verdict_label(receipt->verdict, receipt->claims), receipt->claims.verified,
              receipt->claims.refuted, receipt->claims.unverifiable, findings_phrase(summarise(*receipt)));
  }
}

std::string markdown_finding(const ReceiptReport& receipt, const Finding& finding, std::string_view remedy) {
  std::string item = fmt::format("- **{}** {} in {}:{}:{}: {}\n", to_string(finding.severity),
                                 markdown_phrase(finding.rule), markdown_phrase(receipt.path), finding.line,
                                 finding.column, markdown_prose(full_message(finding)));
  if (!remedy.empty()) item += fmt::format("  - Help: {}\n", markdown_prose(remedy));
  return item;
}

void write_markdown_findings(const Report& report, const std::vector<const ReceiptReport*>& receipts,
                             Output& out) {
  out << "\n### Findings\n\n";
  CappedList items(out);
  std::set<std::string_view> remedied;
  for (const Severity severity : k_severities) {
    for (const ReceiptReport* receipt : receipts) {
      for (const Finding& finding : receipt->findings) {
        if (finding.severity != severity) continue;
        items.add([&] {
          const bool first = remedied.insert(finding.rule).second;
          return markdown_finding(*receipt, finding, first ? rule_of(report, finding).remedy : "");
        });
      }
    }
  }
  items.close("finding");
}

}  // namespace

void write_markdown(const Report& report, Output& out) {
  const Summary summary = summarise(report);
  out.print("## benchaudit\n\n**{}**\n", headline(summary));
  write_markdown_changes(report, out);
  out.print("\nClaims: {}.\n", claims_phrase(summary.claims));
  for (const std::string& note : footnotes(report)) out << markdown_prose(note) << "\n";
  const std::vector<const ReceiptReport*> receipts = worst_first(report);
  if (receipts.size() > k_few_receipts) {
    write_markdown_runs(runs_of(report), out);
  } else if (!receipts.empty()) {
    write_markdown_receipts(receipts, out);
  }
  if (summary.findings != Summary().findings) write_markdown_findings(report, receipts, out);
  if (report.waivers.empty()) return;
  out << "\n### Waivers\n\n";
  CappedList items(out);
  for (const WaiverUse& waiver : report.waivers) {
    items.add([&] { return "- " + markdown_phrase(waiver_phrase(waiver)) + "\n"; });
  }
  items.close("waiver");
}

}  // namespace benchaudit::report
