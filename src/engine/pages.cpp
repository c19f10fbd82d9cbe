#include "engine/pages.h"

#include <algorithm>

#include "checks/published/published.h"
#include "claims/limits.h"
#include "engine/file_faults.h"
#include "engine/verdict.h"
#include "model/labels.h"
#include "read/file_name.h"
#include "report/own_output.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::engine {
namespace {

std::optional<read::Page> page_at(const Target& target, const Settings& settings) {
  if (read::hint_in_name(target.path) != read::NameHint::markdown) return std::nullopt;
  auto bytes = read_within_limit(*target.source, target.path, settings);
  if (!bytes || report::is_own_output(*bytes)) return std::nullopt;
  return read::read_page(std::move(*bytes), reading_limits(settings));
}

}  // namespace

std::optional<ReceiptReport> audit_page(const Target& target, const Settings& settings) {
  const auto page = page_at(target, settings);
  if (!page) return std::nullopt;
  Receipt receipt(*page->document, *target.source, target.path, settings);
  try {
    published::check(receipt, *page);
  } catch (const std::exception& cause) {
    report_crash(receipt, "published", cause);
  }
  if (receipt.ledger.claims().empty() && receipt.ledger.findings().empty()) return std::nullopt;
  ReceiptReport report = conclude(receipt);
  // A page need not prove anything, and one that is all out of date has a finding that says so.
  std::erase_if(report.findings, [](const Finding& finding) { return finding.rule == "input/unchecked"; });
  return report;
}

bool page_may_read(const Target& target, const Settings& settings, std::span<const std::string> paths) {
  if (std::ranges::none_of(paths, model::is_data_file)) return false;
  const auto page = page_at(target, settings);
  if (!page) return false;
  const Receipt receipt(*page->document, *target.source, target.path, settings);
  const std::vector<std::string> files = published::files_in_reach(receipt, *page);
  return std::any_of(
             files.begin(), files.end(),
             [&](const std::string& file) { return std::binary_search(paths.begin(), paths.end(), file); }) ||
         std::any_of(paths.begin(), paths.end(), [&](const std::string& path) {
           return model::is_data_file(path) && contains(page->document->text(), file_name(path));
         });
}

}  // namespace benchaudit::engine
