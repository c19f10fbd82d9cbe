#include <algorithm>
#include <map>

#include "report/changes.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/summary.h"
#include "report/text_writer.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

/// Of one rule in one receipt. Errors are all listed.
constexpr std::size_t k_most_repeats_listed = 5;
constexpr std::size_t k_most_statements_listed = 3;
constexpr std::size_t k_most_waivers_listed = 5;
constexpr std::size_t k_longest_statement = 140;
constexpr std::size_t k_widest_path_column = 60;

constexpr std::string_view k_red = "1;31";
constexpr std::string_view k_green = "1;32";
constexpr std::string_view k_yellow = "1;33";
constexpr std::string_view k_cyan = "1;36";

void write_excerpt(TextWriter& text, const Finding& finding) {
  const Excerpt excerpt = split_excerpt(finding);
  const std::string gutter = fmt::format("{:>5}", finding.line);
  const std::size_t width = std::max<std::size_t>(1, display_width(printable(excerpt.marked)));
  text.out.print("{} {}\n", text.paint(ansi::k_dim, gutter + " |"),
                 printable(excerpt.before + excerpt.marked + excerpt.after));
  text.out.print("{} {}{}\n", text.paint(ansi::k_dim, std::string(gutter.size(), ' ') + " |"),
                 std::string(display_width(printable(excerpt.before)), ' '),
                 text.paint(ansi::of(finding.severity), "^" + std::string(width - 1, '~')));
}

void write_findings(TextWriter& text, const ReceiptReport& receipt, bool full) {
  std::map<std::string_view, std::size_t> seen;
  std::map<std::string_view, std::size_t> left_out;
  for (const Finding& finding : receipt.findings) {
    const std::size_t earlier = seen[finding.rule]++;
    if (!full && earlier >= k_most_repeats_listed && finding.severity != Severity::error) {
      ++left_out[finding.rule];
    } else {
      text.write_finding(receipt, finding, earlier == 0 && finding.severity != Severity::note);
    }
  }
  for (const auto& [rule, count] : left_out) {
    text.out.print("{}: {} more of {}; --full lists them\n", printable_at_line_start(receipt.path), count,
                   printable(rule));
  }
}

void write_statements(TextWriter& text, const std::string& path, std::string_view kind,
                      const std::vector<std::string>& statements, bool full) {
  if (statements.empty()) return;
  const std::size_t shown = full ? statements.size() : std::min(statements.size(), k_most_statements_listed);
  text.out.print("{} states {}{}:\n", text.paint(ansi::k_bold, path), counted(statements.size(), kind),
                 shown < statements.size() ? fmt::format(", the first {}", shown) : "");
  for (std::size_t i = 0; i < shown; ++i)
    text.out.print("      - {}\n", printable(clip(valid_utf8(statements[i]), k_longest_statement)));
}

void write_claims(TextWriter& text, const std::string& path, const std::vector<Check>& checks) {
  text.out.print("{} makes {}:\n", text.paint(ansi::k_bold, path), counted(checks.size(), "claim"));
  for (const Check& check : checks) {
    const bool open = check.status == ClaimStatus::unverifiable;
    const std::string_view style = open ? k_yellow : check.status == ClaimStatus::refuted ? k_red : k_green;
    text.out.print("      {} {} [{}]{}\n", text.paint(style, fmt::format("{:<12}", to_string(check.status))),
                   printable(check.pointer), printable(check.rule),
                   check.reason.empty() ? "" : ": " + printable(check.reason));
  }
}

void write_receipt(TextWriter& text, const ReceiptReport& receipt, bool full) {
  const bool claims = text.report.has_checks && !receipt.checks.empty();
  // Whoever made the baseline has read what the receipt states.
  const bool statements =
      (full || receipt.baselined == 0) && receipt.failures.size() + receipt.limitations.size() > 0;
  if (receipt.findings.empty() && !statements && !claims) return;
  const std::string path = printable_at_line_start(receipt.path);
  write_findings(text, receipt, full);
  if (statements) write_statements(text, path, "failure", receipt.failures, full);
  if (statements) write_statements(text, path, "limitation", receipt.limitations, full);
  if (claims) write_claims(text, path, receipt.checks);
  text.out << "\n";
}

