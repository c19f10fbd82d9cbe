// Tries a table on earlier versions of its receipts.
#pragma once

#include "checks/published/binding.h"

namespace benchaudit::published {

/// Binds the numbers that held for an earlier version of `files` to the same values of today, and marks those
/// that no longer hold.
void find_outdated(const Receipt& page, const read::Block& block, const Table& table, const Sources& sources,
                   Anchor anchor, Budget& budget, Bindings& bindings);

}  // namespace benchaudit::published
