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
/// What the repository has shown of a receipt's trees.
struct TreeEvidence {
  bool has_full_history = false;  ///< So a commit that it lacks is no commit of this project's history.
  bool is_patch_kept = false;     ///< A patch gave the digests of the sources.
};

/// Call it once the commits have been looked up.
void report_dirty_trees(Receipt& receipt, const std::vector<TreeFlag>& flags,
                        const std::vector<RecordedCommit>& commits, TreeEvidence evidence);

}  // namespace benchaudit::provenance
