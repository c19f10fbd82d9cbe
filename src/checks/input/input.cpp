#include "checks/input/input.h"

namespace benchaudit::input {
namespace {

const BuiltinRule k_unreadable({
    .id = "input/unreadable",
    .effect = Verdict::unreadable,
    .summary = "The file cannot be read",
    .explanation =
        "The file is empty, cut off, malformed or in no known format, so nothing in it was checked.",
    .remedy = "Restore the file or run the benchmark again.",
});

}  // namespace

void check(Receipt& receipt, const std::vector<read::Remark>& remarks) {
  for (const read::Remark& remark : remarks) {
    if (remark.kind == read::Remark::Kind::unreadable || remark.kind == read::Remark::Kind::over_limit)
      receipt.ledger.report(k_unreadable, {}, {.message = remark.message, .offset = remark.offset});
  }
}

bool is_receipt(const Receipt&) {
  return true;
}

}  // namespace benchaudit::input
