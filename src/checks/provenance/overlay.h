// Runs that were built from a commit and a recorded patch.
#pragma once

#include "checks/provenance/inquiry.h"

namespace benchaudit::provenance {

/// Applies the receipt's patches to its commits in memory, and settles the pins of the files that they write.
/// Returns whether a patch gave a pinned digest.
bool check_overlays(const Inquiry& inquiry);
/// The same for the pins that are still open, with any patch kept beside the receipt or in the folder above.
/// Nothing ties such a patch to the run, so it can verify a digest and never contradict one.
bool try_patches_nearby(const Inquiry& inquiry);

}  // namespace benchaudit::provenance
