// The family `published`: the numbers of a Markdown page against the receipts behind them.
#pragma once

#include "claims/receipt.h"
#include "read/page.h"

namespace benchaudit::published {

/// `receipt` is of the page's document.
void check(Receipt& receipt, const read::Page& page);
/// The data files in which `check` may look for the numbers of tables that have no comment.
std::vector<std::string> files_in_reach(const Receipt& receipt, const read::Page& page);

}  // namespace benchaudit::published
