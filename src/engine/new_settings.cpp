#include "engine/new_settings.h"

#include <algorithm>
#include <tuple>

#include "adoption/policy.h"
#include "engine/finish.h"

namespace benchaudit::engine {
namespace {

auto place_in(auto& receipts, const std::string& path) {
  return std::partition_point(receipts.begin(), receipts.end(),
                              [&](const ReceiptReport& receipt) { return receipt.path < path; });
}

/// The message counts, since it names the members of a group that are not set aside.
bool has_finding(const Report& report, const std::string& path, const Finding& finding) {
  const auto receipt = place_in(report.receipts, path);
  return receipt != report.receipts.end() && receipt->path == path &&
         std::any_of(receipt->findings.begin(), receipt->findings.end(), [&](const Finding& known) {
           return known.severity >= finding.severity && known.rule == finding.rule &&
                  known.pointer == finding.pointer && known.message == finding.message;
         });
}

void add_findings(ReceiptReport& receipt, ReceiptReport more) {
  receipt.verdict = std::min(receipt.verdict, more.verdict);
  for (Finding& finding : more.findings) {
    std::erase_if(receipt.findings, [&](const Finding& known) {
      return known.rule == finding.rule && known.fingerprint == finding.fingerprint &&
             known.severity <= finding.severity;
    });
    receipt.findings.push_back(std::move(finding));
  }
  std::stable_sort(receipt.findings.begin(), receipt.findings.end(), [](const Finding& a, const Finding& b) {
    return std::tie(b.severity, a.line, a.column) < std::tie(a.severity, b.line, b.column);
  });
}

}  // namespace

void add_new_findings(Report& report, const Report& before, Report after, std::size_t owner) {
  const auto handover = report.handover ? std::make_shared<Handover>(*report.handover) : nullptr;
  for (ReceiptReport& receipt : after.receipts) {
    std::erase_if(receipt.findings, [&](const Finding& finding) {
      return finding.severity == Severity::note || has_finding(before, receipt.path, finding) ||
             has_finding(report, receipt.path, finding);
    });
    if (receipt.findings.empty()) continue;
    for (const RuleInfo& rule : after.rules) {
      const auto is_of_rule = [&](const Finding& finding) { return finding.rule == rule.id; };
      if (std::any_of(receipt.findings.begin(), receipt.findings.end(), is_of_rule)) add_rule(report, rule);
    }
    const auto place = place_in(report.receipts, receipt.path);
    if (place != report.receipts.end() && place->path == receipt.path) {
      add_findings(*place, std::move(receipt));
      continue;
    }
    if (handover)
      handover->owners.insert(handover->owners.begin() + (place - report.receipts.begin()), owner);
    report.receipts.insert(place, std::move(receipt));
  }
  report.handover = handover;
}

}  // namespace benchaudit::engine
