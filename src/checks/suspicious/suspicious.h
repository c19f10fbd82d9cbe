// The `suspicious` rules: runs whose arithmetic is right but whose conclusion is in doubt.
#pragma once

#include "benchaudit/report.h"
#include "claims/receipt.h"

namespace benchaudit::suspicious {

/// Returns what `compare_receipts` needs to know of this receipt.
std::vector<SeriesSignature> check(Receipt& receipt);

/// Findings that take more than one receipt, each with the index of the receipt that it belongs to.
std::vector<std::pair<std::size_t, Finding>> compare_receipts(const std::vector<ReceiptReport>& receipts);

}  // namespace benchaudit::suspicious
