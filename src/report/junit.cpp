// JUnit XML with one test case for each receipt. A case fails if its receipt would fail the audit.
#include <algorithm>

#include "report/escape.h"
#include "report/formats.h"
#include "report/summary.h"

namespace benchaudit::report {
namespace {

enum class CaseResult { passed, skipped, failure, error };

CaseResult case_result(const ReceiptReport& receipt, Severity fail_on) {
  if (!receipt.findings.empty() && receipt.findings.front().severity >= fail_on) {
    return receipt.verdict == Verdict::unreadable ? CaseResult::error : CaseResult::failure;
  }
  return receipt.verdict == Verdict::unchecked ? CaseResult::skipped : CaseResult::passed;
}

void write_junit_finding(const Report& report, const std::string& path, const Finding& finding, Output& out) {
  const std::string line = fmt::format("{}:{}:{}: {}: {} [{}]", path, finding.line, finding.column,
                                       to_string(finding.severity), full_message(finding), finding.rule);
  out << markup_text(printable_at_line_start(line)) << "\n";
  const std::string& remedy = rule_of(report, finding).remedy;
  if (!remedy.empty()) out << "  help: " << markup_text(remedy) << "\n";
}

void write_junit_case(const Report& report, const ReceiptReport& receipt, Severity fail_on, Output& out) {
  const std::string& path = checkout_path(receipt);
  out.print("  <testcase classname=\"benchaudit\" name=\"{}\" file=\"{}\">\n", markup_text(receipt.path),
            markup_text(path));
  const CaseResult result = case_result(receipt, fail_on);
  if (result == CaseResult::skipped) out << "   <skipped message=\"nothing could be verified\"/>\n";
  if (result >= CaseResult::failure) {
    const std::string_view element = result == CaseResult::error ? "error" : "failure";
    const Finding& worst = receipt.findings.front();
    out.print("   <{} type=\"{}\" message=\"{}\">", element, markup_text(worst.rule),
              markup_text(worst.message));
    for (const Finding& finding : receipt.findings) {
      if (finding.severity >= fail_on) write_junit_finding(report, path, finding, out);
    }
    out.print("</{}>\n", element);
  }
  out.print("   <system-out>{}: {}; {}\n", to_string(receipt.verdict), claims_phrase(receipt.claims),
            findings_phrase(summarise(receipt)));
  for (const Finding& finding : receipt.findings) {
    if (finding.severity < fail_on) write_junit_finding(report, path, finding, out);
  }
  out << "</system-out>\n  </testcase>\n";
}

}  // namespace

void write_junit(const Report& report, Severity fail_on, Output& out) {
  const auto cases = [&](CaseResult result) {
    return std::count_if(report.receipts.begin(), report.receipts.end(), [&](const ReceiptReport& receipt) {
      return case_result(receipt, fail_on) == result;
    });
  };
  const std::string totals =
      fmt::format(R"(name="benchaudit" tests="{}" failures="{}" errors="{}")", report.receipts.size(),
                  cases(CaseResult::failure), cases(CaseResult::error));
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  out.print("<testsuites {0}>\n <testsuite {0} skipped=\"{1}\">\n", totals, cases(CaseResult::skipped));
  for (const ReceiptReport& receipt : report.receipts) write_junit_case(report, receipt, fail_on, out);
  out << "  <system-out>" << headline(summarise(report)) << "\n";
  for (const WaiverUse& waiver : report.waivers) out << markup_text(waiver_phrase(waiver)) << "\n";
  for (const std::string& note : footnotes(report)) out << markup_text(note) << "\n";
  out << "</system-out>\n </testsuite>\n</testsuites>\n";
}

}  // namespace benchaudit::report
