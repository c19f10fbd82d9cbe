// The default format, in the manner of a compiler.
#include <algorithm>
#include <map>
#include <set>

#include "report/escape.h"
#include "report/formats.h"
#include "report/summary.h"
#include "util/text.h"

namespace benchaudit::report {
namespace {

/// Of one rule in one receipt. Errors are all listed.
constexpr std::size_t k_most_repeats_listed = 5;
constexpr std::size_t k_most_statements_listed = 3;
constexpr std::size_t k_longest_statement = 140;
constexpr std::size_t k_widest_path_column = 60;

namespace ansi {
constexpr std::string_view k_bold = "1";
constexpr std::string_view k_dim = "2";
constexpr std::string_view k_red = "1;31";
constexpr std::string_view k_green = "1;32";
constexpr std::string_view k_yellow = "1;33";
constexpr std::string_view k_cyan = "1;36";

std::string_view of(Severity severity) {
  return severity == Severity::error ? k_red : severity == Severity::warning ? k_yellow : k_cyan;
}

std::string_view of(Verdict verdict) {
  return verdict <= Verdict::refuted ? k_red : verdict == Verdict::consistent ? k_green : k_yellow;
}
}  // namespace ansi

class TextWriter {
 public:
  TextWriter(const Report& report, bool colour, Output& out) : report_(report), colour_(colour), out_(out) {}

  void write() {
    for (const ReceiptReport& receipt : report_.receipts) write_receipt(receipt);
    write_verdicts();
    write_summary();
  }

 private:
  std::string paint(std::string_view style, std::string_view text) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  }

  void write_receipt(const ReceiptReport& receipt) {
    const bool claims = report_.has_checks && !receipt.checks.empty();
    if (receipt.findings.empty() && receipt.failures.empty() && receipt.limitations.empty() && !claims)
      return;
    const std::string path = printable_at_line_start(receipt.path);
    write_findings(path, receipt.findings);
    write_statements(path, "failure", receipt.failures);
    write_statements(path, "limitation", receipt.limitations);
    if (claims) write_claims(path, receipt.checks);
    out_ << "\n";
  }

  void write_findings(const std::string& path, const std::vector<Finding>& findings) {
    std::map<std::string_view, std::size_t> seen;
    std::map<std::string_view, std::size_t> left_out;
    for (const Finding& finding : findings) {
      const std::size_t earlier = seen[finding.rule]++;
      if (earlier >= k_most_repeats_listed && finding.severity != Severity::error) {
        ++left_out[finding.rule];
      } else {
        write_finding(path, finding, earlier == 0);
      }
    }
    for (const auto& [rule, count] : left_out) {
      out_.print("{}: {} more of {}; --format json lists them\n", path, count, printable(rule));
    }
  }

  void write_finding(const std::string& path, const Finding& finding, bool first_of_rule) {
    out_.print("{} {} {} {}\n",
               paint(ansi::k_bold, fmt::format("{}:{}:{}:", path, finding.line, finding.column)),
               paint(ansi::of(finding.severity), fmt::format("{}:", to_string(finding.severity))),
               printable(message_phrase(finding)), paint(ansi::k_dim, "[" + printable(finding.rule) + "]"));
    const bool in_full = first_of_rule && finding.severity != Severity::note;
    // The opening brace of a receipt says nothing about a finding that is about all of it.
    const bool has_place = !finding.pointer.empty() || finding.line > 1 || finding.column > 1;
    if (in_full && has_place && !trim(finding.excerpt).empty()) write_excerpt(finding);
    if (in_full || finding.severity == Severity::error) write_facts(finding);
    const std::string& remedy = rule_of(report_, finding).remedy;
    if (!remedy.empty() && remedied_.insert(finding.rule).second) write_remark("help: " + remedy);
  }

