// The `input` rules: what reading the file found.
#pragma once

#include "claims/receipt.h"
#include "read/read.h"

namespace benchaudit::input {

/// Runs on unreadable files too, whose root is missing.
void check(Receipt& receipt, const std::vector<read::Remark>& remarks);

/// In a folder walk: whether a file that no pack recognises reports a run. A damaged file that may have been
/// a receipt counts as one.
bool is_receipt(const Receipt& receipt);

/// The inputs and expected values of a project's tests are no receipts, however much they look like results.
bool is_test_fixture(const Receipt& receipt);

bool is_bare_header(const Document& document);

}  // namespace benchaudit::input
