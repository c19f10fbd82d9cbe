// The text format, in the manner of a compiler. text.cpp lists receipts one by one; text_digest.cpp sums up
// many.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "report/output.h"

namespace benchaudit::report {

namespace ansi {
inline constexpr std::string_view k_bold = "1";
inline constexpr std::string_view k_dim = "2";
std::string_view of(Severity severity);
std::string_view of(Verdict verdict, const ClaimCounts& claims);
}  // namespace ansi

/// What both forms are made of.
struct TextWriter {
  const Report& report;
  bool colour;
  Output& out;
  std::set<std::string_view> remedied;

  std::string paint(std::string_view style, std::string_view text) const;
  /// The one line that names a finding's place, severity, message and rule.
  void write_headline(const ReceiptReport& receipt, const Finding& finding);
  /// Also its excerpt and its values if `in_full`, and its help the first time.
  void write_finding(const ReceiptReport& receipt, const Finding& finding, bool in_full);
  /// Once for each rule.
  void write_help(const Finding& finding);
  void write_remark(std::string_view remark);
};

/// Errors, then warnings by cause, notes as counts, and the runs that need a look, in a bounded number of
/// lines.
void write_digest(TextWriter& text);

}  // namespace benchaudit::report