  void write_excerpt(const Finding& finding) {
    const Excerpt excerpt = split_excerpt(finding);
    const std::string gutter = fmt::format("{:>5}", finding.line);
    const std::size_t width = std::max<std::size_t>(1, display_width(printable(excerpt.marked)));
    out_.print("{} {}\n", paint(ansi::k_dim, gutter + " |"),
               printable(excerpt.before + excerpt.marked + excerpt.after));
    out_.print("{} {}{}\n", paint(ansi::k_dim, std::string(gutter.size(), ' ') + " |"),
               std::string(display_width(printable(excerpt.before)), ' '),
               paint(ansi::of(finding.severity), "^" + std::string(width - 1, '~')));
  }

  void write_facts(const Finding& finding) {
    const std::string values = values_phrase(finding);
    const std::string evidence = evidence_phrase(finding);
    if (values.empty() && evidence.empty()) return;
    write_remark(values + (values.empty() || evidence.empty() ? "" : "; ") + evidence);
  }

  void write_remark(std::string_view remark) {
    out_.print("      {} {}\n", paint(ansi::k_dim, "="), printable(remark));
  }

  void write_statements(const std::string& path, std::string_view kind,
                        const std::vector<std::string>& statements) {
    if (statements.empty()) return;
    const std::size_t shown = std::min(statements.size(), k_most_statements_listed);
    out_.print("{} states {}{}:\n", paint(ansi::k_bold, path), counted(statements.size(), kind),
               shown < statements.size() ? fmt::format(", the first {}", shown) : "");
    for (std::size_t i = 0; i < shown; ++i) {
      out_.print("      - {}\n", printable(clip(valid_utf8(statements[i]), k_longest_statement)));
    }
  }

  void write_claims(const std::string& path, const std::vector<Check>& checks) {
    out_.print("{} makes {}:\n", paint(ansi::k_bold, path), counted(checks.size(), "claim"));
    for (const Check& check : checks) {
      const bool open = check.status == ClaimStatus::unverifiable;
      const std::string_view style = open                                   ? ansi::k_yellow
                                     : check.status == ClaimStatus::refuted ? ansi::k_red
                                                                            : ansi::k_green;
      out_.print("      {} {} [{}]{}\n", paint(style, fmt::format("{:<12}", to_string(check.status))),
                 printable(check.pointer), printable(check.rule), open ? ": " + printable(check.reason) : "");
    }
  }

  void write_verdicts() {
    std::size_t column = 0;
    for (const ReceiptReport& receipt : report_.receipts) {
      column = std::max(column, std::min(display_width(printable(receipt.path)), k_widest_path_column));
    }
    for (const ReceiptReport& receipt : report_.receipts) {
      const std::string path = printable_at_line_start(receipt.path);
      const std::size_t aside = receipt.baselined + receipt.waived;
      out_.print("{}: {}{} {}{}\n", path, std::string(column - std::min(column, display_width(path)), ' '),
                 paint(ansi::of(receipt.verdict), fmt::format("{:<11}", to_string(receipt.verdict))),
                 claims_phrase(receipt.claims),
                 aside > 0 ? fmt::format("; {} set aside", counted(aside, "finding")) : "");
    }
    if (!report_.receipts.empty()) out_ << "\n";
  }

  void write_summary() {
    for (const WaiverUse& waiver : report_.waivers) {
      out_ << paint(waiver_status(waiver) == "used" ? ansi::k_dim : ansi::k_yellow,
                    printable(waiver_phrase(waiver)))
           << "\n";
    }
    for (const std::string& note : footnotes(report_)) out_ << printable(note) << "\n";
    const Summary summary = summarise(report_);
    if (summary.receipts > 1) out_.print("Claims: {}.\n", claims_phrase(summary.claims));
    out_ << paint(ansi::k_bold, headline(summary)) << "\n";
  }

  const Report& report_;
  bool colour_;
  Output& out_;
  std::set<std::string_view> remedied_;
};

}  // namespace

void write_text(const Report& report, bool colour, Output& out) {
  TextWriter(report, colour, out).write();
}

}  // namespace benchaudit::report
