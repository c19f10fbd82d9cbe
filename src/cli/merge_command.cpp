#include <fmt/core.h>

#include <algorithm>

#include "adoption/policy.h"
#include "benchaudit/audit.h"
#include "benchaudit/render.h"
#include "cli/delivery.h"
#include "util/file.h"

namespace benchaudit::cli {
namespace {

Report read_report_file(const std::string& path) {
  auto text = read_file(path == "-" ? "/dev/stdin" : path);
  if (!text) throw Error(fmt::format("{}: {}", path, text.error().message));
  try {
    return parse_report(std::move(*text));
  } catch (const Error& cause) {
    throw Error(fmt::format("{}: not a report of `benchaudit check --format json`: {}", path, cause.what()));
  }
}

int run_merge(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all("REPORT");
  protect_inputs(arguments, paths);
  std::vector<Report> parts(paths.size());
  std::transform(paths.begin(), paths.end(), parts.begin(), read_report_file);
  // A whole audit that wrote a report without receipts ran under --changed.
  const bool may_be_empty = parts.empty() || !parts.front().handover || parts.front().handover->changed_only;
  Report whole = merge(std::move(parts));
  if (!may_be_empty) require_receipts(whole);
  if (arguments.has("--write-baseline") &&
      std::any_of(whole.receipts.begin(), whole.receipts.end(),
                  [](const ReceiptReport& receipt) { return receipt.baselined > 0; })) {
    throw Error("these reports lack the findings of an earlier baseline; audit again with --no-baseline");
  }
  return deliver(std::move(whole), arguments);
}

Command describe_merge() {
  return {"merge", "Join JSON reports, such as shards, into one report of any format",
          with_delivery_parameters({{"REPORT", Parameter::Form::operands,
                                     "Files from `check --format json`, or - for standard input"}}),
          run_merge};
}

const Registration k_merge_command(describe_merge);

}  // namespace
}  // namespace benchaudit::cli
