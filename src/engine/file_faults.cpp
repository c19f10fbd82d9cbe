#include "engine/file_faults.h"

#include <fmt/core.h>

#include <new>

#include "checks/input/input.h"
#include "document/builder.h"
#include "engine/verdict.h"

namespace benchaudit::engine {
namespace {

const BuiltinRule k_unfinished({
    .id = "input/audit-failed",
    .severity = Severity::error,
    .effect = Verdict::unreadable,
    .summary = "A rule could not finish on this receipt",
    .explanation =
        "A rule ran out of memory or met a defect in benchaudit. The receipt was not audited in full, so "
        "it cannot pass. The other rules and the other receipts were still audited.",
    .remedy = "Give the audit more memory or fewer `--jobs`; if memory is not the cause, report the receipt "
              "as a bug.",
});

}  // namespace

ReceiptReport unopened(const Source& source, const std::string& path, const Failure& failure,
                       const Settings& settings) {
  const auto document = DocumentBuilder().finish({}, "unknown");
  Receipt receipt(*document, source, path, settings);
  const auto kind = failure.kind == Failure::Kind::over_limit ? read::Remark::Kind::over_limit
                                                              : read::Remark::Kind::unreadable;
  input::check(receipt, {{kind, fmt::format("cannot be read: {}", failure.message)}});
  return conclude(receipt);
}

void report_crash(Receipt& receipt, std::string_view stage, const std::exception& cause) {
  const bool memory = dynamic_cast<const std::bad_alloc*>(&cause) != nullptr;
  receipt.ledger.report(k_unfinished, receipt.root(),
                        {.message = fmt::format("the {} rules did not finish: {}", stage,
                                                memory ? "out of memory" : cause.what())});
}

}  // namespace benchaudit::engine
