// Runs that were built from a commit and a recorded patch.
#pragma once

#include "checks/provenance/inquiry.h"

namespace benchaudit::provenance {

/// Applies the receipt's patches to its commits in memory, and settles the pins of the files that they write.
void check_overlays(const Inquiry& inquiry);

}  // namespace benchaudit::provenance