void write_verdicts(TextWriter& text) {
  std::size_t column = 0;
  for (const ReceiptReport& receipt : text.report.receipts)
    column = std::max(column, std::min(display_width(printable(receipt.path)), k_widest_path_column));
  for (const ReceiptReport& receipt : text.report.receipts) {
    const std::string path = printable_at_line_start(receipt.path);
    const std::size_t aside = receipt.baselined + receipt.waived;
    text.out.print(
        "{}: {}{} {}{}{}\n", path, std::string(column - std::min(column, display_width(path)), ' '),
        text.paint(ansi::of(receipt.verdict, receipt.claims),
                   fmt::format("{:<11}", to_string(receipt.verdict))),
        claims_phrase(receipt.claims),
        is_partial(receipt.verdict, receipt.claims) ? "; only " + share_phrase(receipt.claims) : "",
        aside > 0 ? fmt::format("; {} set aside", counted(aside, "finding")) : "");
  }
  if (!text.report.receipts.empty()) text.out << "\n";
}

/// A digest names only the waivers that need attention; the last line counts what the others set aside.
void write_waivers(TextWriter& text, bool is_digest) {
  std::size_t idle = 0;
  for (const WaiverUse& waiver : text.report.waivers) {
    const bool used = waiver_status(waiver) == "used";
    if (is_digest && (used || ++idle > k_most_waivers_listed)) continue;
    text.out << text.paint(used ? ansi::k_dim : k_yellow, printable(waiver_phrase(waiver))) << "\n";
  }
  if (idle > k_most_waivers_listed)
    text.out.print("{} more unused or expired; --full lists them\n", idle - k_most_waivers_listed);
}

}  // namespace

std::string_view ansi::of(Severity severity) {
  return severity == Severity::error ? k_red : severity == Severity::warning ? k_yellow : k_cyan;
}

std::string_view ansi::of(Verdict verdict, const ClaimCounts& claims) {
  if (verdict <= Verdict::refuted) return k_red;
  return verdict == Verdict::consistent && !is_partial(verdict, claims) ? k_green : k_yellow;
}

std::string TextWriter::paint(std::string_view style, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

void TextWriter::write_headline(const ReceiptReport& receipt, const Finding& finding) {
  const std::string path = printable_at_line_start(receipt.path);
  out.print("{} {} {} {}\n",
            paint(ansi::k_bold, fmt::format("{}:{}:{}:", path, finding.line, finding.column)),
            paint(ansi::of(finding.severity), fmt::format("{}:", to_string(finding.severity))),
            printable(message_phrase(finding)), paint(ansi::k_dim, "[" + printable(finding.rule) + "]"));
}

void TextWriter::write_finding(const ReceiptReport& receipt, const Finding& finding, bool in_full) {
  write_headline(receipt, finding);
  // The opening brace of a receipt says nothing about a finding that is about all of it.
  const bool has_place = !finding.pointer.empty() || finding.line > 1 || finding.column > 1;
  if (in_full && has_place && !trim(finding.excerpt).empty()) write_excerpt(*this, finding);
  const std::string values = values_phrase(finding);
  const std::string evidence = evidence_phrase(finding);
  if ((in_full || finding.severity == Severity::error) && !(values.empty() && evidence.empty()))
    write_remark(values + (values.empty() || evidence.empty() ? "" : "; ") + evidence);
  write_help(finding);
}

void TextWriter::write_help(const Finding& finding) {
  const std::string& remedy = rule_of(report, finding).remedy;
  if (!remedy.empty() && remedied.insert(finding.rule).second) write_remark("help: " + remedy);
}

void TextWriter::write_remark(std::string_view remark) {
  out.print("      {} {}\n", paint(ansi::k_dim, "="), printable(remark));
}

void write_text(const Report& report, const RenderOptions& options, Output& out) {
  TextWriter text{report, options.colour, out};
  const bool is_digest = report.receipts.size() > k_few_receipts && !options.full && !report.has_checks;
  write_text_changes(text, options.full);
  if (is_digest) {
    write_digest(text);
  } else {
    for (const ReceiptReport& receipt : report.receipts) write_receipt(text, receipt, options.full);
    write_verdicts(text);
  }
  write_waivers(text, is_digest);
  for (const std::string& note : footnotes(report)) out << printable(note) << "\n";
  const Summary summary = summarise(report);
  if (summary.receipts > 1) out.print("Claims: {}.\n", claims_phrase(summary.claims));
  out << text.paint(ansi::k_bold, headline(summary)) << "\n";
}

}  // namespace benchaudit::report
