// Gathers receipts into runs, and ranks the runs.
#include <algorithm>
#include <map>
#include <tuple>

#include "report/summary.h"
#include "util/path.h"

namespace benchaudit {
namespace {

/// A failure that the receipt explains is only a note, but the run still lacks results.
const Finding* reason_to_look(const ReceiptReport& receipt) {
  for (const Finding& finding : receipt.findings) {
    if (finding.severity != Severity::note ||
        (receipt.verdict == Verdict::incomplete && finding.rule.starts_with("failure/")))
      return &finding;
  }
  return nullptr;
}

/// Sorts first for the gravest reason, and last for none.
int calmness(const Finding* reason) {
  return reason == nullptr ? 1 : -static_cast<int>(reason->severity);
}

void sum_up(RunReport& run) {
  const auto rank = [](const ReceiptReport* receipt) {
    return std::pair(calmness(reason_to_look(*receipt)), receipt->verdict);
  };
  std::stable_sort(run.receipts.begin(), run.receipts.end(),
                   [&](auto a, auto b) { return rank(a) < rank(b); });
  const ReceiptReport& worst = *run.receipts.front();
  if (run.receipts.size() == 1 && parent_path(worst.path) == parent_path(run.path) && run.path != ".")
    run.path = worst.path;
  run.reason = reason_to_look(worst);
  run.verdict = worst.verdict;
  for (const ReceiptReport* receipt : run.receipts) {
    run.verdict = std::min(run.verdict, receipt->verdict);
    report::add_claims(run.claims, receipt->claims);
    if (run.date.empty()) run.date = receipt->date;
    if (run.commit.empty()) run.commit = receipt->commit;
    if (run.machine.empty()) run.machine = receipt->machine;
  }
  if (run.verdict == Verdict::unchecked && run.claims.verified > 0) run.verdict = Verdict::consistent;
}

std::size_t loud_findings(const RunReport& run) {
  std::size_t count = 0;
  for (const ReceiptReport* receipt : run.receipts)
    count += receipt->findings.size() - report::summarise(*receipt).of(Severity::note);
  return count;
}

}  // namespace

std::vector<RunReport> runs_of(const Report& report) {
  std::map<std::string_view, RunReport> by_path;
  for (const ReceiptReport& receipt : report.receipts)
    by_path[receipt.run.empty() ? receipt.path : receipt.run].receipts.push_back(&receipt);
  std::multimap<std::tuple<int, Verdict, std::ptrdiff_t>, RunReport*> ranked;
  for (auto& [path, run] : by_path) {
    run.path = path;
    sum_up(run);
    ranked.emplace(
        std::tuple(calmness(run.reason), run.verdict, -static_cast<std::ptrdiff_t>(loud_findings(run))),
        &run);
  }
  std::vector<RunReport> runs;
  runs.reserve(ranked.size());
  for (const auto& [rank, run] : ranked) runs.push_back(std::move(*run));
  return runs;
}

}  // namespace benchaudit
