#include "report/escape.h"
#include "report/formats.h"

namespace benchaudit::report {

void write_text(const Report& report, bool, Output& out) {
  for (const ReceiptReport& receipt : report.receipts) {
    const std::string path = printable_at_line_start(receipt.path);
    for (const Finding& finding : receipt.findings) {
      out.print("{}:{}:{}: {}: {} [{}]\n", path, finding.line, finding.column, to_string(finding.severity),
                printable(finding.message), printable(finding.rule));
    }
    out.print("{}: {} ({} verified, {} refuted, {} unverifiable)\n", path, to_string(receipt.verdict),
              receipt.claims.verified, receipt.claims.refuted, receipt.claims.unverifiable);
  }
}

}  // namespace benchaudit::report
