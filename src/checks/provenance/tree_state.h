// What a receipt says about the work tree that it was measured in.
#pragma once

#include <vector>

#include "checks/provenance/recorded_commits.h"

namespace benchaudit::provenance {

struct TreeFlag {
  Value claim;
  bool dirty = false;
};

std::vector<TreeFlag> tree_flags(const Receipt& receipt, const std::vector<RecordedCommit>& commits);
void report_dirty_trees(Receipt& receipt, const std::vector<TreeFlag>& flags);

}  // namespace benchaudit::provenance
